//! Recognises and writes Markdown's code fences.
//!
//! [`is_fence`] is the general test. The narrower ones each say why their reader needs them.

use crate::text::{self, indent_of, starts_with_any};

const BACKTICKS: &str = "```";
const TILDES: &str = "~~~";

/// Three or more backticks or tildes, at any indentation.
pub fn is_fence(line: &str) -> bool {
    is_unindented_fence(line.trim_start())
}

/// In a diff, an indented fence is a line of context.
pub fn is_unindented_fence(line: &str) -> bool {
    starts_with_any(line, &[BACKTICKS, TILDES])
}

/// For text that is not parsed yet, where a row of tildes may as well underline a title.
pub fn is_backtick_fence(line: &str) -> bool {
    line.trim_start().starts_with(BACKTICKS)
}

/// Whether the text has an even number of backtick fences.
pub fn backtick_fences_pair_up(text: &str) -> bool {
    let fences = text.lines().filter(|line| is_backtick_fence(line));
    fences.count().is_multiple_of(2)
}

/// The lines inside a fence that wraps all of `lines`. Raw text needs no fence, so only the
/// plainest closing one, three backticks alone, is taken for wrapping.
pub fn unwrapped<'a>(lines: &'a [&'a str]) -> Option<&'a [&'a str]> {
    match lines {
        [open, inside @ .., close] if is_fence(open) && close.trim() == BACKTICKS => Some(inside),
        _ => None,
    }
}

/// What follows the backticks or tildes, such as `python src/a.py`.
pub fn info(fence: &str) -> &str {
    fence.trim().trim_start_matches(['`', '~'])
}

/// The first word of the [`info`], which may be empty.
pub fn language(fence: &str) -> &str {
    info(fence).split([' ', ':']).next().unwrap_or_default()
}

/// An opening fence, against which later lines are measured.
pub struct Opening {
    sign: char,
    length: usize,
    indent: usize,
}

impl Opening {
    pub fn of(fence: &str) -> Self {
        let sign = if is_backtick_fence(fence) { '`' } else { '~' };
        Self {
            sign,
            length: run_length(fence, sign),
            indent: indent_of(fence).len(),
        }
    }

    /// Whether the line is a fence of the same sign, no shorter and no deeper.
    pub fn is_matched_by(&self, line: &str) -> bool {
        run_length(line, self.sign) >= self.length && indent_of(line).len() <= self.indent
    }

    /// Whether the line holds nothing but the fence's sign.
    pub fn is_bare(&self, line: &str) -> bool {
        line.trim().chars().all(|c| c == self.sign)
    }
}

/// How many of `sign` lead the line, after its indentation.
fn run_length(line: &str, sign: char) -> usize {
    line.trim_start().chars().take_while(|&c| c == sign).count()
}

/// A fence that no line of `text` can close.
pub fn fence_for(text: &str) -> String {
    let runs = text::lines_with_ends(text).map(|line| run_length(line, '`'));
    let longest = runs.max().unwrap_or(0);
    "`".repeat(BACKTICKS.len().max(longest + 1))
}

/// `text`, which ends in a newline unless it is empty, between two fences.
pub fn enclose(language: &str, text: &str) -> String {
    let fence = fence_for(text);
    format!("{fence}{language}\n{text}{fence}\n")
}
