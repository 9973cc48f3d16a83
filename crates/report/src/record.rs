//! How someone did on each task, over any number of runs, and what that cost.

use std::collections::BTreeMap;

use repobench_common::round;
use repobench_run::Fingerprint;
use serde::Serialize;

use crate::facets::Facets;
use crate::outcome::Outcome;
use crate::results::Results;
use crate::statistics::{Weighted, paired_interval, share_interval, weighted_mean};
use crate::wording::range;

/// How much of the tasks' fingerprint names them.
const DIGITS_IN_NAME: usize = 8;

#[derive(Clone)]
pub struct Record {
    /// By the task's identity, which is the same in every format and mode.
    tasks: BTreeMap<String, Tries>,
    /// `None` if any of it is unknown.
    cost: Option<f64>,
    passes: usize,
}

#[derive(Clone, Copy, Default)]
struct Tries {
    count: usize,
    earned: f64,
    weight: f64,
}

/// A score minus the best one's, on the tasks that both have.
#[derive(Clone, Copy, Serialize)]
pub struct Gap {
    pub difference: f64,
    pub interval: [f64; 2],
    pub within_noise: bool,
    pub tasks: usize,
}

impl Default for Record {
    fn default() -> Self {
        Self {
            tasks: BTreeMap::new(),
            cost: Some(0.0),
            passes: 0,
        }
    }
}

impl Record {
    pub fn of(results: &Results) -> Self {
        let mut whole = Self::by(results, |_, _| Some(()));
        whole.remove(&()).unwrap_or_default()
    }

    /// The parts of a run, by a key of each task and repeat. They share what faults wasted.
    pub fn by<K: Ord>(
        results: &Results,
        key: impl Fn(&Facets, u32) -> Option<K>,
    ) -> BTreeMap<K, Self> {
        let of_answers = cost_of(&results.outcomes);
        let groups = results.grouped(|task, outcome| key(task, outcome.repeat));
        let record = |(key, outcomes): (K, Vec<&Outcome>)| {
            let share = match of_answers {
                0.0 => outcomes.len() as f64 / results.outcomes.len() as f64,
                _ => cost_of(outcomes.iter().copied()) / of_answers,
            };
            (key, Self::of_part(results, &outcomes, share))
        };
        groups.into_iter().map(record).collect()
    }

    fn of_part(results: &Results, outcomes: &[&Outcome], share_of_cost: f64) -> Self {
        let mut record = Self {
            cost: results.cost.map(|cost| cost * share_of_cost),
            ..Self::default()
        };
        for outcome in outcomes {
            let tries = Tries {
                count: 1,
                earned: outcome.value(),
                weight: outcome.weight(),
            };
            record.add_tries(results.tasks[outcome.task].identity(), tries);
            record.passes += usize::from(outcome.passed);
        }
        record
    }

    pub fn add(&mut self, other: &Self) {
        for (task, tries) in &other.tasks {
            self.add_tries(task.clone(), *tries);
        }
        self.cost = self.cost.zip(other.cost).map(|(own, other)| own + other);
        self.passes += other.passes;
    }

    fn add_tries(&mut self, task: String, more: Tries) {
        let tries = self.tasks.entry(task).or_default();
        tries.count += more.count;
        tries.earned += more.earned;
        tries.weight = more.weight;
    }

    pub fn tasks(&self) -> usize {
        self.tasks.len()
    }

    /// The same for all records of exactly these tasks.
    pub fn digest(&self) -> String {
        let mut fingerprint = Fingerprint::default();
        for task in self.tasks.keys() {
            fingerprint.add(task, "");
        }
        fingerprint.hex()[..DIGITS_IN_NAME].to_owned()
    }

    fn means(&self) -> Vec<Weighted> {
        self.tasks.values().map(Tries::mean).collect()
    }

    pub fn score(&self) -> f64 {
        round(100.0 * weighted_mean(&self.means()), 2)
    }

    pub fn interval(&self) -> [f64; 2] {
        share_interval(&self.means()).map(|end| round(end, 2))
    }

    pub fn cost_per_pass(&self) -> Option<f64> {
        Some(self.cost.filter(|_| self.passes > 0)? / self.passes as f64)
    }

    /// `None` if they share no task.
    pub fn gap_to(&self, best: &Self) -> Option<Gap> {
        let differences = self.tasks.iter().filter_map(|(task, tries)| {
            let value = tries.mean().value - best.tasks.get(task)?.mean().value;
            Some(Weighted {
                value,
                ..tries.mean()
            })
        });
        let differences: Vec<Weighted> = differences.collect();
        (!differences.is_empty()).then(|| Gap::of(&differences))
    }
}

fn cost_of<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> f64 {
    outcomes
        .into_iter()
        .filter_map(|outcome| outcome.usage.cost)
        .sum()
}

impl Tries {
    fn mean(&self) -> Weighted {
        Weighted {
            value: self.earned / self.count as f64,
            weight: self.weight,
        }
    }
}

impl Gap {
    pub const HEADER: [&str; 2] = ["against the best (95% interval)", "gap"];

    fn of(differences: &[Weighted]) -> Self {
        let [low, high] = paired_interval(differences);
        Self {
            difference: round(100.0 * weighted_mean(differences), 2),
            interval: [round(low, 2), round(high, 2)],
            within_noise: (low..=high).contains(&0.0),
            tasks: differences.len(),
        }
    }

    pub fn cells(gap: Option<Self>) -> [String; 2] {
        let Some(gap) = gap else {
            return ["-", "-"].map(str::to_owned);
        };
        let verdict = if gap.within_noise {
            "within noise"
        } else {
            "real"
        };
        let figures = format!("{:+.1} ({})", gap.difference, range(Some(gap.interval)));
        [figures, verdict.to_owned()]
    }
}
