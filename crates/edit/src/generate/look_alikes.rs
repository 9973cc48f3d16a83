//! Finds the places and the files that look like an edit's own.

use std::ops::Range;

use repobench_patch::internal::is_blank;

/// The least number of lines that are compared on each side of an edit.
const NEIGHBOURS: usize = 2;

/// The starts, in `other`, of places where at least half the lines in and round `edit` recur, one
/// of them with words.
pub fn look_alikes(lines: &[&str], edit: &Range<usize>, other: &[&str]) -> Vec<usize> {
    let mut rows = neighbours(lines, (0..edit.start).rev());
    rows.extend(edit.clone().filter(|&row| !is_blank(lines[row])));
    rows.extend(neighbours(lines, edit.end..lines.len()));
    let pattern = Pattern {
        lines,
        rows,
        start: edit.start,
    };
    let starts = 0..(other.len() + 1).saturating_sub(edit.len());
    starts.filter(|&start| pattern.fits(other, start)).collect()
}

/// The nearest rows that are not blank. In a run of closing brackets, they reach on to the first
/// line with words.
fn neighbours(lines: &[&str], outwards: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut rows = Vec::new();
    let mut found_words = false;
    for row in outwards.filter(|&row| !is_blank(lines[row])) {
        rows.push(row);
        found_words |= has_words(lines[row]);
        if rows.len() >= NEIGHBOURS && found_words {
            break;
        }
    }
    rows
}

fn has_words(line: &str) -> bool {
    line.contains(char::is_alphabetic)
}

/// The rows by which an edit's place is known.
struct Pattern<'a> {
    lines: &'a [&'a str],
    rows: Vec<usize>,
    /// The edit's first row.
    start: usize,
}

impl Pattern<'_> {
    /// Whether enough recurs in `other` if the edit is put at `start`.
    fn fits(&self, other: &[&str], start: usize) -> bool {
        let rows = self.rows.iter().copied();
        let mut recurring = rows.filter(|&row| self.recurs(row, other, start));
        2 * recurring.clone().count() >= self.rows.len()
            && recurring.any(|row| has_words(self.lines[row]))
    }

    fn recurs(&self, row: usize, other: &[&str], start: usize) -> bool {
        let there = (start + row).checked_sub(self.start);
        there.and_then(|there| other.get(there)) == Some(&self.lines[row])
    }
}

/// Near-copies of a file share its name. A file is a copy of itself.
pub fn are_copies(path: &str, other: &str) -> bool {
    file_name(path) == file_name(other)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
