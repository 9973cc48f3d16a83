//! Whole files.
//!
//! ```text
//! file = path line, fence, lines, fence
//! ```
//!
//! It has no marker, so the reader's `listing` tells a file from a snippet.

use crate::fence;
use crate::file_change::FileChange;
use crate::text::join_lines;

pub const RULES: &str = "\
For each file that you change, write its path on a line of its own and then its entire new text \
inside a code fence. Leave nothing out.";

pub const FILE_RULES: &str = "To create a file, give it under its new path.";

pub fn render(changes: &[&FileChange]) -> String {
    let mut files = Vec::new();
    for change in changes {
        let text = join_lines(&change.new);
        files.push(format!("{}\n{}", change.path, fence::enclose("", &text)));
    }
    files.join("\n")
}
