//! What is known of a reply that fails.

use repobench_patch::internal::{diff, join_lines};

use super::refusal::Refusal;

const MOST_HUNKS: usize = 3;
const MOST_LINES: usize = 24;
const MOST_LINE_BYTES: usize = 300;
const CONTEXT_LINES: usize = 2;
/// A hunk that ends this many lines above a line still counts as reaching it.
const HUNK_REACH: usize = 3;

pub struct Failure {
    pub refusal: Refusal,
    pub diff: Option<String>,
    /// The share of the needed edits that were made.
    pub edits_made: f64,
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self {
            refusal,
            diff: None,
            edits_made: 0.0,
        }
    }
}

/// The diff from the first hunk that reaches `line` of the actual text.
pub fn short_diff(expected: &str, actual: &str, line: usize) -> String {
    let old = diff::lines(expected);
    let new = diff::lines(actual);
    let hunks = diff::hunks(&old, &new);
    let first = hunks
        .iter()
        .position(|hunk| hunk.new.end + HUNK_REACH >= line)
        .unwrap_or(0);
    let shown = &hunks[first..hunks.len().min(first + MOST_HUNKS)];
    let text = diff::unified(&old, &new, shown, CONTEXT_LINES, |_| String::new());
    let lines = text.lines().take(MOST_LINES);
    join_lines(lines.map(|line| &line[..line.floor_char_boundary(MOST_LINE_BYTES)]))
}
