//! Two runs of the same rows, compared in each metric and subset.

use std::collections::{BTreeMap, HashMap};

use repobench_common::round;
use repobench_run::Benchmark;
use serde::Serialize;

use super::measure::{Facet, Metric, key_of, named};
use crate::facets::Facets;
use crate::outcome::Outcome;
use crate::results::Results;
use crate::statistics::{Weighted, graded_interval, mean, paired_interval, pooled, weighted_mean};
use crate::table::Table;
use crate::wording::{figure, range};

const NOTE: &str = "Rows of one file count as one piece of evidence. Each interval stands alone, so \
    of twenty that show no real difference, about one still misses 0.";

#[derive(Serialize)]
pub struct Contrast {
    /// Empty for all rows.
    subset: BTreeMap<Facet, String>,
    metric: Metric,
    rows: usize,
    files: usize,
    a: f64,
    b: f64,
    difference: f64,
    interval: [f64; 2],
    within_noise: bool,
}

/// A row, with its answers in each run.
struct Pair<'a> {
    task: &'a Facets,
    sides: [Vec<&'a Outcome>; 2],
}

pub fn contrasts(a: &Results, b: &Results) -> Vec<Contrast> {
    let groupings: &[&[Facet]] = match a.benchmark() {
        Benchmark::Retrieve => &[
            &[],
            &[Facet::Setting, Facet::Difficulty],
            &[Facet::Language],
        ],
        Benchmark::Complete | Benchmark::Pipeline => {
            &[&[], &[Facet::Setting], &[Facet::Level], &[Facet::Language]]
        }
        Benchmark::Edit | Benchmark::Reach => return Vec::new(),
    };
    let pairs = pairs(a, b);
    let mut contrasts = Vec::new();
    for facets in groupings {
        let mut subsets: BTreeMap<_, Vec<&Pair>> = BTreeMap::new();
        for pair in &pairs {
            subsets
                .entry(key_of(facets, pair.task))
                .or_default()
                .push(pair);
        }
        // One subset would only repeat the whole.
        for (key, pairs) in subsets
            .iter()
            .filter(|_| facets.is_empty() || subsets.len() > 1)
        {
            let of = |&metric: &Metric| Contrast::of(named(facets, key), metric, pairs);
            contrasts.extend(Metric::all_of(a.benchmark()).iter().map(of));
        }
    }
    contrasts
}

fn pairs<'a>(a: &'a Results, b: &'a Results) -> Vec<Pair<'a>> {
    let mut in_b: HashMap<_, _> = b
        .grouped(|task, _| Some(task.identity()))
        .into_iter()
        .collect();
    let pair = |(place, outcomes): (usize, _)| {
        let task = &a.tasks[place];
        Some(Pair {
            task,
            sides: [outcomes, in_b.remove(&task.identity())?],
        })
    };
    a.grouped(|_, outcome| Some(outcome.task))
        .into_iter()
        .filter_map(pair)
        .collect()
}

impl Contrast {
    fn of(subset: BTreeMap<Facet, String>, metric: Metric, pairs: &[&Pair]) -> Self {
        let shares =
            |side: usize| Vec::from_iter(pairs.iter().map(|pair| metric.share(&pair.sides[side])));
        let (a, b) = (shares(0), shares(1));
        let difference = |(row, pair): (usize, &&Pair)| {
            (
                pair.task.cluster(),
                Weighted {
                    value: b[row] - a[row],
                    weight: 1.0,
                },
            )
        };
        let by_file = pooled(pairs.iter().enumerate().map(difference));
        let [low, high] = match metric {
            Metric::Es => graded_interval(&by_file),
            _ => paired_interval(&by_file),
        };
        Self {
            subset,
            metric,
            rows: pairs.len(),
            files: by_file.len(),
            a: round(100.0 * mean(&a), 2),
            b: round(100.0 * mean(&b), 2),
            difference: round(100.0 * weighted_mean(&by_file), 2),
            interval: [round(low, 2), round(high, 2)],
            within_noise: (low..=high).contains(&0.0),
        }
    }

    pub fn table(all: &[Self]) -> Table {
        let header = [
            "subset",
            "metric",
            "rows",
            "files",
            "A",
            "B",
            "B minus A",
            "95% interval",
            "better",
        ];
        Table {
            notes: vec![NOTE.to_owned()],
            ..Table::new("By metric and subset", header, all.iter().map(Self::cells))
        }
    }

    fn cells(&self) -> Vec<String> {
        let subset = Vec::from_iter(self.subset.values().map(String::as_str)).join(", ");
        let better = match self.difference > 0.0 {
            _ if self.within_noise => "noise",
            true => "B",
            false => "A",
        };
        vec![
            if subset.is_empty() {
                "all".to_owned()
            } else {
                subset
            },
            self.metric.to_string(),
            self.rows.to_string(),
            self.files.to_string(),
            figure(self.a, 1),
            figure(self.b, 1),
            format!("{:+.1}", self.difference),
            range(Some(self.interval)),
            better.to_owned(),
        ]
    }
}
