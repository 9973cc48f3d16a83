//! Tells whether a diff or an edit only repeats what a reply has done.

use super::excerpt::Outline;
use crate::diff;
use crate::edit::Block;
use crate::editor::stand_in::is_elision;
use crate::text::{self, is_blank};

/// A file that the reply has edited.
pub struct Edited<'a> {
    pub path: &'a str,
    pub before: Outline,
    pub after: Outline,
}

/// A run of lines, and what it becomes.
pub struct Change {
    pub old: Outline,
    pub new: Outline,
}

impl Change {
    fn between(old: &[&str], new: &[&str]) -> Self {
        Self {
            old: Outline::of_lines(old.iter().copied()),
            new: Outline::of_lines(new.iter().copied()),
        }
    }

    pub fn was_made_in(&self, Edited { before, after, .. }: &Edited) -> bool {
        let Self { old, new } = self;
        let shows = after.count(old) < before.count(old) || after.count(new) > before.count(new);
        before.holds(old) && after.holds(new) && (shows || old.is_same_as(new))
    }
}

/// A block with context is one change. Without any, its lines may come from several places.
pub fn changes_of_block(block: &Block) -> Vec<Change> {
    changes_between(&text::lines(&block.search), &text::lines(&block.replace))
}

fn changes_between(old: &[&str], new: &[&str]) -> Vec<Change> {
    let removed: usize = diff::hunks(old, new)
        .iter()
        .map(|hunk| hunk.old.len())
        .sum();
    if removed < old.len() {
        return vec![Change::between(old, new)];
    }
    let removals = old.iter().map(|line| Change::between(&[line], &[]));
    let additions = new.iter().map(|line| Change::between(&[], &[line]));
    if old.len() == new.len() {
        let pairs = old.iter().zip(new);
        return pairs
            .map(|(old, new)| Change::between(&[old], &[new]))
            .collect();
    }
    removals.chain(additions).collect()
}

/// The changes of a diff that is written loosely, with or without headers.
pub fn changes_of_diff(diff: &str) -> Vec<Change> {
    let lines = text::lines(diff);
    let mut changes = Vec::new();
    for run in lines.split(|line| separates_hunks(line)) {
        let old = side(run, '+');
        let new = side(run, '-');
        if old != new {
            changes.extend(changes_between(&old, &new));
        }
    }
    changes
}

fn separates_hunks(line: &str) -> bool {
    let is_marked = line.starts_with([' ', '+', '-']);
    let is_header = line.starts_with("--- ") || line.starts_with("+++ ");
    is_blank(line) || !is_marked || is_header || (line.starts_with(' ') && is_elision(line))
}

fn side<'a>(run: &[&'a str], other_mark: char) -> Vec<&'a str> {
    let lines = run.iter().filter(|line| !line.starts_with(other_mark));
    lines.map(|line| line[1..].trim()).collect()
}
