//! Prints line differences as a unified diff.

use std::fmt::Write;
use std::ops::Range;

use crate::diff::{self, Hunk};
use crate::text;

/// The path of the side of a diff on which the file does not exist.
pub const NO_FILE: &str = "/dev/null";

/// The hunks of a unified diff between two texts.
pub fn between(old: &str, new: &str, context: usize) -> String {
    let old = text::lines(old);
    let new = text::lines(new);
    let hunks = diff::hunks(&old, &new);
    unified(&old, &new, &hunks, context, |_| String::new())
}

/// The hunks of a unified diff. `heading` names the declaration that holds a line of the old text.
pub fn unified(
    old: &[&str],
    new: &[&str],
    hunks: &[Hunk],
    context: usize,
    heading: impl Fn(usize) -> String,
) -> String {
    let mut text = String::new();
    for group in hunks.chunk_by(|a, b| b.old.start - a.old.end <= 2 * context) {
        let first = &group[0];
        let last = &group[group.len() - 1];
        let above = context.min(first.old.start).min(first.new.start);
        let below = context.min(old.len() - last.old.end);
        let shown = Hunk {
            old: first.old.start - above..last.old.end + below,
            new: first.new.start - above..last.new.end + below,
        };
        let header = format!("{} {}", header(&shown), heading(first.old.start));
        let _ = writeln!(text, "{}", header.trim_end());
        push_body(&mut text, old, new, group, shown.old);
    }
    text
}

/// Such as `@@ -7,3 +7,4 @@`.
pub fn header(shown: &Hunk) -> String {
    let old = header_range(shown.old.clone());
    let new = header_range(shown.new.clone());
    format!("@@ -{old} +{new} @@")
}

/// Lines count from 1, and an empty range is named by the line above it.
pub fn header_range(lines: Range<usize>) -> String {
    let first = lines.start + usize::from(!lines.is_empty());
    format!("{first},{}", lines.len())
}

/// Adds the `hunks`, with the rest of the `shown` old lines as their context.
pub fn push_body(
    text: &mut String,
    old: &[&str],
    new: &[&str],
    hunks: &[Hunk],
    shown: Range<usize>,
) {
    let mut at = shown.start;
    for hunk in hunks {
        push_marked(text, ' ', &old[at..hunk.old.start]);
        push_marked(text, '-', &old[hunk.old.clone()]);
        push_marked(text, '+', &new[hunk.new.clone()]);
        at = hunk.old.end;
    }
    push_marked(text, ' ', &old[at..shown.end]);
}

/// Adds the lines, each led by `mark`.
pub fn push_marked(text: &mut String, mark: char, lines: &[&str]) {
    for line in lines {
        text.push(mark);
        text.push_str(line);
        text.push('\n');
    }
}
