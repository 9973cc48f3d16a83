//! The text of a file that is most like a search text. It feeds error messages and never places an edit.

use std::cmp::Reverse;
use std::ops::Range;

use rapidfuzz::distance::indel::BatchComparator;
use rustc_hash::FxHashMap;

use super::document::{Document, key};
use super::is_blank;

/// A line that recurs more often than this says little about the place.
const MOST_VOTES_OF_A_LINE: usize = 200;
const MOST_LINES_COMPARED: usize = 50_000;
const MOST_BYTES_COMPARED: usize = 256;

pub fn closest(document: &Document, search: &str) -> Option<Range<usize>> {
    let lines: Vec<&str> = search.lines().collect();
    let start = by_equal_lines(document, &lines).or_else(|| by_longest_line(document, &lines))?;
    Some(start..document.len().min(start + lines.len()))
}

fn by_equal_lines(document: &Document, lines: &[&str]) -> Option<usize> {
    let mut votes: FxHashMap<usize, usize> = FxHashMap::default();
    for (offset, line) in lines.iter().enumerate().filter(|(_, line)| !is_blank(line)) {
        if document.count(key(line)) <= MOST_VOTES_OF_A_LINE {
            for at in document.positions(key(line)) {
                *votes.entry(at.saturating_sub(offset)).or_default() += line.trim().len();
            }
        }
    }
    votes
        .into_iter()
        .max_by_key(|&(start, weight)| (weight, Reverse(start)))
        .map(|(start, _)| start)
}

fn by_longest_line(document: &Document, lines: &[&str]) -> Option<usize> {
    let (offset, longest) = lines
        .iter()
        .enumerate()
        .max_by_key(|(_, line)| line.trim().len())?;
    let comparator = BatchComparator::new(longest.trim().bytes().take(MOST_BYTES_COMPARED));
    let similarity = |at: usize| {
        comparator.normalized_similarity(document.text(at).trim().bytes().take(MOST_BYTES_COMPARED))
    };
    let scored = (0..document.len().min(MOST_LINES_COMPARED))
        .rev()
        .map(|at| (similarity(at), at));
    let (best, at) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (best >= 0.5).then(|| at.saturating_sub(offset))
}
