//! Aider's SEARCH/REPLACE blocks. Models miscount the markers, and Cline spells them with `-` and `+`.

use std::ops::Range;

use super::path_line::{name_in, path_in, path_in_sentence, path_on_fence};
use super::{cut_off, fence_for, is_fence, malformed_at, with_mentions};
use crate::render::FileChange;
use crate::{Action, Block, Edit, Refusal, diff, is_blank, join_lines};

pub const RULES: &str = "\
Write each edit as a SEARCH/REPLACE block: the file's path on a line of its own, then, inside a code fence, \
`<<<<<<< SEARCH`, the lines to find, `=======`, the lines to put in their place, and `>>>>>>> REPLACE`.";

/// Trying every divider of a block would take time quadratic in its length.
const MOST_DIVIDERS: usize = 16;

fn is_marker(line: &str, signs: [char; 2], word: &str) -> bool {
    let line = line.trim();
    signs.iter().any(|&sign| {
        let rest = line.trim_start_matches(sign);
        let said = rest.trim_end_matches('>').trim();
        // `--- Search` is a comment in Lua.
        line.len() - rest.len() >= 3
            && (said == word || (sign == signs[0] && said.eq_ignore_ascii_case(word)))
    })
}

pub fn is_opener(line: &str) -> bool {
    is_marker(line, ['<', '-'], "SEARCH")
}

pub fn is_closer(line: &str) -> bool {
    is_marker(line, ['>', '+'], "REPLACE")
}

fn is_divider(line: &str) -> bool {
    (5..=9).contains(&line.len()) && line.bytes().all(|byte| byte == b'=')
}

pub fn parse(reply: &str) -> Result<Vec<Edit>, Refusal> {
    let lines = diff::lines(reply);
    let mut edits: Vec<Edit> = Vec::new();
    let (mut blocks, mut prose_start, mut at) = (Vec::new(), 0, 0);
    while at < lines.len() {
        if is_closer(lines[at]) {
            return Err(malformed_at(at, "a REPLACE marker closes no block."));
        }
        if !is_opener(lines[at]) {
            at += 1;
            continue;
        }
        let end = end_of_block(&lines, at)?;
        let previous = edits.last().map(|edit| edit.path.as_str());
        let path = path_above(&lines[prose_start..at], previous)
            .ok_or_else(|| malformed_at(at, "no file's path stands above this block."))?;
        let block = divide(&lines[at + 1..end], lines[at])
            .ok_or_else(|| malformed_at(at, "the block has no ======= line."))?;
        edits.push(Edit::new(path, Action::Replace(block)));
        blocks.push(at..end);
        (prose_start, at) = (end + 1, end + 1);
    }
    if starts_another_block(&lines[prose_start..]) && !edits.is_empty() {
        return Err(cut_off("the opening of a block"));
    }
    let mentions = if edits.is_empty() {
        Vec::new()
    } else {
        listings(&lines, &blocks)
    };
    Ok(with_mentions(edits, mentions))
}

/// A block may quote whole blocks, as a test of this format would.
fn end_of_block(lines: &[&str], opener: usize) -> Result<usize, Refusal> {
    let (mut depth, mut nested) = (0, None);
    for (at, line) in lines.iter().enumerate().skip(opener) {
        if is_opener(line) {
            depth += 1;
            nested = nested.or((depth > 1).then_some(at));
        } else if is_closer(line) {
            depth -= 1;
            if depth == 0 {
                return Ok(at);
            }
        }
    }
    Err(nested.map_or_else(
        || cut_off("a SEARCH/REPLACE block"),
        |at| malformed_at(at, "a block opens before the one above is closed."),
    ))
}

fn divide(body: &[&str], opener: &str) -> Option<Block> {
    // A block inside a list item is indented as a whole, markers too.
    let margin = crate::indent_of(opener);
    let body: Vec<&str> = body
        .iter()
        .map(|line| line.strip_prefix(margin).unwrap_or(line))
        .collect();
    let mut dividers: Vec<usize> = (0..body.len())
        .filter(|&at| is_divider(body[at].trim_end()))
        .collect();
    // Next to a divider of the right length, others are content.
    if dividers.iter().any(|&at| body[at].trim_end().len() == 7) {
        dividers.retain(|&at| body[at].trim_end().len() == 7);
    }
    let mut readings = dividers
        .iter()
        .take(MOST_DIVIDERS)
        .map(|&at| (join_lines(&body[..at]), join_lines(&body[at + 1..])));
    let (search, replace) = readings.next()?;
    Some(Block {
        other_readings: readings.collect(),
        ..Block::new(search, replace)
    })
}

/// The path among the lines between two blocks. A block without one belongs to the file of the block before.
fn path_above<'a>(prose: &[&'a str], previous: Option<&'a str>) -> Option<&'a str> {
    let mut above = prose.iter().rev().filter(|line| !is_blank(line));
    let mut nearest = None;
    for line in above.by_ref().take(4) {
        if !is_fence(line) && !["<source>", "</source>"].contains(&line.trim()) {
            nearest = Some(*line);
            break;
        }
        if let Some(path) = path_on_fence(line) {
            return Some(path);
        }
    }
    let Some(nearest) = nearest else {
        return previous;
    };
    let named = || {
        path_in(nearest).or_else(|| {
            above
                .take_while(|line| !is_fence(line))
                .find_map(|line| path_in(line))
        })
    };
    let is_bare_word = |name: &&str| *name == nearest.trim();
    let in_sentence = || path_in_sentence(nearest, previous);
    named()
        .or_else(|| name_in(nearest).filter(is_bare_word))
        .or_else(in_sentence)
        .or(previous)
}

/// Each fence that holds no block and has a path above it: the path and the text.
fn listings<'a>(lines: &[&'a str], blocks: &[Range<usize>]) -> Vec<(&'a str, String)> {
    let block_above = |at: usize| blocks.partition_point(|block| block.start < at);
    let is_in_block = |at: usize| {
        blocks[..block_above(at)]
            .last()
            .is_some_and(|block| block.contains(&at))
    };
    let fences: Vec<usize> = (0..lines.len())
        .filter(|&at| is_fence(lines[at]) && !is_in_block(at))
        .collect();
    let pairs = fences
        .chunks_exact(2)
        .filter(|pair| pair[0] > 0 && block_above(pair[0]) == block_above(pair[1]));
    pairs
        .filter_map(|pair| {
            Some((
                path_in(lines[pair[0] - 1])?,
                join_lines(&lines[pair[0] + 1..pair[1]]),
            ))
        })
        .collect()
}

/// Whether the text after the last block stops in a marker or just after an opening fence.
fn starts_another_block(rest: &[&str]) -> bool {
    let mut last = rest.iter().rev().filter(|line| !is_blank(line));
    match (last.next(), last.next()) {
        (Some(line), _) if line.starts_with("<<") => true,
        (Some(line), Some(above)) => {
            is_fence(line)
                && path_in(above).is_some()
                && rest.iter().filter(|line| is_fence(line)).count() == 2
        }
        _ => false,
    }
}

pub fn render(changes: &[&FileChange]) -> String {
    let mut blocks = Vec::new();
    for change in changes {
        for span in &change.spans {
            let body = format!(
                "<<<<<<< SEARCH\n{}=======\n{}>>>>>>> REPLACE\n",
                change.search(span),
                change.replace(span)
            );
            let fence = fence_for(&body);
            blocks.push(format!("{}\n{fence}\n{body}{fence}\n", change.path));
        }
    }
    blocks.join("\n")
}
