//! The rungs on which a search text matches whole lines.

use std::ops::Range;

use super::hint;
use super::indent::Shift;
use super::outcome::{Match, Miss, RIVALS_SHOWN};
use crate::diff;
use crate::document::Document;
use crate::edit::Block;
use crate::rung::Rung;
use crate::text::{self, borrowed_lines, owned_lines};
use crate::typography::{keep_typography, plain_typography};

pub const LINE_RUNGS: [Rung; 4] = [
    Rung::Exact,
    Rung::TrailingSpace,
    Rung::Indentation,
    Rung::Characters,
];

/// Checking indentation may read a file this many times over, or this many lines if that is more.
const MOST_PASSES_FOR_SHIFTS: usize = 8;
const LEAST_LINES_FOR_SHIFTS: usize = 100_000;

/// The lines of a block.
#[derive(Clone, Copy)]
pub struct Halves<'a> {
    pub search: &'a [&'a str],
    pub replace: &'a [&'a str],
}

/// The places that match on this rung and that the block's hint allows.
pub fn matches(
    document: &Document,
    block: &Block,
    halves: Halves,
    rung: Rung,
) -> Result<Vec<Match>, Miss> {
    let starts = candidate_starts(document, block, halves.search, rung)?;
    let mut matches: Vec<Match> = Vec::new();
    for start in hint::narrow(document, &block.hint, starts, halves.search.len()) {
        if block.all && matches.last().is_some_and(|last| last.lines.end > start) {
            continue;
        }
        matches.push(match_at(document, block, halves, rung, start)?);
        if !block.all && matches.len() == RIVALS_SHOWN {
            break;
        }
    }
    Ok(matches)
}

fn allows_shift(rung: Rung) -> bool {
    rung >= Rung::Indentation
}

fn candidate_starts(
    document: &Document,
    block: &Block,
    search: &[&str],
    rung: Rung,
) -> Result<Vec<usize>, Miss> {
    let needs_all = block.all || !block.hint.is_empty();
    let wanted = if needs_all { usize::MAX } else { RIVALS_SHOWN };
    let starts = starts_on_rung(document, search, rung);
    if !allows_shift(rung) {
        return Ok(starts.take(wanted).collect());
    }
    let mut starts: Vec<usize> = starts.collect();
    if starts.len() > most_shifts_tried(document, search) {
        starts.truncate(RIVALS_SHOWN);
        return Err(Miss::Ambiguous(starts));
    }
    let shifted = starts
        .into_iter()
        .filter(|&start| is_shifted(document, start, search));
    Ok(shifted.take(wanted).collect())
}

/// Where the lines stand, from the top. Rungs that allow a shift leave its check to `is_shifted`.
fn starts_on_rung(document: &Document, search: &[&str], rung: Rung) -> impl Iterator<Item = usize> {
    document.occurrences(search, move |in_file, quoted| {
        is_same_line(in_file, quoted, rung)
    })
}

fn is_same_line(in_file: &str, quoted: &str, rung: Rung) -> bool {
    match rung {
        Rung::Exact => in_file == quoted,
        Rung::TrailingSpace => in_file.trim_end() == quoted.trim_end(),
        Rung::Indentation => in_file.trim() == quoted.trim(),
        Rung::Characters | Rung::Fragment => {
            plain_typography(in_file).trim() == plain_typography(quoted).trim()
        }
    }
}

fn is_shifted(document: &Document, start: usize, search: &[&str]) -> bool {
    let in_file = document.texts(start..start + search.len());
    Shift::between(search, &in_file, search).is_some()
}

/// How many places may have their indentation checked. Only places that overlap many times can be
/// more.
fn most_shifts_tried(document: &Document, search: &[&str]) -> usize {
    let lines = (MOST_PASSES_FOR_SHIFTS * document.len()).max(LEAST_LINES_FOR_SHIFTS);
    lines / search.len().max(1)
}

fn match_at(
    document: &Document,
    block: &Block,
    halves: Halves,
    rung: Rung,
    start: usize,
) -> Result<Match, Miss> {
    let mut lines = start..start + halves.search.len();
    let in_file = document.texts(lines.clone());
    let new = replacement(halves, &in_file, rung).ok_or(Miss::NotFound)?;
    if let Some(through) = &block.through {
        let through = text::lines(through);
        let shifted = shifted_end(halves, &in_file, &through, rung);
        let through = shifted.as_deref().map_or(through, borrowed_lines);
        lines.end = end_of_range(document, &lines, &through).ok_or(Miss::EndNotFound)?;
    }
    Ok(Match { lines, new, rung })
}

/// The end is as far out of place as the start, or an outer block's last line would match it
/// exactly.
fn shifted_end(
    halves: Halves,
    in_file: &[&str],
    through: &[&str],
    rung: Rung,
) -> Option<Vec<String>> {
    if !allows_shift(rung) {
        return None;
    }
    Shift::between(halves.search, in_file, halves.replace)?.apply(halves.search, in_file, through)
}

/// The end of the first match of `through` that reaches at least as far as the start snippet.
fn end_of_range(document: &Document, snippet: &Range<usize>, through: &[&str]) -> Option<usize> {
    // The exact rung is left out: a stray space must not carry the range on to a later match.
    for &rung in &LINE_RUNGS[1..] {
        let first = starts_on_rung(document, through, rung)
            .filter(|&at| at >= snippet.start && at + through.len() >= snippet.end)
            .take(most_shifts_tried(document, through))
            .find(|&at| !allows_shift(rung) || is_shifted(document, at, through));
        if let Some(at) = first {
            return Some(at + through.len());
        }
    }
    None
}

/// What the matched lines become: the file's own bytes where the halves agree, the reply's text
/// elsewhere.
fn replacement(halves: Halves, in_file: &[&str], rung: Rung) -> Option<Vec<String>> {
    let Halves { search, replace } = halves;
    let mut new = if allows_shift(rung) {
        Shift::between(search, in_file, replace)?.apply(search, in_file, replace)?
    } else {
        owned_lines(replace)
    };
    if rung == Rung::Exact {
        return Some(new);
    }
    if adds_typography(search, in_file) {
        for line in &mut new {
            *line = plain_typography(line).into_owned();
        }
    }
    let mut old_at = 0;
    let mut new_at = 0;
    for hunk in diff::hunks(search, replace) {
        restore(&in_file[old_at..hunk.old.start], &mut new[new_at..]);
        old_at = hunk.old.end;
        new_at = hunk.new.end;
        if rung == Rung::Characters && hunk.old.len() == hunk.new.len() {
            for (old, line) in in_file[hunk.old].iter().zip(&mut new[hunk.new]) {
                *line = keep_typography(old, line);
            }
        }
    }
    restore(&in_file[old_at..], &mut new[new_at..]);
    Some(new)
}

/// Whether the search respells a line that the file has in plain ASCII.
fn adds_typography(search: &[&str], in_file: &[&str]) -> bool {
    let mut pairs = search.iter().zip(in_file);
    pairs.any(|(quoted, real)| quoted.trim() != real.trim() && real.is_ascii())
}

/// Puts the file's own lines at the start of `new`.
fn restore(in_file: &[&str], new: &mut [String]) {
    for (&old, line) in in_file.iter().zip(new) {
        old.clone_into(line);
    }
}
