//! Whether files and their changes are as large and as hard as their difficulty says.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use repobench_patch::internal::diff::Hunk;
use repobench_patch::internal::{FileChange, diff};

use super::look_alikes::{are_copies, look_alikes};
use crate::task::{Difficulty, count_edits, largest_echo};

const WEIGHT_OF_A_LINE: usize = 7;

pub fn fits_level(
    difficulty: Difficulty,
    changes: &[FileChange],
    files: &BTreeMap<String, String>,
) -> bool {
    let level = difficulty.level();
    let blocks: usize = changes.iter().map(|change| change.spans.len()).sum();
    let most_lines = changes.iter().map(|change| change.old.len()).max();
    level.edits.contains(&count_edits(changes))
        && level.edits.contains(&blocks)
        && changes.len() >= level.least_files
        && level.lines.contains(&most_lines.unwrap_or(0))
        && allowed_weight(difficulty).contains(&weight(files))
        && half_need_long_quotes(changes, level.anchor_lines)
        && anchors_fit(changes, level.block_echo)
}

fn allowed_weight(difficulty: Difficulty) -> RangeInclusive<usize> {
    difficulty.choose(0..=7_600, 44_000..=84_000, 228_000..=280_000)
}

/// Bytes without indentation, plus a few for each line: about four to a token in every language,
/// and cheap to count.
fn weight(files: &BTreeMap<String, String>) -> usize {
    files
        .values()
        .flat_map(|text| text.lines())
        .map(|line| line.trim_start().len() + WEIGHT_OF_A_LINE)
        .sum()
}

fn half_need_long_quotes(changes: &[FileChange], least_lines: usize) -> bool {
    let mut long_quotes = 0;
    for change in changes {
        for edit in &change.edits {
            if change.least_quote(&edit.old).len() >= least_lines {
                long_quotes += 1;
            }
        }
    }
    2 * long_quotes >= count_edits(changes)
}

/// Whether every block of the reference quotes at most half the unchanged lines that it may.
pub fn anchors_fit(changes: &[FileChange], block_echo: usize) -> bool {
    2 * largest_echo(changes) <= block_echo
}

/// Whether every edit has `least` look-alikes, in its file and that file's copies.
pub fn all_have_look_alikes(
    changes: &[FileChange],
    files: &BTreeMap<String, String>,
    least: usize,
) -> bool {
    for change in changes {
        let copies: BTreeMap<&str, Vec<&str>> = files
            .iter()
            .filter(|(path, _)| are_copies(path, change.path))
            .map(|(path, text)| (path.as_str(), diff::lines(text)))
            .collect();
        let mut edits = change.edits.iter();
        if !edits.all(|edit| has_look_alikes(change, edit, &copies, least)) {
            return false;
        }
    }
    true
}

/// A place that is itself edited does not count.
fn has_look_alikes(
    change: &FileChange,
    edit: &Hunk,
    copies: &BTreeMap<&str, Vec<&str>>,
    least: usize,
) -> bool {
    let mut found = 0;
    for (&path, lines) in copies {
        if found >= least {
            break;
        }
        let mut starts = look_alikes(&change.old, &edit.old, lines);
        if path == change.path {
            starts.retain(|&start| change.edits.iter().all(|edit| edit.old.start != start));
        }
        found += starts.len();
    }
    found >= least
}
