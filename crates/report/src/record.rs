//! How someone did on each task, over any number of runs, and what that cost.

use std::collections::BTreeMap;

use repobench_common::round;
use repobench_run::Fingerprint;
use serde::Serialize;

use crate::facets::Facets;
use crate::outcome::Outcome;
use crate::results::Results;
use crate::statistics::{
    Weighted, paired_interval, pooled, share_interval, unpaired_interval, weighted_mean,
};

/// How much of the tasks' fingerprint names them.
const DIGITS_IN_NAME: usize = 8;

#[derive(Clone)]
pub struct Record {
    /// By the task's identity, which is the same in every format and mode.
    tasks: BTreeMap<String, Tries>,
    /// For the identity of a row, its file.
    clusters: BTreeMap<String, String>,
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

/// One score minus another.
#[derive(Clone, Copy, Serialize)]
pub struct Gap {
    pub difference: f64,
    pub interval: [f64; 2],
    pub within_noise: bool,
    /// Those that are paired; 0 if the two are mostly of other tasks.
    pub tasks: usize,
    /// Of the paired tasks, on how many the first does better, and the second.
    #[serde(skip)]
    pub flips: [usize; 2],
}

impl Default for Record {
    fn default() -> Self {
        Self {
            tasks: BTreeMap::new(),
            clusters: BTreeMap::new(),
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
            let tries = Tries::once(outcome.share);
            let task = &results.tasks[outcome.task];
            record.add_tries(task.identity(), tries);
            if task.origin().is_some() {
                record.clusters.insert(task.identity(), task.cluster());
            }
            record.passes += usize::from(outcome.passed);
        }
        record
    }

    /// Of single answers, each with its task's name. Their cost is unknown.
    pub fn of_answers(answers: impl Iterator<Item = (String, Weighted)>) -> Self {
        let mut record = Self {
            cost: None,
            ..Self::default()
        };
        for (task, share) in answers {
            record.add_tries(task, Tries::once(share));
        }
        record
    }

    pub fn add(&mut self, other: &Self) {
        for (task, tries) in &other.tasks {
            self.add_tries(task.clone(), *tries);
        }
        self.clusters.extend(other.clusters.clone());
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

    pub fn holds_tasks_of(&self, other: &Self) -> bool {
        other.tasks.keys().all(|task| self.tasks.contains_key(task))
    }

    /// Task by task, if they share half of the smaller one's tasks or more.
    pub fn gap_to(&self, other: &Self) -> Gap {
        let differences = self.tasks.iter().filter_map(|(task, tries)| {
            let value = tries.mean().value - other.tasks.get(task)?.mean().value;
            let cluster = self.clusters.get(task).unwrap_or(task);
            Some((
                cluster,
                Weighted {
                    value,
                    ..tries.mean()
                },
            ))
        });
        let differences: Vec<(&String, Weighted)> = differences.collect();
        if 2 * differences.len() >= self.tasks().min(other.tasks()).max(1) {
            Gap::paired(&differences)
        } else {
            Gap::unpaired(&self.means(), &other.means())
        }
    }
}

fn cost_of<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> f64 {
    outcomes
        .into_iter()
        .filter_map(|outcome| outcome.usage.cost)
        .sum()
}

impl Tries {
    fn once(share: Weighted) -> Self {
        Self {
            count: 1,
            earned: share.value,
            weight: share.weight,
        }
    }

    fn mean(&self) -> Weighted {
        Weighted {
            value: self.earned / self.count as f64,
            weight: self.weight,
        }
    }
}

impl Gap {
    fn new(share: f64, [low, high]: [f64; 2]) -> Self {
        Self {
            difference: round(100.0 * share, 2),
            interval: [round(low, 2), round(high, 2)],
            within_noise: (low..=high).contains(&0.0),
            tasks: 0,
            flips: [0, 0],
        }
    }

    /// Each difference comes with its cluster.
    fn paired(differences: &[(&String, Weighted)]) -> Self {
        let clusters = pooled(differences.iter().copied());
        let count = |sign: f64| {
            differences
                .iter()
                .filter(|(_, one)| one.value * sign > 0.0)
                .count()
        };
        Self {
            tasks: differences.len(),
            flips: [count(1.0), count(-1.0)],
            ..Self::new(weighted_mean(&clusters), paired_interval(&clusters))
        }
    }

    fn unpaired(first: &[Weighted], second: &[Weighted]) -> Self {
        Self::new(
            weighted_mean(first) - weighted_mean(second),
            unpaired_interval(first, second),
        )
    }
}
