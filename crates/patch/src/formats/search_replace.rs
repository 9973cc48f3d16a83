//! Aider's SEARCH/REPLACE blocks.
//!
//! ```text
//! block  = "<<<<<<< SEARCH" [ place ] lines "=======" [ place ] lines ">>>>>>> REPLACE"
//! place  = ":start_line:" number [ ":end_line:" number ] [ "-------" ]
//! ```
//!
//! Models miscount the signs of the markers, and Cline spells them with `-` and `+`. The place is
//! Roo's, and only chooses among equal matches.

use std::ops::RangeInclusive;

use super::faults::{cut_off, malformed_at};
use super::source::{Content, Parsed};
use crate::edit::{Block, Reading};
use crate::fence;
use crate::file_change::FileChange;
use crate::refusal::Refusal;
use crate::text::{indent_of, is_row_of_equals, join_lines};

pub const RULES: &str = "\
Write each edit as a SEARCH/REPLACE block: the file's path on a line of its own, then, inside a \
code fence, `<<<<<<< SEARCH`, the lines to find, `=======`, the lines to put in their place, and \
`>>>>>>> REPLACE`.";

pub const FILE_RULES: &str = "To create a file, leave the SEARCH part empty.";

pub const DIVIDER: &str = "=======";
const DIVIDER_LENGTHS: RangeInclusive<usize> = 5..=9;
const FEWEST_MARKER_SIGNS: usize = 3;
/// Trying every divider of a block would take time quadratic in its length.
const MOST_DIVIDERS: usize = 16;
const START_LINE: &str = ":start_line:";
const END_LINE: &str = ":end_line:";
const END_OF_PLACE: &str = "-------";

/// Whether the line shows that a reply is in this format.
pub fn is_marker(line: &str) -> bool {
    is_opener(line) || is_closer(line)
}

fn is_opener(line: &str) -> bool {
    // Cline's spelling must be in capitals, for `--- Search` is a comment in Lua.
    word_after(line, '<').is_some_and(|word| word.eq_ignore_ascii_case("SEARCH"))
        || word_after(line, '-') == Some("SEARCH")
}

fn is_closer(line: &str) -> bool {
    word_after(line, '>').is_some_and(|word| word.eq_ignore_ascii_case("REPLACE"))
        || word_after(line, '+') == Some("REPLACE")
}

/// What the line says after a run of `sign`.
fn word_after(line: &str, sign: char) -> Option<&str> {
    let line = line.trim();
    let rest = line.trim_start_matches(sign);
    let signs = line.len() - rest.len();
    (signs >= FEWEST_MARKER_SIGNS).then(|| rest.trim_end_matches('>').trim())
}

pub fn is_divider(line: &str) -> bool {
    let line = line.trim_end();
    DIVIDER_LENGTHS.contains(&line.len()) && is_row_of_equals(line)
}

pub fn parse(lines: &[&str], opener: usize) -> Result<Parsed, Refusal> {
    if is_closer(lines[opener]) {
        return Err(malformed_at(opener, "a REPLACE marker closes no block."));
    }
    let closer = closer_of(lines, opener)?;
    let block = divide(&lines[opener + 1..closer], indent_of(lines[opener]))
        .ok_or_else(|| malformed_at(opener, "the block has no ======= line."))?;
    let has_place = |text: &str| text.lines().any(|line| start_line(line).is_some());
    if has_place(&block.replace) && !has_place(&block.search) {
        let fault = "a `:start_line:` stands amid the new lines. Give each edit its own block.";
        return Err(malformed_at(opener, fault));
    }
    Ok(Parsed {
        content: Content::Blocks(vec![block]),
        end: closer + 1,
    })
}

/// A block may quote whole blocks, as a test of this format would.
fn closer_of(lines: &[&str], opener: usize) -> Result<usize, Refusal> {
    let mut depth = 1;
    let mut first_nested = None;
    for (at, line) in lines.iter().enumerate().skip(opener + 1) {
        if is_opener(line) {
            depth += 1;
            first_nested.get_or_insert(at);
        } else if is_closer(line) {
            depth -= 1;
            if depth == 0 {
                return Ok(at);
            }
        }
    }
    Err(match first_nested {
        Some(at) => malformed_at(at, "a block opens before the one above is closed."),
        None => cut_off("a SEARCH/REPLACE block"),
    })
}

/// A block inside a list item is indented as a whole, markers too, by `margin`.
fn divide(body: &[&str], margin: &str) -> Option<Block> {
    let body: Vec<&str> = body
        .iter()
        .map(|line| line.strip_prefix(margin).unwrap_or(line))
        .collect();
    let mut readings = dividers(&body)
        .into_iter()
        .take(MOST_DIVIDERS)
        .map(|at| divided_at(&body, at));
    let first = readings.next()?;
    let mut block = Block::new(first.search, first.replace);
    block.other_readings = readings.collect();
    block.has_several_dividers = body.iter().filter(|line| is_divider(line)).count() > 1;
    if !block.search.is_empty() {
        block.hint.line = start_line(body[0]).map(|number| number.saturating_sub(1));
    }
    Some(block)
}

fn start_line(line: &str) -> Option<usize> {
    line.trim().strip_prefix(START_LINE)?.trim().parse().ok()
}

fn without_place<'a>(lines: &'a [&'a str]) -> &'a [&'a str] {
    let mut rest = match lines {
        [first, rest @ ..] if start_line(first).is_some() => rest,
        _ => return lines,
    };
    for mark in [END_LINE, END_OF_PLACE] {
        if rest
            .first()
            .is_some_and(|line| line.trim().starts_with(mark))
        {
            rest = &rest[1..];
        }
    }
    rest
}

fn dividers(body: &[&str]) -> Vec<usize> {
    let mut dividers: Vec<usize> = (0..body.len()).filter(|&at| is_divider(body[at])).collect();
    // Next to a divider of the right length, others are content.
    if dividers.iter().any(|&at| body[at].trim_end() == DIVIDER) {
        dividers.retain(|&at| body[at].trim_end() == DIVIDER);
    }
    dividers
}

fn divided_at(body: &[&str], divider: usize) -> Reading {
    Reading {
        search: join_lines(without_place(&body[..divider])),
        replace: join_lines(without_place(&body[divider + 1..])),
    }
}

pub fn render(changes: &[&FileChange]) -> String {
    let mut blocks = Vec::new();
    for change in changes {
        for span in &change.spans {
            let search = change.search(span);
            let replace = change.replace(span);
            let block = format!("<<<<<<< SEARCH\n{search}{DIVIDER}\n{replace}>>>>>>> REPLACE\n");
            blocks.push(format!("{}\n{}", change.path, fence::enclose("", &block)));
        }
    }
    blocks.join("\n")
}
