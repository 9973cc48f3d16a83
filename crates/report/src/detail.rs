//! The figures that only one benchmark has.

use std::collections::BTreeMap;

use rayon::prelude::*;
use repobench_common::{Reason, round};
use repobench_completion::metrics::{Metrics, Scores, Similarity, Tally};
use repobench_patch::Rung;
use repobench_run::Benchmark;
use serde::Serialize;

use super::results::score;
use super::{Facets, Outcome, Results};

#[derive(Serialize)]
#[serde(untagged)]
pub enum Detail {
    Edit {
        /// Counting only replies whose every search text matched exactly.
        strict_score: Option<f64>,
        runs: Vec<RunScore>,
        /// By family, difficulty, language, format and scale.
        by: BTreeMap<&'static str, Vec<Slice>>,
    },
    Lines {
        em: Option<f64>,
        es: Option<f64>,
        es_levenshtein: Option<f64>,
        codebleu: Option<f64>,
        similarity: Similarity,
        settings: BTreeMap<String, Metrics>,
        levels: Vec<(String, Metrics)>,
        /// Exact Match of each repeat.
        repeats: Vec<f64>,
    },
    Retrieval {
        subsets: Vec<Subset>,
        skipped: usize,
        /// The tokenizer, encoder and query length.
        retriever: serde_json::Value,
    },
}

#[derive(Serialize)]
pub struct RunScore {
    pub seed: u64,
    pub repeat: u32,
    pub format: String,
    pub score: f64,
    pub standard: bool,
}

#[derive(Serialize)]
pub struct Slice {
    pub name: String,
    pub tasks: usize,
    pub passed: usize,
    pub score: f64,
    pub output_tokens: Option<u64>,
    pub reasons: BTreeMap<Reason, usize>,
}

#[derive(Serialize)]
pub struct Subset {
    pub setting: String,
    pub difficulty: String,
    pub rows: usize,
    #[serde(rename = "acc@1")]
    pub first: f64,
    #[serde(rename = "acc@3")]
    pub top_three: f64,
    #[serde(rename = "acc@5")]
    pub top_five: f64,
}

impl Detail {
    pub fn of(results: &Results, has_score: bool) -> Self {
        match results.benchmark() {
            Benchmark::Edit => edit_detail(results, has_score),
            Benchmark::Retrieve => retrieval_detail(results),
            Benchmark::Complete | Benchmark::Pipeline => line_detail(results, has_score),
        }
    }
}

pub fn reasons<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> BTreeMap<Reason, usize> {
    let mut counts = BTreeMap::new();
    outcomes
        .into_iter()
        .filter_map(|outcome| outcome.reason)
        .for_each(|reason| *counts.entry(reason).or_default() += 1);
    counts
}

pub fn sum(counts: impl Iterator<Item = Option<u64>>) -> Option<u64> {
    counts.flatten().reduce(u64::saturating_add)
}

/// Sorts `easy` before `hard`, and `8k` before `16k`.
pub fn natural_order(name: &str) -> (usize, u64, String) {
    let rank = ["easy", "medium", "hard"]
        .iter()
        .position(|known| *known == name)
        .unwrap_or(3);
    (
        rank,
        name.trim_end_matches('k').parse().unwrap_or(u64::MAX),
        name.to_owned(),
    )
}

