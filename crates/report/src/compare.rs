//! Two runs, paired task by task.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail, ensure};
use repobench_common::round;
use repobench_run::Benchmark;
use serde::Serialize;

use crate::conditions::{self, Difference};
use crate::facets::Facets;
use crate::reach::ReachComparison;
use crate::results::Results;
use crate::rows::{Contrast, contrasts};
use crate::statistics::{Weighted, paired_interval, pooled, weighted_mean};
use crate::table::Table;
use crate::variant::Variant;
use crate::view::View;
use crate::wording::{counted, figure, label, range};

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
    /// For rows: every metric, over all of them and over each subset.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub subsets: Vec<Contrast>,
    pub flipped: Vec<Flip>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub differing_settings: Vec<Difference>,
}

#[derive(Serialize)]
pub struct Side {
    pub model: String,
    name: String,
    #[serde(flatten)]
    pub variant: Variant,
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

struct Pair<'a> {
    task: &'a Facets,
    a: Weighted,
    b: Weighted,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Compared {
    Scores(Box<Comparison>),
    Reaches(Box<ReachComparison>),
}

impl Compared {
    pub fn view(&self) -> View {
        match self {
            Self::Scores(comparison) => comparison.view(),
            Self::Reaches(comparison) => comparison.view(),
        }
    }
}

pub fn compare(a: &Results, b: &Results) -> Result<Compared> {
    check_comparable(a, b)?;
    Ok(match a.benchmark() {
        Benchmark::Reach => Compared::Reaches(ReachComparison::of(a, b)?.into()),
        _ => Compared::Scores(compare_scores(a, b)?.into()),
    })
}

fn compare_scores(a: &Results, b: &Results) -> Result<Comparison> {
    let pairs = pairs(a, b);
    ensure!(
        !pairs.is_empty(),
        "the runs share no task. Give both models the same --seeds or --data, and with --from the \
         same commit"
    );
    let differences = pairs
        .iter()
        .map(|pair| (pair.task.cluster(), pair.difference()));
    let differences = pooled(differences);
    let [low, high] = paired_interval(&differences);
    Ok(Comparison {
        a: Side::of(a, pairs.iter().map(|pair| pair.a)),
        b: Side::of(b, pairs.iter().map(|pair| pair.b)),
        tasks: pairs.len(),
        unpaired: a.tasks.len() + b.tasks.len() - 2 * pairs.len(),
        difference: round(100.0 * weighted_mean(&differences), 2),
        interval: [round(low, 2), round(high, 2)],
        within_noise: (low..=high).contains(&0.0),
        subsets: contrasts(a, b),
        flipped: pairs.iter().filter_map(Pair::flip).collect(),
        differing_settings: conditions::differences(a, b),
    })
}

fn check_comparable(a: &Results, b: &Results) -> Result<()> {
    for results in [a, b] {
        if let Some(lack) = results.lack_of_score() {
            bail!("{} {lack}", results.folder.path.display());
        }
    }
    ensure!(
        a.question() == b.question(),
        "a run of `{}` cannot be compared with one of `{}`",
        a.benchmark(),
        b.benchmark()
    );
    Ok(())
}

fn has_one_format(results: &Results) -> bool {
    BTreeSet::from_iter(results.tasks.iter().map(Facets::format)).len() == 1
}

/// Two runs in one format each are paired across formats, which compares the formats.
fn pairs<'a>(a: &'a Results, b: &Results) -> Vec<Pair<'a>> {
    let crosses_formats = has_one_format(a) && has_one_format(b);
    let key = |task: &Facets| (task.identity(), task.format().filter(|_| !crosses_formats));
    let in_b: BTreeMap<_, Weighted> = b.by_task().map(|(task, mean)| (key(task), mean)).collect();
    let mut pairs = Vec::new();
    for (task, a) in a.by_task() {
        if let Some(&b) = in_b.get(&key(task)) {
            pairs.push(Pair { task, a, b });
        }
    }
    pairs
}

impl Pair<'_> {
    fn difference(&self) -> Weighted {
        Weighted {
            value: self.b.value - self.a.value,
            weight: self.a.weight,
        }
    }

    fn flip(&self) -> Option<Flip> {
        (self.a.value != self.b.value).then(|| Flip {
            id: self.task.id().to_owned(),
            a: self.a.value,
            b: self.b.value,
        })
    }
}

impl Side {
    fn of(results: &Results, values: impl Iterator<Item = Weighted>) -> Self {
        let manifest = &results.folder.manifest;
        Self {
            model: label(&manifest.model, manifest.is_control()),
            name: results.name.clone(),
            variant: Variant::of(results),
            out: results.folder.path.display().to_string(),
            score: round(100.0 * weighted_mean(&Vec::from_iter(values)), 2),
        }
    }

    fn row(&self, name: &str) -> Vec<String> {
        vec![
            name.to_owned(),
            self.name.clone(),
            self.out.clone(),
            figure(self.score, 1),
        ]
    }
}

impl Comparison {
    pub fn view(&self) -> View {
        let interval = range(Some(self.interval));
        View {
            title: counted(self.tasks, "paired task"),
            headline: format!(
                "B minus A: {:+.1} points (95% interval {interval})",
                self.difference
            ),
            notes: self.notes(),
            tables: self.tables(),
        }
    }

    fn conclusion(&self) -> &'static str {
        if self.within_noise {
            "The difference is within noise: these runs do not tell the two apart. \
             More seeds or rows would narrow the interval."
        } else if self.difference > 0.0 {
            "B is better, by more than chance would explain."
        } else {
            "A is better, by more than chance would explain."
        }
    }

    fn notes(&self) -> Vec<String> {
        let gains = self.flipped.iter().filter(|flip| flip.b > flip.a).count();
        let losses = self.flipped.len() - gains;
        let mut notes = vec![
            self.conclusion().to_owned(),
            format!(
                "B does better on {} and worse on {losses}.",
                counted(gains, "task")
            ),
        ];
        notes.extend(self.differing_settings.iter().map(Difference::note));
        if self.flipped.len() > MOST_FLIPS_SHOWN {
            notes.push(format!(
                "The table shows the first {MOST_FLIPS_SHOWN}; --json lists all."
            ));
        }
        if self.unpaired > 0 {
            let tasks = counted(self.unpaired, "task");
            notes.push(format!("Left out for being in one run only: {tasks}."));
        }
        notes
    }

    fn tables(&self) -> Vec<Table> {
        let sides = [self.a.row("A"), self.b.row("B")];
        let mut tables = vec![Table::new("Runs", ["", "model", "folder", "score"], sides)];
        if !self.subsets.is_empty() {
            tables.push(Contrast::table(&self.subsets));
        }
        if !self.flipped.is_empty() {
            let shown = self.flipped.iter().take(MOST_FLIPS_SHOWN);
            let rows = shown.map(|flip| vec![flip.id.clone(), mark(flip.a), mark(flip.b)]);
            tables.push(Table::new("Tasks that flipped", ["task", "A", "B"], rows));
        }
        tables
    }
}

fn mark(share: f64) -> String {
    match share {
        1.0 => "pass".to_owned(),
        0.0 => "fail".to_owned(),
        _ => format!("{:.0}%", 100.0 * share),
    }
}
