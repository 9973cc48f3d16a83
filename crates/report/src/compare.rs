//! Two runs, paired task by task.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, ensure};
use repobench_common::round;
use repobench_run::Benchmark;
use serde::Serialize;

use super::statistics::{paired_interval, pooled};
use super::views::{View, label, range};
use super::{Facets, Results, Table, counted, figure};

const MOST_FLIPS_SHOWN: usize = 40;

#[derive(Serialize)]
pub struct Comparison {
    pub a: Side,
    pub b: Side,
    /// The tasks that both runs have.
    pub tasks: usize,
    pub unpaired: usize,
    /// The second run's score minus the first's.
    pub difference: f64,
    pub interval: [f64; 2],
    pub within_noise: bool,
    pub flipped: Vec<Flip>,
}

#[derive(Serialize)]
pub struct Side {
    pub model: String,
    pub out: String,
    /// On the paired tasks.
    pub score: f64,
}

/// A task's share of passing repeats in each run.
#[derive(Serialize)]
pub struct Flip {
    pub id: String,
    pub a: f64,
    pub b: f64,
}

pub fn compare(a: &Results, b: &Results) -> Result<Comparison> {
    for results in [a, b] {
        ensure!(
            results.is_complete(),
            "{} is incomplete. {}",
            results.folder.path.display(),
            results.folder.how_to_finish()
        );
    }
    // Completion with and without retrieval asks for the same lines.
    let kind = |results: &Results| {
        if results.benchmark() == Benchmark::Pipeline {
            Benchmark::Complete
        } else {
            results.benchmark()
        }
    };
    ensure!(
        kind(a) == kind(b),
        "a run of `{}` cannot be compared with one of `{}`",
        a.benchmark(),
        b.benchmark()
    );
    // Two runs in one format each are paired across formats, which compares the formats.
    let crosses_formats = [a, b].iter().all(|results| {
        BTreeSet::from_iter(results.tasks.iter().map(|task| task.format)).len() == 1
    });
    let key = |task: &Facets| {
        let id = if crosses_formats {
            task.id_across_formats()
        } else {
            &task.id
        };
        (id.to_owned(), task.edition, task.next_line.clone())
    };
    let in_b: HashMap<_, f64> = b
        .by_task()
        .map(|(task, value, _)| (key(task), value))
        .collect();
    let pairs: Vec<(&Facets, [f64; 2], f64)> = a
        .by_task()
        .filter_map(|(task, value, weight)| Some((task, [value, *in_b.get(&key(task))?], weight)))
        .collect();
    ensure!(
        !pairs.is_empty(),
        "the runs share no task. Give both models the same --seeds or --data"
    );
    let (difference, interval) =
        paired_interval(&pooled(pairs.iter().map(|(task, [a, b], weight)| {
            (task.id_across_formats(), (b - a, *weight))
        })));
    let side = |results: &Results, index: usize| {
        let manifest = &results.folder.manifest;
        let score = pairs
            .iter()
            .map(|(_, values, weight)| values[index] * weight)
            .sum::<f64>()
            / pairs.iter().map(|(.., weight)| weight).sum::<f64>();
        Side {
            model: label(&manifest.model, manifest.is_control()),
            out: results.folder.path.display().to_string(),
            score: round(100.0 * score, 2),
        }
    };
    Ok(Comparison {
        a: side(a, 0),
        b: side(b, 1),
        tasks: pairs.len(),
        unpaired: a.tasks.len() + b.tasks.len() - 2 * pairs.len(),
        difference: round(difference, 2),
        within_noise: interval[0] <= 0.0 && 0.0 <= interval[1],
        interval: interval.map(|end| round(end, 2)),
        flipped: pairs
            .iter()
            .filter(|(_, [a, b], _)| a != b)
            .map(|&(task, [a, b], _)| Flip {
                id: task.id.to_string(),
                a,
                b,
            })
            .collect(),
    })
}

impl Comparison {
    pub fn view(&self) -> View {
        let side = |(name, side): (&str, &Side)| {
            vec![
                name.to_owned(),
                side.model.clone(),
                side.out.clone(),
                figure(side.score, 1),
            ]
        };
        let mark = |share: f64| {
            if share == 1.0 {
                "pass".to_owned()
            } else if share == 0.0 {
                "fail".to_owned()
            } else {
                format!("{:.0}%", 100.0 * share)
            }
        };
        let flips = self
            .flipped
            .iter()
            .take(MOST_FLIPS_SHOWN)
            .map(|flip| vec![flip.id.clone(), mark(flip.a), mark(flip.b)]);
        let mut tables = vec![Table::new(
            "Runs",
            ["", "model", "folder", "score"],
            [("A", &self.a), ("B", &self.b)].map(side),
        )];
        tables.extend(
            (!self.flipped.is_empty())
                .then(|| Table::new("Tasks that flipped", ["task", "A", "B"], flips)),
        );
        let gains = self.flipped.iter().filter(|flip| flip.b > flip.a).count();
        let conclusion = match (self.within_noise, self.difference > 0.0) {
            (true, _) => {
                "The difference is within noise: these runs do not tell the two apart. More seeds or rows would narrow the interval."
            }
            (false, true) => "B is better, by more than chance would explain.",
            (false, false) => "A is better, by more than chance would explain.",
        };
        let mut notes = vec![
            conclusion.to_owned(),
            format!(
                "B does better on {} and worse on {}.",
                counted(gains, "task"),
                self.flipped.len() - gains
            ),
        ];
        notes.extend(
            (self.flipped.len() > MOST_FLIPS_SHOWN).then(|| {
                format!("The table shows the first {MOST_FLIPS_SHOWN}; --json lists all.")
            }),
        );
        notes.extend((self.unpaired > 0).then(|| {
            format!(
                "Left out for being in one run only: {}.",
                counted(self.unpaired, "task")
            )
        }));
        let headline = format!(
            "B minus A: {:+.1} points (95% interval {})",
            self.difference,
            range(Some(self.interval))
        );
        View {
            title: counted(self.tasks, "paired task"),
            headline,
            notes,
            tables,
        }
    }
}
