//! Finds where two lists of lines differ.

use std::hash::Hash;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

/// Lines `old` of one text stand where the other has lines `new`.
#[doc(hidden)]
#[derive(Debug, Clone, PartialEq)]
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

impl Hunk {
    /// Grows to cover a later hunk, and the lines in between.
    pub(crate) fn extend_through(&mut self, later: &Self) {
        self.old.end = later.old.end;
        self.new.end = later.new.end;
    }
}

/// Where the average line recurs more often than this, the search for the shortest diff grows
/// faster than the text.
const MOST_REPEATS: usize = 128;
/// How many lines of such a text are compared at a time.
const WINDOW: usize = 1_000;

/// The places where the two differ, from the top.
pub fn hunks<T: Hash + Eq + Copy + Default>(old: &[T], new: &[T]) -> Vec<Hunk> {
    let mut input = InternedInput::default();
    input.update_before(old.iter().copied());
    input.update_after(new.iter().copied());
    let distinct_lines = input.interner.num_tokens() as usize;
    let is_repetitive = distinct_lines * MOST_REPEATS < old.len() + new.len();
    if is_repetitive && old.len().min(new.len()) > WINDOW {
        return hunks_by_window(old, new);
    }
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_no_heuristic(&input);
    diff.hunks().map(from_imara).collect()
}

fn from_imara(hunk: imara_diff::Hunk) -> Hunk {
    Hunk {
        old: hunk.before.start as usize..hunk.before.end as usize,
        new: hunk.after.start as usize..hunk.after.end as usize,
    }
}

/// A right diff, though perhaps not the shortest, in linear time.
fn hunks_by_window<T: Hash + Eq + Copy + Default>(old: &[T], new: &[T]) -> Vec<Hunk> {
    let mut all: Vec<Hunk> = Vec::new();
    let mut old_at = 0;
    let mut new_at = 0;
    while old_at < old.len() || new_at < new.len() {
        let same = common_prefix_length(&old[old_at..], &new[new_at..]);
        old_at += same;
        new_at += same;
        let old_end = old.len().min(old_at + WINDOW);
        let new_end = new.len().min(new_at + WINDOW);
        for in_window in hunks(&old[old_at..old_end], &new[new_at..new_end]) {
            let hunk = Hunk {
                old: old_at + in_window.old.start..old_at + in_window.old.end,
                new: new_at + in_window.new.start..new_at + in_window.new.end,
            };
            match all.last_mut() {
                Some(last) if last.old.end == hunk.old.start => last.extend_through(&hunk),
                _ => all.push(hunk),
            }
        }
        old_at = old_end;
        new_at = new_end;
    }
    all
}

fn common_prefix_length<T: Eq>(old: &[T], new: &[T]) -> usize {
    old.iter().zip(new).take_while(|(a, b)| a == b).count()
}
