//! Exact Match, Edit Similarity and CodeBLEU, added up and rounded as the official scripts do.

mod bleu;
mod codebleu;
mod comments;
mod dataflow;
pub mod difflib;

use std::collections::BTreeMap;

pub use codebleu::CodeBleu;
use rapidfuzz::distance::{indel, levenshtein};
use repobench_common::round;
use repobench_syntax::Language;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use super::{Rules, python_words};

/// The three things that are called Edit Similarity. They differ by up to ten points.
#[derive(
    Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Display, EnumString, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Similarity {
    /// Insertions and deletions over the summed lengths, as in RepoBench v1.1.
    Indel,
    /// Python's matching blocks, as in the paper's code and LongBench.
    Difflib,
    /// One minus the Levenshtein distance over the longer length.
    Levenshtein,
}

pub fn exact_match(prediction: &str, gold: &str) -> bool {
    python_words(prediction).eq(python_words(gold))
}

impl Similarity {
    #[doc(hidden)]
    pub fn default_of(rules: Rules) -> Self {
        if rules == Rules::LongBench {
            Self::Difflib
        } else {
            Self::Indel
        }
    }

    /// From 0 to 100.
    pub(crate) fn of(self, prediction: &str, gold: &str, rules: Rules) -> f64 {
        if prediction == gold {
            return 100.0;
        }
        let (prediction, gold): (Vec<char>, Vec<char>) =
            (prediction.chars().collect(), gold.chars().collect());
        let (a, b) = (prediction.iter().copied(), gold.iter().copied());
        // The order of these operations decides ties, so it is Python's.
        match self {
            Self::Indel => (100.0
                * (1.0 - indel::distance(a, b) as f64 / (prediction.len() + gold.len()) as f64))
                .round_ties_even(),
            Self::Difflib if rules == Rules::LongBench => {
                (100.0 * difflib::Matcher::new(gold).ratio(&prediction)).round_ties_even()
            }
            Self::Difflib => {
                (100.0 * difflib::Matcher::new(prediction).ratio(&gold)).round_ties_even()
            }
            Self::Levenshtein => {
                100.0
                    * (1.0
                        - levenshtein::distance(a, b) as f64
                            / prediction.len().max(gold.len()) as f64)
            }
        }
    }
}

/// Sums over pairs of a prediction and its gold line.
#[derive(Debug, Clone, Default)]
pub struct Tally {
    rows: usize,
    exact: usize,
    pub es: f64,
    levenshtein: f64,
    codebleu: codebleu::Counts,
}

impl Tally {
    /// Without a language there is no CodeBLEU.
    pub fn of(
        prediction: &str,
        gold: &str,
        language: Option<Language>,
        similarity: Similarity,
        rules: Rules,
    ) -> Self {
        Self {
            rows: 1,
            exact: exact_match(prediction, gold).into(),
            es: similarity.of(prediction, gold, rules),
            levenshtein: Similarity::Levenshtein.of(prediction, gold, rules),
            codebleu: language
                .map(|language| codebleu::Counts::of(prediction, gold, language))
                .unwrap_or_default(),
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.rows += other.rows;
        self.exact += other.exact;
        self.es += other.es;
        self.levenshtein += other.levenshtein;
        self.codebleu.add(&other.codebleu);
    }

    pub fn metrics(&self, rules: Rules) -> Metrics {
        let mean = |sum: f64| {
            if rules == Rules::LongBench {
                sum / self.rows as f64
            } else {
                round(sum / self.rows as f64, 5)
            }
        };
        let parts = self.codebleu.score();
        Metrics {
            rows: self.rows,
            em: round(100.0 * mean(self.exact as f64), 2),
            es: round(mean(self.es), 2),
            es_levenshtein: round(mean(self.levenshtein), 2),
            codebleu: parts.map(|parts| round(parts.total(), 2)),
            codebleu_parts: parts.map(|parts| parts.map(|part| round(part, 2))),
        }
    }
}

/// The metrics of a set of rows, each from 0 to 100.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Metrics {
    /// How many pairs were scored.
    pub rows: usize,
    /// Exact Match.
    pub em: f64,
    /// Edit Similarity, of the kind that was asked for.
    pub es: f64,
    /// Edit Similarity by Levenshtein distance.
    pub es_levenshtein: f64,
    /// CodeBLEU, if the language is known.
    pub codebleu: Option<f64>,
    /// Its four parts.
    pub codebleu_parts: Option<CodeBleu>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Scores {
    #[serde(flatten)]
    pub overall: Metrics,
    pub similarity: Similarity,
    pub settings: BTreeMap<String, Metrics>,
}

impl Scores {
    /// The overall figure weights the settings' rounded figures, as the official script does.
    pub fn of(by_setting: &BTreeMap<String, Tally>, similarity: Similarity, rules: Rules) -> Self {
        let filled = by_setting.iter().filter(|(_, tally)| tally.rows > 0);
        let settings: BTreeMap<String, Metrics> = filled
            .map(|(name, tally)| (name.clone(), tally.metrics(rules)))
            .collect();
        let rows: usize = settings.values().map(|metrics| metrics.rows).sum();
        let weighted = |figure: &dyn Fn(&Metrics) -> Option<f64>| {
            let sum: Option<f64> = settings
                .values()
                .map(|metrics| Some(figure(metrics)? * metrics.rows as f64))
                .sum();
            Some(round(sum? / rows.max(1) as f64, 2))
        };
        let part =
            |part: fn(CodeBleu) -> f64| weighted(&|metrics| metrics.codebleu_parts.map(part));
        let parts = || {
            Some(CodeBleu {
                ngram: part(|p| p.ngram)?,
                weighted_ngram: part(|p| p.weighted_ngram)?,
                syntax: part(|p| p.syntax)?,
                dataflow: part(|p| p.dataflow)?,
            })
        };
        let overall = Metrics {
            rows,
            em: weighted(&|metrics| Some(metrics.em)).unwrap_or(0.0),
            es: weighted(&|metrics| Some(metrics.es)).unwrap_or(0.0),
            es_levenshtein: weighted(&|metrics| Some(metrics.es_levenshtein)).unwrap_or(0.0),
            codebleu: weighted(&|metrics| metrics.codebleu),
            codebleu_parts: parts(),
        };
        Self {
            overall,
            similarity,
            settings,
        }
    }
}
