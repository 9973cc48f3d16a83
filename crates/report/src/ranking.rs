//! Ranks the runs that have the same tasks, by the paired test.

use std::collections::BTreeMap;

use repobench_run::Benchmark;
use serde::Serialize;

use crate::record::{Gap, Record};
use crate::results::Results;

#[derive(Clone, Serialize)]
pub struct Place {
    /// It names the tasks, and is the same for all runs of one ranking.
    pub tasks_digest: String,
    pub tasks: usize,
    /// Equal scores share one.
    pub rank: usize,
    /// `None` for the run that the others are set against.
    pub against_best: Option<Gap>,
}

struct Entrant {
    position: usize,
    record: Record,
    score: f64,
}

/// One for each run. A run has none if it is incomplete, of `reach`, or alone with its tasks.
pub fn places(runs: &[Results]) -> Vec<Option<Place>> {
    let mut places = vec![None; runs.len()];
    for (tasks_digest, mut entrants) in fields(runs) {
        entrants.sort_by(|a, b| b.score.total_cmp(&a.score));
        let [best, _, ..] = &entrants[..] else {
            continue;
        };
        for entrant in &entrants {
            let is_best = entrant.position == best.position;
            places[entrant.position] = Some(Place {
                tasks_digest: tasks_digest.clone(),
                tasks: best.record.tasks(),
                rank: 1 + entrants
                    .iter()
                    .filter(|other| other.score > entrant.score)
                    .count(),
                against_best: entrant.record.gap_to(&best.record).filter(|_| !is_best),
            });
        }
    }
    places
}

fn fields(runs: &[Results]) -> BTreeMap<String, Vec<Entrant>> {
    let mut fields: BTreeMap<String, Vec<Entrant>> = BTreeMap::new();
    for (position, results) in runs.iter().enumerate() {
        let has_score = results.is_complete() && !results.outcomes.is_empty();
        if runs.len() > 1 && has_score && results.benchmark() != Benchmark::Reach {
            let record = Record::of(results);
            let name = format!("{}-{}", results.question(), record.digest());
            let score = record.score();
            fields.entry(name).or_default().push(Entrant {
                position,
                record,
                score,
            });
        }
    }
    fields
}