fn edit_detail(results: &Results, has_score: bool) -> Detail {
    let slices = |name: fn(&Facets) -> String| {
        let slice = |((.., name), outcomes): ((_, _, String), Vec<&Outcome>)| Slice {
            name,
            tasks: outcomes.len(),
            passed: outcomes.iter().filter(|outcome| outcome.passed).count(),
            score: round(score(outcomes.iter().copied()), 2),
            output_tokens: sum(outcomes.iter().map(|outcome| outcome.usage.output)),
            reasons: reasons(outcomes),
        };
        results
            .grouped(|task, _| natural_order(&name(task)))
            .into_iter()
            .map(slice)
            .collect()
    };
    let points = |counts: fn(&&Outcome) -> bool| {
        results
            .outcomes
            .iter()
            .filter(counts)
            .map(Outcome::weight)
            .sum::<f64>()
    };
    let run = |unit: super::results::Unit| RunScore {
        seed: unit.seed,
        repeat: unit.repeat,
        format: unit.format.to_string(),
        standard: unit.is_standard,
        score: round(score(unit.outcomes), 2),
    };
    Detail::Edit {
        strict_score: has_score.then(|| {
            round(
                100.0 * points(|outcome| outcome.passed && outcome.rung == Some(Rung::Exact)).abs()
                    / points(|_| true),
                2,
            )
        }),
        runs: if has_score {
            results.units().into_iter().map(run).collect()
        } else {
            Vec::new()
        },
        by: BTreeMap::from([
            ("family", slices(|task| task.family.to_string())),
            ("difficulty", slices(|task| task.difficulty.to_string())),
            (
                "language",
                slices(|task| {
                    task.language
                        .map(|language| language.to_string())
                        .unwrap_or_default()
                }),
            ),
            (
                "format",
                slices(|task| task.format.unwrap_or_default().to_string()),
            ),
            ("scale", slices(|task| task.scale.to_string())),
        ]),
    }
}

fn line_detail(results: &Results, has_score: bool) -> Detail {
    let rules = results
        .tasks
        .first()
        .map(|task| task.rules)
        .unwrap_or_default();
    let similarity = Similarity::default_of(rules);
    let (mut settings, mut levels): (BTreeMap<String, Tally>, BTreeMap<_, Tally>) =
        Default::default();
    for batch in results.outcomes.chunks(4_096) {
        let tally = |outcome: &Outcome| {
            let task = &results.tasks[outcome.task];
            (
                task,
                Tally::of(
                    &outcome.prediction,
                    &task.next_line,
                    task.language,
                    similarity,
                    rules,
                ),
            )
        };
        for (task, tally) in batch.par_iter().map(tally).collect::<Vec<_>>() {
            settings
                .entry(task.setting.to_string())
                .or_default()
                .add(&tally);
            levels
                .entry(natural_order(&task.level))
                .or_default()
                .add(&tally);
        }
    }
    let Scores {
        overall, settings, ..
    } = Scores::of(&settings, similarity, rules);
    let overall = has_score.then_some(overall);
    Detail::Lines {
        em: overall.as_ref().map(|metrics| metrics.em),
        es: overall.as_ref().map(|metrics| metrics.es),
        es_levenshtein: overall.as_ref().map(|metrics| metrics.es_levenshtein),
        codebleu: overall.and_then(|metrics| metrics.codebleu),
        similarity,
        settings,
        levels: levels
            .into_iter()
            .filter(|((.., name), _)| !name.is_empty())
            .map(|((.., name), tally)| (name, tally.metrics(rules)))
            .collect(),
        repeats: results
            .grouped(|_, outcome| outcome.repeat)
            .into_values()
            .filter(|_| has_score)
            .map(|outcomes| round(score(outcomes), 2))
            .collect(),
    }
}

fn retrieval_detail(results: &Results) -> Detail {
    let subset = |((setting, difficulty), outcomes): ((String, String), Vec<&Outcome>)| {
        let accuracy = |cutoff: usize| {
            round(
                100.0
                    * outcomes
                        .iter()
                        .filter_map(|outcome| Some(f64::from(outcome.hits?[cutoff])))
                        .sum::<f64>()
                    / outcomes.len() as f64,
                3,
            )
        };
        Subset {
            setting,
            difficulty,
            rows: outcomes.len(),
            first: accuracy(0),
            top_three: accuracy(1),
            top_five: accuracy(2),
        }
    };
    let manifest = &results.folder.manifest;
    Detail::Retrieval {
        subsets: results
            .grouped(|task, _| (task.setting.to_string(), task.difficulty.to_string()))
            .into_iter()
            .map(subset)
            .collect(),
        skipped: manifest
            .prepared
            .as_ref()
            .map_or(0, |prepared| prepared.skipped),
        retriever: serde_json::json!(manifest.plan)["retriever"].take(),
    }
}
