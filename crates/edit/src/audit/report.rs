//! What an audit found, over one task or many.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::generate::Guess;

/// So many that a fair benchmark fails about one audit in 5,000.
const STANDARD_DEVIATIONS: f64 = 4.0;

#[derive(Default, Serialize)]
pub struct Audit {
    pub tasks: usize,
    #[serde(flatten)]
    pub total: Counts,
    /// By kind of probe.
    pub must_pass: BTreeMap<&'static str, Counts>,
    /// By kind of probe.
    pub must_fail: BTreeMap<&'static str, Counts>,
    /// By solver.
    pub shortcuts: BTreeMap<&'static str, ShortcutTally>,
    /// Each names its task.
    pub faults: Vec<String>,
}

impl Audit {
    pub fn merge(mut self, other: Self) -> Self {
        self.tasks += other.tasks;
        self.total.add(other.total);
        for (kind, counts) in other.must_pass {
            self.must_pass.entry(kind).or_default().add(counts);
        }
        for (kind, counts) in other.must_fail {
            self.must_fail.entry(kind).or_default().add(counts);
        }
        for (solver, tally) in other.shortcuts {
            self.shortcuts.entry(solver).or_default().add(tally);
        }
        self.faults.extend(other.faults);
        self
    }

    /// Adds the faults that only show over many tasks.
    pub fn conclude(mut self) -> Self {
        for (solver, tally) in &self.shortcuts {
            if tally.beats_chance() {
                self.faults.push(format!(
                    "The shortcut \"{solver}\" finds targets more often than chance."
                ));
            }
        }
        self
    }
}

#[derive(Default, Serialize, Clone, Copy)]
pub struct Counts {
    pub replies: usize,
    pub false_passes: usize,
    pub false_failures: usize,
    pub wrong_reasons: usize,
}

impl Counts {
    pub(super) fn add(&mut self, other: Self) {
        self.replies += other.replies;
        self.false_passes += other.false_passes;
        self.false_failures += other.false_failures;
        self.wrong_reasons += other.wrong_reasons;
    }

    pub(super) fn has_faults(self) -> bool {
        self.false_passes + self.false_failures + self.wrong_reasons > 0
    }
}

/// How a solver that ignores the instruction did.
#[derive(Default, Serialize, Clone, Copy)]
pub struct ShortcutTally {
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

impl ShortcutTally {
    pub(super) fn of(guess: &Guess) -> Self {
        Self {
            guesses: 1,
            hits: guess.is_hit.into(),
            by_chance: guess.chance,
            variance: guess.chance * (1.0 - guess.chance),
            passes: guess.passes.into(),
        }
    }

    fn add(&mut self, other: Self) {
        self.guesses += other.guesses;
        self.hits += other.hits;
        self.by_chance += other.by_chance;
        self.variance += other.variance;
        self.passes += other.passes;
    }

    fn beats_chance(&self) -> bool {
        self.hits as f64 > self.by_chance + STANDARD_DEVIATIONS * self.variance.sqrt() + 1.0
    }
}
