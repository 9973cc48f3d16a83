//! The runs that can be ranked together, in order.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use repobench_run::Benchmark;
use serde::Serialize;

use super::strength::{Margin, Strength};
use crate::facets::Facets;
use crate::reach::ReachDetail;
use crate::record::{Gap, Record};
use crate::results::Results;

pub struct Field {
    pub question: Benchmark,
    /// The best first.
    pub entrants: Vec<Entrant>,
}

pub struct Entrant {
    /// Its position among the runs that were given.
    pub run: usize,
    /// Equals share one.
    pub rank: usize,
    pub strength: Strength,
    /// Runs of one kind measure the same, even on other tasks.
    kind: Option<String>,
}

#[derive(Clone, Serialize)]
pub struct Place {
    /// It is the same for runs of the same tasks.
    pub tasks_digest: String,
    pub tasks: usize,
    pub rank: usize,
    /// `None` for the run that the others are set against.
    pub against_best: Option<Gap>,
}

/// Every run with a score or a reach is in one. The largest come first.
pub fn fields(runs: &[Results]) -> Vec<Field> {
    let mut entrants = Vec::from_iter((0..).zip(runs).filter_map(Entrant::of));
    entrants.sort_by_key(|entrant| Reverse(entrant.tasks()));
    let mut fields: Vec<Field> = Vec::new();
    for entrant in entrants {
        let question = runs[entrant.run].question();
        match fields
            .iter_mut()
            .find(|field| field.question == question && field.admits(&entrant))
        {
            Some(field) => field.entrants.push(entrant),
            None => fields.push(Field {
                question,
                entrants: vec![entrant],
            }),
        }
    }
    fields.iter_mut().for_each(Field::put_in_order);
    fields.sort_by_key(|field| Reverse(field.entrants.len()));
    fields
}

/// One for each run. A run has none if it has no score, or none to be set against.
pub fn places(runs: &[Results]) -> Vec<Option<Place>> {
    let mut places = vec![None; runs.len()];
    if runs.len() < 2 {
        return places;
    }
    for field in fields(runs).iter().filter(|field| field.entrants.len() > 1) {
        for entrant in &field.entrants {
            places[entrant.run] = entrant.strength.record().map(|record| Place {
                tasks_digest: record.digest(),
                tasks: record.tasks(),
                rank: entrant.rank,
                against_best: field.against_best(entrant).and_then(|margin| margin.gap()),
            });
        }
    }
    places
}

impl Entrant {
    fn of((run, results): (usize, &Results)) -> Option<Self> {
        if !results.has_score() {
            return None;
        }
        let (strength, kind) = match results.benchmark() {
            Benchmark::Reach => {
                let reach = ReachDetail::of(results, true).overall?;
                (Strength::Reach(reach), Some(kind_of_reach(results)))
            }
            _ => (
                Strength::Score(Record::of(results)),
                standard_edition(results),
            ),
        };
        Some(Self {
            run,
            rank: 1,
            strength,
            kind,
        })
    }

    pub fn tasks(&self) -> usize {
        self.strength.record().map_or(0, Record::tasks)
    }

    fn holds_tasks_of(&self, other: &Self) -> bool {
        let records = self.strength.record().zip(other.strength.record());
        records.is_some_and(|(own, other)| own.holds_tasks_of(other))
    }
}

fn kind_of_reach(results: &Results) -> String {
    let tasks = results.tasks.iter().filter_map(Facets::reach);
    format!(
        "{:?}",
        BTreeSet::from_iter(tasks.map(|task| (task.edition, task.family)))
    )
}

fn standard_edition(results: &Results) -> Option<String> {
    let passes = results.passes();
    let edition = passes.first()?.pass.edition;
    passes
        .iter()
        .all(|pass| pass.is_standard)
        .then(|| edition.to_string())
}

impl Field {
    fn admits(&self, newcomer: &Entrant) -> bool {
        self.entrants.iter().any(|entrant| {
            (newcomer.kind.is_some() && entrant.kind == newcomer.kind)
                || entrant.holds_tasks_of(newcomer)
        })
    }

    /// By how many others each is ahead of, and then by its own figure. So a run that has only some
    /// of the tasks gains nothing if they are easy, and one that is ahead of all is first.
    fn put_in_order(&mut self) {
        let has_same_tasks = self.same_tasks().is_some();
        let standing = |entrant: &Entrant| {
            let others = self.entrants.iter().filter(|_| !has_same_tasks);
            let leads =
                others.filter_map(|other| Some(entrant.strength.against(&other.strength)?.lead()));
            let balance: i32 = leads
                .map(|lead| i32::from(lead > 0.0) - i32::from(lead < 0.0))
                .sum();
            (balance, entrant.strength.figure())
        };
        let standings = Vec::from_iter(self.entrants.iter().map(standing));
        for (entrant, own) in self.entrants.iter_mut().zip(&standings) {
            entrant.rank = 1 + standings.iter().filter(|other| *other > own).count();
        }
        self.entrants.sort_by_key(|entrant| entrant.rank);
    }

    pub fn against_best(&self, entrant: &Entrant) -> Option<Margin> {
        let best = self
            .entrants
            .first()
            .filter(|best| best.run != entrant.run)?;
        entrant.strength.against(&best.strength)
    }

    /// How many tasks all have, if they all have the same.
    pub fn same_tasks(&self) -> Option<usize> {
        let first = self.entrants.first()?;
        let is_same =
            |entrant: &Entrant| entrant.tasks() == first.tasks() && first.holds_tasks_of(entrant);
        self.entrants.iter().all(is_same).then(|| first.tasks())
    }
}
