//! The figures of a completion run.

use std::collections::BTreeMap;

use rayon::prelude::*;
use repobench_completion::Rules;
use repobench_completion::metrics::{Metrics, Scores, Similarity, Tally};
use serde::Serialize;

use crate::facets::{Facets, LineFacets};
use crate::outcome::Outcome;
use crate::results::Results;
use crate::wording::NaturalName;

const ANSWERS_IN_BATCH: usize = 4_096;

#[derive(Serialize)]
pub struct LinesDetail {
    pub em: Option<f64>,
    pub es: Option<f64>,
    pub es_levenshtein: Option<f64>,
    pub identifier_em: Option<f64>,
    pub identifier_f1: Option<f64>,
    pub codebleu: Option<f64>,
    pub similarity: Similarity,
    pub settings: BTreeMap<String, Metrics>,
    pub levels: Vec<(String, Metrics)>,
    pub languages: BTreeMap<String, Metrics>,
    /// Exact Match of each repeat.
    pub repeats: Vec<f64>,
}

impl LinesDetail {
    pub fn of(results: &Results, has_score: bool) -> Self {
        let first = results.tasks.first().and_then(Facets::line);
        let rules = first.map(|task| task.rules).unwrap_or_default();
        let similarity = Similarity::default_of(rules);
        let tallies = Tallies::of(results, rules);
        let scores = Scores::of(&tallies.by_setting, similarity, rules);
        let overall = has_score.then_some(&scores.overall);
        let levels = tallies
            .by_level
            .into_iter()
            .filter(|(level, _)| !level.name.is_empty());
        let repeats = results.score_of_each_repeat().filter(|_| has_score);
        Self {
            em: overall.map(|metrics| metrics.em),
            es: overall.map(|metrics| metrics.es),
            es_levenshtein: overall.map(|metrics| metrics.es_levenshtein),
            identifier_em: overall.and_then(|metrics| metrics.identifier_em),
            identifier_f1: overall.and_then(|metrics| metrics.identifier_f1),
            codebleu: overall.and_then(|metrics| metrics.codebleu),
            similarity,
            settings: scores.settings,
            levels: levels
                .map(|(level, tally)| (level.name, tally.metrics(rules)))
                .collect(),
            languages: (tallies.by_language.into_iter())
                .map(|(language, settings)| {
                    (language, Scores::of(&settings, similarity, rules).overall)
                })
                .collect(),
            repeats: repeats.collect(),
        }
    }
}

#[derive(Default)]
struct Tallies {
    by_setting: BTreeMap<String, Tally>,
    by_level: BTreeMap<NaturalName, Tally>,
    /// And then by setting, for a language's figures are those that it would have alone.
    by_language: BTreeMap<String, BTreeMap<String, Tally>>,
}

impl Tallies {
    fn of(results: &Results, rules: Rules) -> Self {
        let mut sums = Self::default();
        for batch in results.outcomes.chunks(ANSWERS_IN_BATCH) {
            let tallies = batch
                .par_iter()
                .filter_map(|outcome| tally(results, outcome, rules));
            for (task, tally) in tallies.collect::<Vec<_>>() {
                sums.by_setting
                    .entry(task.setting.to_string())
                    .or_default()
                    .add(&tally);
                let of_language = sums
                    .by_language
                    .entry(task.language.to_string())
                    .or_default();
                of_language
                    .entry(task.setting.to_string())
                    .or_default()
                    .add(&tally);
                sums.by_level
                    .entry(NaturalName::of(&task.level))
                    .or_default()
                    .add(&tally);
            }
        }
        sums
    }
}

fn tally<'a>(
    results: &'a Results,
    outcome: &Outcome,
    rules: Rules,
) -> Option<(&'a LineFacets, Tally)> {
    let task = results.tasks[outcome.task].line()?;
    let similarity = Similarity::default_of(rules);
    let prediction = outcome.prediction()?;
    Some((
        task,
        Tally::of(
            prediction,
            &task.next_line,
            Some(task.language),
            similarity,
            rules,
        ),
    ))
}
