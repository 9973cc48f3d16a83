//! Aider's SEARCH/REPLACE blocks.
//!
//! ```text
//! reply  = { prose | [ path line ] [ fence ] block }
//! block  = "<<<<<<< SEARCH" lines "=======" lines ">>>>>>> REPLACE"
//! ```
//!
//! Models miscount the signs of the markers, and Cline spells them with `-` and `+`. A block
//! without a path belongs to the file of the block before.

use std::ops::{Range, RangeInclusive};

use super::faults::{cut_off, malformed_at};
use super::mentions::{Mention, with_mentions};
use super::path_line::{name_in, path_in, path_in_sentence, path_on_fence};
use crate::edit::{Action, Block, Edit, Reading};
use crate::fence::{self, is_fence};
use crate::file_change::FileChange;
use crate::refusal::Refusal;
use crate::text::{self, indent_of, is_row_of_equals, join_lines, non_blank};

pub const RULES: &str = "\
Write each edit as a SEARCH/REPLACE block: the file's path on a line of its own, then, inside a \
code fence, `<<<<<<< SEARCH`, the lines to find, `=======`, the lines to put in their place, and \
`>>>>>>> REPLACE`.";

pub const FILE_RULES: &str = "To create a file, leave the SEARCH part empty.";

const DIVIDER: &str = "=======";
const DIVIDER_LENGTHS: RangeInclusive<usize> = 5..=9;
const FEWEST_MARKER_SIGNS: usize = 3;
/// Trying every divider of a block would take time quadratic in its length.
const MOST_DIVIDERS: usize = 16;
/// How many lines above a block are looked through for the first that is not wrapping.
const MOST_WRAPPING_LINES: usize = 4;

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

fn is_divider(line: &str) -> bool {
    DIVIDER_LENGTHS.contains(&line.len()) && is_row_of_equals(line)
}

pub fn parse(reply: &str) -> Result<Vec<Edit>, Refusal> {
    let lines = text::lines(reply);
    let mut edits: Vec<Edit> = Vec::new();
    let mut block_lines = Vec::new();
    let mut prose_start = 0;
    while let Some(opener) = (prose_start..lines.len()).find(|&at| is_marker(lines[at])) {
        if is_closer(lines[opener]) {
            return Err(malformed_at(opener, "a REPLACE marker closes no block."));
        }
        let closer = closer_of(&lines, opener)?;
        let previous = edits.last().map(|edit| edit.path.as_str());
        let path = path_above(&lines[prose_start..opener], previous)
            .ok_or_else(|| malformed_at(opener, "no file's path stands above this block."))?;
        let block = divide(&lines[opener + 1..closer], indent_of(lines[opener]))
            .ok_or_else(|| malformed_at(opener, "the block has no ======= line."))?;
        edits.push(Edit::new(path, Action::Replace(block)));
        block_lines.push(opener..closer);
        prose_start = closer + 1;
    }
    if edits.is_empty() {
        return Ok(edits);
    }
    if starts_another_block(&lines[prose_start..]) {
        return Err(cut_off("the opening of a block"));
    }
    Ok(with_mentions(edits, mentions(&lines, &block_lines)))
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
    Some(Block {
        other_readings: readings.collect(),
        ..Block::new(first.search, first.replace)
    })
}

fn dividers(body: &[&str]) -> Vec<usize> {
    let mut dividers: Vec<usize> = (0..body.len())
        .filter(|&at| is_divider(body[at].trim_end()))
        .collect();
    // Next to a divider of the right length, others are content.
    if dividers.iter().any(|&at| body[at].trim_end() == DIVIDER) {
        dividers.retain(|&at| body[at].trim_end() == DIVIDER);
    }
    dividers
}

fn divided_at(body: &[&str], divider: usize) -> Reading {
    Reading {
        search: join_lines(&body[..divider]),
        replace: join_lines(&body[divider + 1..]),
    }
}

/// The path among the lines between two blocks, or else the `previous` one.
fn path_above<'a>(prose: &[&'a str], previous: Option<&'a str>) -> Option<&'a str> {
    let mut upwards = non_blank(prose).rev();
    for _ in 0..MOST_WRAPPING_LINES {
        let Some(line) = upwards.next() else {
            break;
        };
        if !is_wrapping(line) {
            return path_in_prose(line, upwards, previous).or(previous);
        }
        if let Some(path) = path_on_fence(line) {
            return Some(path);
        }
    }
    previous
}

fn is_wrapping(line: &str) -> bool {
    is_fence(line) || matches!(line.trim(), "<source>" | "</source>")
}

/// A path line beats a bare word, which beats a sentence. Only a path line may stand further up.
fn path_in_prose<'a>(
    nearest: &'a str,
    further_up: impl Iterator<Item = &'a str>,
    previous: Option<&str>,
) -> Option<&'a str> {
    path_in(nearest)
        .or_else(|| {
            further_up
                .take_while(|line| !is_fence(line))
                .find_map(path_in)
        })
        .or_else(|| name_in(nearest).filter(|&name| name == nearest.trim()))
        .or_else(|| path_in_sentence(nearest, previous))
}

/// Each fenced text that holds no block and has a path above it.
fn mentions<'a>(lines: &[&'a str], blocks: &[Range<usize>]) -> Vec<Mention<'a>> {
    let fences: Vec<usize> = (0..lines.len())
        .filter(|&at| is_fence(lines[at]) && !is_in_block(blocks, at))
        .collect();
    let mut mentions = Vec::new();
    for &[open, close] in fences.as_chunks().0 {
        let holds_block = blocks_above(blocks, open) != blocks_above(blocks, close);
        if !holds_block
            && let Some(above) = lines[..open].last()
            && let Some(path) = path_in(above)
        {
            let text = join_lines(&lines[open + 1..close]);
            mentions.push(Mention { path, text });
        }
    }
    mentions
}

/// How many blocks open above this line.
fn blocks_above(blocks: &[Range<usize>], at: usize) -> usize {
    blocks.partition_point(|block| block.start < at)
}

fn is_in_block(blocks: &[Range<usize>], at: usize) -> bool {
    let nearest = blocks[..blocks_above(blocks, at)].last();
    nearest.is_some_and(|block| block.contains(&at))
}

/// Whether the text after the last block stops in a marker or just after an opening fence.
fn starts_another_block(rest: &[&str]) -> bool {
    let mut upwards = non_blank(rest).rev();
    let Some(last) = upwards.next() else {
        return false;
    };
    // One fence closes the last block, and the second opens the next.
    let fences = rest.iter().filter(|line| is_fence(line)).count();
    let opens_fence = is_fence(last) && fences == 2;
    last.starts_with("<<") || (opens_fence && upwards.next().and_then(path_in).is_some())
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
