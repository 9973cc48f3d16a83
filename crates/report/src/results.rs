//! A run read for reporting: the few facts of each task and of its latest answers, without prompts or replies.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use repobench_common::Reason;
use repobench_completion::Rules;
use repobench_edit::Selection;
use repobench_model::Usage;
use repobench_patch::{Format, Rung};
use repobench_run::{Benchmark, Entry, RunFolder};
use repobench_syntax::Language;
use serde::Deserialize;

/// The fields of any benchmark's task that reports group by.
#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Facets {
    pub id: Box<str>,
    pub language: Option<Language>,
    pub edition: u32,
    pub seed: u64,
    pub family: Box<str>,
    pub difficulty: Box<str>,
    pub format: Option<Format>,
    pub scale: u32,
    pub source: Option<Box<str>>,
    pub setting: Box<str>,
    pub level: Box<str>,
    pub rules: Rules,
    pub next_line: Box<str>,
    #[serde(skip)]
    pub prompt_bytes: usize,
}

impl Facets {
    /// The id that the task has in every format.
    pub fn id_across_formats(&self) -> &str {
        self.format
            .and_then(|format| self.id.strip_suffix(&format!("-{format}")))
            .unwrap_or(&self.id)
    }
}

/// The fields of any benchmark's verdict.
#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Outcome {
    #[serde(skip)]
    pub task: usize,
    #[serde(skip)]
    pub repeat: u32,
    pub passed: bool,
    pub reason: Option<Reason>,
    pub max_points: Option<u32>,
    #[serde(rename = "match")]
    pub rung: Option<Rung>,
    pub prediction: Box<str>,
    pub es: Option<f32>,
    pub hits: Option<[f32; 3]>,
    #[serde(skip)]
    pub usage: Usage,
    #[serde(skip)]
    pub latency_ms: Option<u32>,
    #[serde(skip)]
    pub output_limit: Option<u32>,
}

impl Outcome {
    /// From 0 to 1: a pass, an exact match, or the gold ranked first.
    pub fn value(&self) -> f64 {
        self.hits
            .map_or(f64::from(self.passed), |hits| hits[0].into())
    }

    pub fn weight(&self) -> f64 {
        self.max_points.unwrap_or(1).into()
    }
}

pub struct Results {
    pub folder: RunFolder,
    pub tasks: Vec<Facets>,
    /// By task, then repeat.
    pub outcomes: Vec<Outcome>,
    /// For each task and repeat without an answer that has had one: the provider's last fault.
    pub faults: BTreeMap<(usize, u32), String>,
    /// Of every answer that was paid for, replaced ones too; `None` if any has no known cost.
    pub cost: Option<f64>,
}

/// One seed asked once in one format: what a leaderboard calls a run.
pub struct Unit<'a> {
    pub seed: u64,
    pub repeat: u32,
    pub format: Format,
    pub edition: u32,
    pub outcomes: Vec<&'a Outcome>,
    pub is_standard: bool,
}

pub fn score<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> f64 {
    let (earned, total) = outcomes
        .into_iter()
        .fold((0.0, 0.0), |(earned, total), outcome| {
            (
                earned + outcome.value() * outcome.weight(),
                total + outcome.weight(),
            )
        });
    100.0 * earned / f64::max(total, 1.0)
}

