//! Tells a new version of a file from a snippet, by how much of the file it keeps.

use rustc_hash::FxHashSet;

use crate::diff::{self, Hunk};
use crate::text::{are_alike, has_words};

/// A text that drops more than one line for this many that it has may be a snippet.
const LINES_PER_DROPPED_LINE: usize = 4;
/// A file shorter than this says too little for a text to be called unrelated to it.
const FEWEST_TELLING_LINES: usize = 4;

/// Lines without words are not counted.
pub struct Kinship {
    old_lines: usize,
    new_lines: usize,
    same_lines: usize,
    /// Those that are changed a little.
    alike_lines: usize,
    /// The file's first or last lines are missing.
    lacks_an_end: bool,
}

impl Kinship {
    pub fn between(file: &str, text: &str) -> Self {
        let old = telling_lines(file);
        let new = telling_lines(text);
        let hunks = diff::hunks(&old, &new);
        let removed: usize = hunks.iter().map(|hunk| hunk.old.len()).sum();
        let is_at_an_end = |hunk: &Hunk| hunk.old.start == 0 || hunk.old.end == old.len();
        Self {
            old_lines: old.len(),
            new_lines: new.len(),
            same_lines: old.len() - removed,
            alike_lines: hunks.iter().map(|hunk| count_alike(&old, &new, hunk)).sum(),
            lacks_an_end: hunks
                .iter()
                .any(|hunk| is_at_an_end(hunk) && hunk.new.len() < hunk.old.len()),
        }
    }

    pub fn keeps_most(&self) -> bool {
        let is_anchored = self.same_lines > 0 || (self.old_lines <= 1 && self.new_lines <= 1);
        self.old_lines == 0 || (is_anchored && 2 * self.kept_lines() >= self.old_lines)
    }

    pub fn spans_the_file(&self) -> bool {
        self.keeps_most() && !self.lacks_an_end && !self.is_much_shorter()
    }

    pub fn is_unrelated(&self) -> bool {
        self.old_lines >= FEWEST_TELLING_LINES && 3 * self.kept_lines() < self.old_lines
    }

    pub fn is_much_shorter(&self) -> bool {
        self.old_lines.saturating_sub(self.new_lines) > self.new_lines / LINES_PER_DROPPED_LINE
    }

    fn kept_lines(&self) -> usize {
        self.same_lines + self.alike_lines
    }
}

/// The usual case, which takes no diff: the text is about as long, and holds most of the lines.
pub fn is_plainly_a_version(file: &str, text: &str) -> bool {
    let old = telling_lines(file);
    let new = telling_lines(text);
    let is_as_long = old.len().saturating_sub(new.len()) <= new.len() / LINES_PER_DROPPED_LINE;
    let new: FxHashSet<&str> = new.into_iter().collect();
    is_as_long && 2 * old.iter().filter(|line| new.contains(*line)).count() > old.len()
}

fn telling_lines(text: &str) -> Vec<&str> {
    let lines = text.lines().filter(|line| has_words(line));
    lines.map(str::trim).collect()
}

fn count_alike(old: &[&str], new: &[&str], hunk: &Hunk) -> usize {
    let pairs = old[hunk.old.clone()].iter().zip(&new[hunk.new.clone()]);
    pairs.filter(|(old, new)| are_alike(old, new)).count()
}
