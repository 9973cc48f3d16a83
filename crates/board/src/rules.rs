//! Which of an entry's runs count, and what they come to. The server and `leaderboard` share it.

use std::collections::HashSet;

use repobench_common::round;
use repobench_report::naming::{entry_name, own_additions};
use repobench_report::statistics::{mean, mean_interval};
use repobench_report::{Reach, ReachDetail, Results, Trial, figure, range};
use repobench_run::Benchmark;

use crate::formula::{Treatment, Working};
use crate::names::Board;

pub const REPEAT: &str = "not counted: an earlier run has the same seed or data set";

/// Runs are one entry only if they measure the same. For reach, that takes one output limit.
pub fn entry_of(results: &Results) -> String {
    let name = entry_name(&results.folder.manifest) + &own_additions(&results.folder.manifest);
    match (results.benchmark(), ReachDetail::output_limit(results)) {
        (Benchmark::Reach, Some(limit)) => format!("{name} (output limit {limit})"),
        _ => name,
    }
}

pub struct Arrival<'a> {
    /// Empty for a data set.
    pub seed: &'a str,
    pub sender: &'a str,
    pub is_hidden: bool,
}

/// For an entry's runs in the order in which they came. Only the first of a seed counts, for the
/// formula would reward a later run that is better, and one so bad that it is dropped.
///
/// A hidden run keeps its seed. A data set has no other to turn to, so there it only bars its sender.
pub fn which_count<'a>(arrivals: impl Iterator<Item = Arrival<'a>>) -> Vec<bool> {
    let mut taken = HashSet::new();
    let mut barred = HashSet::new();
    let counts = |arrival: Arrival<'a>| {
        if arrival.seed.is_empty() && (arrival.is_hidden || barred.contains(arrival.sender)) {
            barred.insert(arrival.sender);
            return false;
        }
        taken.insert(arrival.seed) && !arrival.is_hidden
    };
    arrivals.map(counts).collect()
}

/// What an entry's runs come to.
pub struct Standing {
    pub score: f64,
    /// Of all runs that count, those that the formula drops too.
    pub mean: f64,
    pub interval: Option<[f64; 2]>,
    pub basis: Basis,
}

pub enum Basis {
    Formula(Working),
    /// All entries have the same tasks, so no run is dropped.
    Mean,
    /// One fit to the tasks of all ladders.
    Fit(Reach),
}

impl Standing {
    /// `trials` are those of all runs, on a board of `reach`.
    pub fn of(board: &Board, scores: &[f64], trials: &[Trial]) -> Option<Self> {
        if board.benchmark() == Benchmark::Reach {
            return Trial::fit(trials.iter().copied()).map(Self::of_reach);
        }
        let working = Working::of(scores)?;
        let (score, basis) = match board {
            Board::Seeded { .. } => (working.score(), Basis::Formula(working)),
            Board::Rows { .. } | Board::Sealed { .. } => (mean(scores), Basis::Mean),
        };
        Some(Self {
            score: round(score, 2),
            mean: round(mean(scores), 2),
            interval: mean_interval(scores).map(|ends| ends.map(|end| round(end, 2))),
            basis,
        })
    }

    fn of_reach(reach: Reach) -> Self {
        let [low, high] = reach.interval();
        Self {
            score: reach.figure(),
            mean: reach.figure(),
            interval: low.zip(high).map(Into::into),
            basis: Basis::Fit(reach),
        }
    }

    pub fn reach(&self) -> Option<&Reach> {
        match &self.basis {
            Basis::Fit(reach) => Some(reach),
            Basis::Formula(_) | Basis::Mean => None,
        }
    }

    pub fn score_text(&self) -> String {
        self.reach()
            .map_or_else(|| figure(self.score, 1), Reach::to_string)
    }

    pub fn interval_text(&self) -> String {
        self.reach()
            .map_or_else(|| range(self.interval), Reach::interval_text)
    }

    /// Of a run that counts.
    pub fn treatment(&self, score: f64) -> Treatment {
        match &self.basis {
            Basis::Formula(working) => working.treatment(score),
            Basis::Mean | Basis::Fit(_) => Treatment::Kept,
        }
    }

    pub fn describe(&self, treatment: Treatment, score: f64) -> String {
        match &self.basis {
            _ if treatment == Treatment::Repeat => REPEAT.to_owned(),
            Basis::Formula(working) => working.describe(score),
            Basis::Mean | Basis::Fit(_) => "kept".to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counted(runs: &[(&str, &str, bool)]) -> Vec<bool> {
        which_count(runs.iter().map(|&(seed, sender, is_hidden)| Arrival {
            seed,
            sender,
            is_hidden,
        }))
    }

    #[test]
    fn a_hidden_run_keeps_its_seed_and_frees_a_data_set_for_others_only() {
        assert_eq!(
            counted(&[("1", "a", true), ("1", "b", false), ("2", "a", false)]),
            [false, false, true]
        );
        assert_eq!(
            counted(&[
                ("", "a", true),
                ("", "a", false),
                ("", "b", false),
                ("", "c", false)
            ]),
            [false, false, true, false]
        );
    }
}
