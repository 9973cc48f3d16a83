//! The metrics of each setting, and over all of them.

use std::collections::BTreeMap;

use serde::Serialize;

use super::codebleu::CodeBleu;
use super::similarity::Similarity;
use super::tally::{Metrics, Tally, as_reported};
use crate::extract::Rules;

type BySetting<T> = BTreeMap<String, T>;

#[derive(Debug, Clone, Serialize)]
pub struct Scores {
    #[serde(flatten)]
    pub overall: Metrics,
    pub similarity: Similarity,
    pub settings: BySetting<Metrics>,
}

impl Scores {
    pub fn of(tallies: &BySetting<Tally>, similarity: Similarity, rules: Rules) -> Self {
        let settings: BySetting<Metrics> = tallies
            .iter()
            .filter(|(_, tally)| tally.rows > 0)
            .map(|(name, tally)| (name.clone(), tally.metrics(rules)))
            .collect();
        Self {
            overall: overall(&settings),
            similarity,
            settings,
        }
    }
}

/// Weights the settings' rounded figures, as the official script does.
fn overall(settings: &BySetting<Metrics>) -> Metrics {
    Metrics {
        rows: count_rows(settings),
        em: mean(settings, |metrics| Some(metrics.em)).unwrap_or(0.0),
        es: mean(settings, |metrics| Some(metrics.es)).unwrap_or(0.0),
        es_levenshtein: mean(settings, |metrics| Some(metrics.es_levenshtein)).unwrap_or(0.0),
        identifier_em: mean(settings, |metrics| metrics.identifier_em),
        identifier_f1: mean(settings, |metrics| metrics.identifier_f1),
        codebleu: mean(settings, |metrics| metrics.codebleu),
        codebleu_parts: overall_parts(settings),
    }
}

fn overall_parts(settings: &BySetting<Metrics>) -> Option<CodeBleu> {
    Some(CodeBleu {
        ngram: mean(settings, |metrics| Some(metrics.codebleu_parts?.ngram))?,
        weighted_ngram: mean(settings, |metrics| {
            Some(metrics.codebleu_parts?.weighted_ngram)
        })?,
        syntax: mean(settings, |metrics| Some(metrics.codebleu_parts?.syntax))?,
        dataflow: mean(settings, |metrics| Some(metrics.codebleu_parts?.dataflow))?,
    })
}

/// A figure's mean, weighted by rows. `None` if some setting lacks the figure.
fn mean(settings: &BySetting<Metrics>, figure: fn(&Metrics) -> Option<f64>) -> Option<f64> {
    let sum: Option<f64> = settings
        .values()
        .map(|metrics| Some(figure(metrics)? * metrics.rows as f64))
        .sum();
    Some(as_reported(sum? / count_rows(settings).max(1) as f64))
}

fn count_rows(settings: &BySetting<Metrics>) -> usize {
    settings.values().map(|metrics| metrics.rows).sum()
}