impl Results {
    pub fn load(path: &Path) -> Result<Self> {
        let folder = RunFolder::open(path)?;
        let expected = folder
            .manifest
            .prepared
            .as_ref()
            .map_or(0, |prepared| prepared.tasks);
        let mut tasks = Vec::new();
        for line in folder.task_lines()? {
            let line = line?;
            let prompt_end = memchr::memmem::find(line.text.as_bytes(), b"\"files\":{")
                .unwrap_or(line.text.len());
            tasks.push(Facets {
                prompt_bytes: prompt_end,
                ..line.parse()?
            });
        }
        ensure!(
            tasks.len() == expected,
            "{} should hold {expected} tasks but has {}",
            path.display(),
            tasks.len()
        );
        let positions: HashMap<&str, usize> = tasks
            .iter()
            .enumerate()
            .map(|(position, task)| (&*task.id, position))
            .collect();
        let (mut outcomes, mut faults, mut cost) = (Vec::new(), BTreeMap::new(), Some(0.0));
        for entry in folder.entries()?.filter(|_| expected > 0) {
            let Entry {
                id,
                repeat,
                answer,
                verdict,
                error,
                regraded,
            } = entry?;
            let task = positions
                .get(id.as_str())
                .copied()
                .filter(|_| repeat < folder.manifest.repeats);
            let task = task.with_context(|| {
                format!(
                    "the log of {} answers {id}, which is not one of its tasks",
                    path.display()
                )
            })?;
            let Some(verdict) = verdict else {
                faults.insert((task, repeat), error.unwrap_or_default());
                continue;
            };
            let outcome = Outcome::deserialize(verdict)
                .with_context(|| format!("the verdict of {id} in {} is damaged", path.display()))?;
            if !regraded && outcome.reason != Some(Reason::ContextOverflow) {
                cost = cost.zip(answer.usage.cost).map(|(sum, cost)| sum + cost);
            }
            outcomes.push(Outcome {
                task,
                repeat,
                usage: answer.usage,
                latency_ms: answer.latency_ms.map(|millis| millis as u32),
                output_limit: answer.output_limit,
                ..outcome
            });
        }
        // Reversed, so that of several answers the latest is kept.
        outcomes.reverse();
        outcomes.sort_by_key(|outcome| (outcome.task, outcome.repeat));
        outcomes.dedup_by_key(|outcome| (outcome.task, outcome.repeat));
        outcomes
            .iter()
            .for_each(|outcome| drop(faults.remove(&(outcome.task, outcome.repeat))));
        Ok(Self {
            folder,
            cost: cost.filter(|_| !outcomes.is_empty()),
            tasks,
            outcomes,
            faults,
        })
    }

    pub fn benchmark(&self) -> Benchmark {
        self.folder.manifest.plan.benchmark()
    }

    /// The answers that the run consists of.
    pub fn expected(&self) -> usize {
        self.tasks.len() * self.folder.manifest.repeats as usize
    }

    pub fn is_complete(&self) -> bool {
        self.folder.manifest.prepared.is_some() && self.outcomes.len() == self.expected()
    }

    pub fn grouped<K: Ord>(
        &self,
        key: impl Fn(&Facets, &Outcome) -> K,
    ) -> BTreeMap<K, Vec<&Outcome>> {
        let mut groups: BTreeMap<K, Vec<&Outcome>> = BTreeMap::new();
        self.outcomes.iter().for_each(|outcome| {
            groups
                .entry(key(&self.tasks[outcome.task], outcome))
                .or_default()
                .push(outcome)
        });
        groups
    }

    /// Each task's mean value over its repeats, with its weight.
    pub fn by_task(&self) -> impl Iterator<Item = (&Facets, f64, f64)> {
        let repeats = self.outcomes.chunk_by(|a, b| a.task == b.task);
        repeats.map(|repeats| {
            (
                &self.tasks[repeats[0].task],
                score(repeats) / 100.0,
                repeats[0].weight(),
            )
        })
    }

    pub fn units<'a>(&'a self) -> Vec<Unit<'a>> {
        let groups = self.grouped(|task, outcome| {
            (
                task.seed,
                outcome.repeat,
                task.format.unwrap_or_default(),
                task.edition,
            )
        });
        let unit = |((seed, repeat, format, edition), outcomes): (_, Vec<&'a Outcome>)| {
            let mut standard: Vec<String> = Selection::standard(format)
                .slots(seed)
                .iter()
                .map(|slot| slot.id())
                .collect();
            let mut own: Vec<&str> = outcomes
                .iter()
                .map(|outcome| &self.tasks[outcome.task])
                .filter(|task| task.source.is_none())
                .map(|task| &*task.id)
                .collect();
            standard.sort();
            own.sort_unstable();
            Unit {
                seed,
                repeat,
                format,
                edition,
                is_standard: own == standard && self.benchmark() == Benchmark::Edit,
                outcomes,
            }
        };
        groups.into_iter().map(unit).collect()
    }
}
