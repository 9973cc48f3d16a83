//! Solvers that ignore the instruction. They are told what the edits look like and must guess where they go.

use std::collections::{BTreeMap, BTreeSet};

use rapidfuzz::distance::levenshtein;
use repobench_common::Dice;
use repobench_patch::internal::{FileChange, diff};
use serde::Serialize;

use crate::generate::Generated;
use crate::generate::look_alikes::{file_name, look_alikes};
use crate::{Difficulty, Family};

#[derive(Default, Serialize, Clone, Copy)]
pub struct Shortcut {
    /// One a task, so that they are independent.
    pub guesses: usize,
    pub hits: usize,
    /// The hits of a solver that picks at random among the same look-alikes or copies.
    pub by_chance: f64,
    #[serde(skip)]
    variance: f64,
    /// Medium and hard tasks in which it finds every place.
    pub passes: usize,
}

impl Shortcut {
    fn guess(is_hit: bool, chance: f64, passes: bool) -> Self {
        Self {
            guesses: 1,
            hits: is_hit.into(),
            by_chance: chance,
            variance: chance * (1.0 - chance),
            passes: passes.into(),
        }
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.guesses += other.guesses;
        self.hits += other.hits;
        self.by_chance += other.by_chance;
        self.variance += other.variance;
        self.passes += other.passes;
    }

    /// By four standard deviations, so that a fair benchmark fails about one audit in 5,000.
    pub(crate) fn beats_chance(&self) -> bool {
        self.hits as f64 > self.by_chance + 4.0 * self.variance.sqrt() + 1.0
    }
}

pub fn try_all(
    generated: &Generated,
    changes: &[FileChange],
    dice: &mut Dice,
) -> BTreeMap<&'static str, Shortcut> {
    let task = &generated.task;
    // Real code may have no look-alikes, and then a guess of the files can win by luck.
    let counts_passes = task.difficulty != Difficulty::Easy && task.source.is_none();
    let order = || generated.order.iter().map(String::as_str);
    let copies_of = |path: &str| {
        order()
            .filter(|other| file_name(other) == file_name(path))
            .collect::<Vec<_>>()
    };
    let mut shortcuts = BTreeMap::new();

    let lines: BTreeMap<&str, Vec<&str>> = order()
        .map(|path| (path, diff::lines(&task.files[path])))
        .collect();
    let targets: BTreeSet<(&str, usize)> = changes
        .iter()
        .flat_map(|change| {
            change
                .edits
                .iter()
                .map(|edit| (change.path, edit.old.start))
        })
        .collect();
    let edits = changes
        .iter()
        .flat_map(|change| change.edits.iter().map(move |edit| (change, edit)));
    let matches_of = |(change, edit): (&FileChange, &diff::Hunk)| {
        let in_file = |path| {
            let mut starts = look_alikes(&change.old, &edit.old, &lines[path]);
            // That family's place is the bottom by definition; only the file is left to guess.
            if task.family == Family::AppendFunction {
                starts.drain(..starts.len().saturating_sub(1));
            }
            starts.into_iter().map(move |start| (path, start))
        };
        copies_of(change.path)
            .into_iter()
            .flat_map(in_file)
            .collect::<Vec<_>>()
    };
    let matches: Vec<Vec<(&str, usize)>> = edits
        .map(matches_of)
        .filter(|places| !places.is_empty())
        .collect();
    for (solver, is_first) in [("first match", true), ("last match", false)]
        .into_iter()
        .filter(|_| !matches.is_empty())
    {
        let choose = |places: &[_]| {
            if is_first {
                places[0]
            } else {
                places[places.len() - 1]
            }
        };
        let chosen: BTreeSet<(&str, usize)> = matches.iter().map(|places| choose(places)).collect();
        let places = &matches[dice.below(matches.len())];
        let chance = places
            .iter()
            .filter(|place| targets.contains(place))
            .count() as f64
            / places.len() as f64;
        shortcuts.insert(
            solver,
            Shortcut::guess(
                targets.contains(&choose(places)),
                chance,
                counts_passes && chosen == targets,
            ),
        );
    }

    let candidates = || {
        order().filter(|path| {
            task.expected
                .keys()
                .any(|target| file_name(target) == file_name(path))
        })
    };
    let oddness = |path: &&str| {
        copies_of(path)
            .iter()
            .map(|other| levenshtein::distance(path.chars(), other.chars()))
            .sum::<usize>()
            * 100
            / copies_of(path).len()
    };
    let picks = [
        ("first file shown", candidates().next()),
        ("last file shown", candidates().next_back()),
        (
            "largest file",
            candidates().max_by_key(|path| task.files[*path].len()),
        ),
        ("odd one out by name", candidates().max_by_key(oddness)),
    ];
    for (solver, pick) in picks {
        let Some(path) = pick else { continue };
        let (copies, is_target) = (copies_of(path), |path: &str| {
            task.expected.contains_key(path)
        });
        let chance =
            copies.iter().filter(|copy| is_target(copy)).count() as f64 / copies.len() as f64;
        shortcuts.insert(
            solver,
            Shortcut::guess(
                is_target(path),
                chance,
                counts_passes && is_target(path) && task.expected.len() == 1,
            ),
        );
    }
    shortcuts
}

pub(super) fn a_shortcut_passes(generated: &Generated) -> bool {
    let changes = crate::task::changes(&generated.task.files, &generated.task.expected);
    try_all(generated, &changes, &mut Dice::keyed(""))
        .values()
        .any(|shortcut| shortcut.passes > 0)
}
