//! Refuses a replacement that holds a stray `=======` line.

use crate::edit::Block;
use crate::file_types::is_document;
use crate::formats::search_replace::{DIVIDER, is_divider};
use crate::refusal::{Reason, Refusal};
use crate::text::{self, is_blank};

/// `search` and `replace` are the reading of the block that is taken.
pub fn check_dividers(
    block: &Block,
    search: &str,
    replace: &str,
    path: &str,
) -> Result<(), Refusal> {
    if !block.has_several_dividers {
        return Ok(());
    }
    let quoted = search.lines().filter(|line| is_divider(line)).count();
    let lines = text::lines(replace);
    let dividers = (0..lines.len()).filter(|&at| is_divider(lines[at]));
    if dividers
        .filter(|&at| !is_underline(&lines, at, path))
        .count()
        <= quoted
    {
        return Ok(());
    }
    let message = "the block has several ======= lines, so its replacement is unclear. Use one.";
    Err(Reason::Malformed.because(message))
}

/// In a document or a docstring, a row of `=` under a title is content. One that is just like the
/// divider must be as long as its title, and lead into more text.
fn is_underline(lines: &[&str], at: usize, path: &str) -> bool {
    let Some(title) = lines[..at].last().filter(|title| !is_blank(title)) else {
        return false;
    };
    let fits_title = title.chars().count() == lines[at].len() && at + 1 < lines.len();
    (fits_title || lines[at].trim_end() != DIVIDER)
        && (is_document(path) || in_docstring(lines, at))
}

fn in_docstring(lines: &[&str], at: usize) -> bool {
    const MOST_LINES_READ: usize = 500;
    let above = lines[..at].iter().rev().take(MOST_LINES_READ);
    let quotes: usize = above.map(|line| line.matches("\"\"\"").count()).sum();
    !quotes.is_multiple_of(2)
}
