//! Solvers that ignore the instruction. They are told what the edits look like, and guess where.

use std::collections::{BTreeMap, BTreeSet};

use rapidfuzz::distance::levenshtein;
use repobench_common::Dice;
use repobench_patch::internal::diff::Hunk;
use repobench_patch::internal::{FileChange, diff};

use super::assemble::Generated;
use super::families::catalog::recipe_of;
use super::look_alikes::{are_copies, look_alikes};
use super::position::{Position, edit_positions};
use crate::task::{Difficulty, Task};

/// What one solver made of one task.
pub struct Guess {
    pub solver: &'static str,
    pub is_hit: bool,
    /// The chance of a hit for a solver that picks at random among the same look-alikes or copies.
    pub chance: f64,
    /// It finds every place, in a task that no shortcut may pass.
    pub passes: bool,
}

/// One guess by each solver that has anything to choose from.
pub fn try_shortcuts(generated: &Generated, changes: &[FileChange], dice: &mut Dice) -> Vec<Guess> {
    let puzzle = Puzzle {
        task: &generated.task,
        shown_paths: &generated.shown_paths,
    };
    let mut guesses = puzzle.guess_positions(changes, dice);
    guesses.extend(puzzle.guess_files());
    guesses
}

pub fn a_shortcut_passes(generated: &Generated) -> bool {
    let guesses = try_shortcuts(generated, &generated.task.changes(), &mut Dice::keyed(""));
    guesses.iter().any(|guess| guess.passes)
}

/// Which of the places that look like an edit's own a solver takes.
#[derive(Clone, Copy)]
enum MatchSolver {
    First,
    Last,
}

impl MatchSolver {
    fn name(self) -> &'static str {
        match self {
            Self::First => "first match",
            Self::Last => "last match",
        }
    }

    fn choose<'a>(self, matches: &[Position<'a>]) -> Position<'a> {
        match self {
            Self::First => matches[0],
            Self::Last => matches[matches.len() - 1],
        }
    }
}

/// A task as the solvers see it.
struct Puzzle<'a> {
    task: &'a Task,
    shown_paths: &'a [String],
}

impl<'a> Puzzle<'a> {
    /// Real code may have no look-alikes, and then a guess of the files can win by luck.
    fn forbids_passes(&self) -> bool {
        self.task.difficulty != Difficulty::Easy && self.task.source.is_none()
    }

    fn paths(&self) -> impl Iterator<Item = &'a str> {
        self.shown_paths.iter().map(String::as_str)
    }

    fn copies_of(&self, path: &str) -> Vec<&'a str> {
        self.paths().filter(|copy| are_copies(copy, path)).collect()
    }

    fn guess_positions(&self, changes: &[FileChange<'a>], dice: &mut Dice) -> Vec<Guess> {
        let matches_by_edit = self.matches_by_edit(changes);
        if matches_by_edit.is_empty() {
            return Vec::new();
        }
        let targets = BTreeSet::from_iter(edit_positions(changes));
        let mut guesses = Vec::new();
        for solver in [MatchSolver::First, MatchSolver::Last] {
            let chosen: BTreeSet<Position> = matches_by_edit
                .iter()
                .map(|matches| solver.choose(matches))
                .collect();
            // Only one edit of a task is scored, so that guesses are independent.
            let matches = &matches_by_edit[dice.below(matches_by_edit.len())];
            guesses.push(Guess {
                solver: solver.name(),
                is_hit: targets.contains(&solver.choose(matches)),
                chance: share(matches, |position| targets.contains(position)),
                passes: self.forbids_passes() && chosen == targets,
            });
        }
        guesses
    }

    /// The places that look like each edit's own, in the prompt's order. No list is empty.
    fn matches_by_edit(&self, changes: &[FileChange]) -> Vec<Vec<Position<'a>>> {
        let lines: BTreeMap<&str, Vec<&str>> = self
            .paths()
            .map(|path| (path, diff::lines(&self.task.files[path])))
            .collect();
        let mut matches_by_edit = Vec::new();
        for change in changes {
            for edit in &change.edits {
                matches_by_edit.push(self.matches_of(change, edit, &lines));
            }
        }
        matches_by_edit.retain(|matches| !matches.is_empty());
        matches_by_edit
    }

    fn matches_of(
        &self,
        change: &FileChange,
        edit: &Hunk,
        lines: &BTreeMap<&str, Vec<&str>>,
    ) -> Vec<Position<'a>> {
        let mut matches = Vec::new();
        for path in self.copies_of(change.path) {
            let mut starts = look_alikes(&change.old, &edit.old, &lines[path]);
            if recipe_of(self.task.family).edits_at_bottom {
                starts = Vec::from_iter(starts.pop());
            }
            matches.extend(starts.into_iter().map(|line| Position { path, line }));
        }
        matches
    }

    fn guess_files(&self) -> Vec<Guess> {
        let mut candidates: Vec<&str> = self.paths().collect();
        candidates.retain(|path| self.is_copy_of_a_target(path));
        let files = &self.task.files;
        let largest = candidates.iter().max_by_key(|&&path| files[path].len());
        let oddest = candidates.iter().max_by_key(|path| self.oddness(path));
        let picks = [
            ("first file shown", candidates.first()),
            ("last file shown", candidates.last()),
            ("largest file", largest),
            ("odd one out by name", oddest),
        ];
        picks
            .into_iter()
            .filter_map(|(solver, path)| Some(self.guess_file(solver, path?)))
            .collect()
    }

    fn is_copy_of_a_target(&self, path: &str) -> bool {
        let mut targets = self.task.expected.keys();
        targets.any(|target| are_copies(target, path))
    }

    /// The mean distance of a path from those of its copies, in hundredths of a character.
    fn oddness(&self, path: &str) -> usize {
        let copies = self.copies_of(path);
        let distance: usize = copies
            .iter()
            .map(|copy| levenshtein::distance(path.chars(), copy.chars()))
            .sum();
        distance * 100 / copies.len()
    }

    fn guess_file(&self, solver: &'static str, path: &str) -> Guess {
        let targets = &self.task.expected;
        let is_hit = targets.contains_key(path);
        Guess {
            solver,
            is_hit,
            chance: share(&self.copies_of(path), |&copy| targets.contains_key(copy)),
            passes: self.forbids_passes() && is_hit && targets.len() == 1,
        }
    }
}

fn share<T>(items: &[T], counts: impl Fn(&T) -> bool) -> f64 {
    items.iter().filter(|item| counts(item)).count() as f64 / items.len() as f64
}
