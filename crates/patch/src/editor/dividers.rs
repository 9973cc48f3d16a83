//! Refuses a replacement that holds a stray `=======` line.

use crate::edit::Block;
use crate::refusal::{Reason, Refusal};
use crate::text::{self, is_blank, is_row_of_equals};

const SHORTEST_DIVIDER: usize = 5;

/// For a block that is read as divided at its first divider.
pub fn check_dividers(block: &Block) -> Result<(), Refusal> {
    if block.other_readings.is_empty() || dividers_are_underlines(&block.replace) {
        return Ok(());
    }
    let message = "the block has several ======= lines, so its replacement is unclear. Use one.";
    Err(Reason::Malformed.because(message))
}

fn dividers_are_underlines(replace: &str) -> bool {
    let lines = text::lines(replace);
    (0..lines.len())
        .filter(|&at| lines[at].len() >= SHORTEST_DIVIDER && is_row_of_equals(lines[at]))
        .all(|at| is_underline(&lines, at))
}

/// In reStructuredText and Markdown, a row of `=` as long as the title above it is content.
fn is_underline(lines: &[&str], at: usize) -> bool {
    let Some(title) = lines[..at].last() else {
        return false;
    };
    title.chars().count() == lines[at].len()
        && !title.starts_with([' ', '\t'])
        && !title.contains(['=', ';', '(', '{'])
        && lines.get(at + 1).is_none_or(|below| is_blank(below))
}
