//! The text of a file that is most like a search text. It feeds messages, and never places an edit.

use std::cmp::Reverse;
use std::ops::Range;

use rapidfuzz::distance::indel::BatchComparator;
use rustc_hash::FxHashMap;

use crate::document::{Document, key};
use crate::text::is_blank;

/// A line that recurs more often than this says little about the place.
const MOST_VOTES_OF_A_LINE: usize = 200;
const MOST_LINES_COMPARED: usize = 50_000;
const MOST_BYTES_COMPARED: usize = 256;
const LEAST_SIMILARITY: f64 = 0.5;

pub fn closest(document: &Document, search: &str) -> Option<Range<usize>> {
    let lines: Vec<&str> = search.lines().collect();
    let start = by_equal_lines(document, &lines).or_else(|| by_longest_line(document, &lines))?;
    Some(start..document.len().min(start + lines.len()))
}

/// The same in a text: the lines, counted from 0.
pub fn closest_lines(text: &str, search: &str) -> Option<Range<usize>> {
    closest(&Document::read(text), search)
}

/// Each line that the file holds votes, with its length, for the start that it implies.
fn by_equal_lines(document: &Document, lines: &[&str]) -> Option<usize> {
    let mut votes: FxHashMap<usize, usize> = FxHashMap::default();
    for (offset, line) in lines.iter().enumerate() {
        let key = key(line);
        if is_blank(line) || document.count(key) > MOST_VOTES_OF_A_LINE {
            continue;
        }
        for at in document.positions(key) {
            *votes.entry(at.saturating_sub(offset)).or_default() += line.trim().len();
        }
    }
    let (start, _) = votes
        .into_iter()
        .max_by_key(|&(start, weight)| (weight, Reverse(start)))?;
    Some(start)
}

fn by_longest_line(document: &Document, lines: &[&str]) -> Option<usize> {
    let (offset, longest) = lines
        .iter()
        .enumerate()
        .max_by_key(|(_, line)| line.trim().len())?;
    let comparator = BatchComparator::new(compared_bytes(longest));
    let mut best_line = 0;
    let mut best_similarity = 0.0;
    for at in 0..document.len().min(MOST_LINES_COMPARED) {
        let similarity = comparator.normalized_similarity(compared_bytes(document.text(at)));
        if similarity > best_similarity {
            best_line = at;
            best_similarity = similarity;
        }
    }
    (best_similarity >= LEAST_SIMILARITY).then(|| best_line.saturating_sub(offset))
}

fn compared_bytes(line: &str) -> impl DoubleEndedIterator<Item = u8> + Clone {
    line.trim().bytes().take(MOST_BYTES_COMPARED)
}
