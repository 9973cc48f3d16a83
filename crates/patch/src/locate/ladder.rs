//! The ladder: the strictest reading that matches places a block. Similarity never does.

use super::outcome::{Match, Miss};
use super::whole_lines::{self, Halves, LINE_RUNGS};
use super::{fragment, hint, respell};
use crate::document::Document;
use crate::edit::Block;
use crate::rung::Rung;
use crate::text::{self, is_blank, owned_lines};

/// One match, or every match of a block that asks for all. `search` and `replace` are one reading
/// of the block.
pub fn locate(
    document: &Document,
    block: &Block,
    search: &str,
    replace: &str,
) -> Result<Vec<Match>, Miss> {
    if search.is_empty() {
        return Ok(vec![insertion(document, block, replace)?]);
    }
    let matches = climb(document, block, search, replace)?;
    if matches.is_empty() {
        return Err(Miss::NotFound);
    }
    if matches.len() > 1 && !block.all {
        let starts = matches.iter().map(|rival| rival.lines.start);
        return Err(Miss::Ambiguous(starts.collect()));
    }
    Ok(matches)
}

fn insertion(document: &Document, block: &Block, text: &str) -> Result<Match, Miss> {
    let points = hint::insertion_points(document, &block.hint);
    match points[..] {
        [] => Err(Miss::NotFound),
        [at] => Ok(Match {
            lines: at..at,
            new: owned_lines(&text::lines(text)),
            rung: Rung::Exact,
        }),
        _ => Err(Miss::Ambiguous(points)),
    }
}

/// The matches of the first rung that has any.
fn climb(
    document: &Document,
    block: &Block,
    search: &str,
    replace: &str,
) -> Result<Vec<Match>, Miss> {
    // "All" means inside lines too, so whole lines must not win first.
    if block.all {
        let matches = fragment::every_match(document, search, replace);
        if !matches.is_empty() {
            return Ok(matches);
        }
    }
    let mut matches = as_written(document, block, search, replace)?;
    if matches.is_empty() {
        matches = with_respelling_undone(document, block, search, replace)?;
    }
    // A diff quotes whole lines by definition.
    if matches.is_empty() && !block.all && !block.whole_lines && block.through.is_none() {
        matches = fragment::rival_matches(document, search, replace);
    }
    Ok(matches)
}

fn as_written(
    document: &Document,
    block: &Block,
    search: &str,
    replace: &str,
) -> Result<Vec<Match>, Miss> {
    let halves = Halves {
        search: &text::lines(search),
        replace: &text::lines(replace),
    };
    for rung in LINE_RUNGS {
        let mut matches = whole_lines::matches(document, block, halves, rung)?;
        if matches.is_empty()
            && rung != Rung::Exact
            && let Some(trimmed) = without_blank_edges(halves)
        {
            matches = whole_lines::matches(document, block, trimmed, rung)?;
        }
        if !matches.is_empty() {
            return Ok(matches);
        }
    }
    Ok(Vec::new())
}

fn with_respelling_undone(
    document: &Document,
    block: &Block,
    search: &str,
    replace: &str,
) -> Result<Vec<Match>, Miss> {
    for reading in respell::undo(search, replace) {
        let halves = Halves {
            search: &text::lines(&reading.search),
            replace: &text::lines(&reading.replace),
        };
        for rung in LINE_RUNGS {
            let mut matches = whole_lines::matches(document, block, halves, rung)?;
            for found in &mut matches {
                found.rung = Rung::Characters;
            }
            if !matches.is_empty() {
                return Ok(matches);
            }
        }
    }
    Ok(Vec::new())
}

/// Both halves without the blank lines round the search, if it has any.
fn without_blank_edges(Halves { search, replace }: Halves) -> Option<Halves> {
    let above = leading_blanks(search);
    let below = trailing_blanks(search);
    if above == search.len() || above + below == 0 {
        return None;
    }
    let replace = &replace[above.min(leading_blanks(replace))..];
    Some(Halves {
        search: &search[above..search.len() - below],
        replace: &replace[..replace.len() - below.min(trailing_blanks(replace))],
    })
}

fn leading_blanks(lines: &[&str]) -> usize {
    lines.iter().take_while(|line| is_blank(line)).count()
}

fn trailing_blanks(lines: &[&str]) -> usize {
    lines.iter().rev().take_while(|line| is_blank(line)).count()
}
