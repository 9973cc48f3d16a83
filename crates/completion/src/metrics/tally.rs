//! The metrics of a set of pairs, added up and rounded as the official scripts do.

use repobench_common::round;
use repobench_syntax::Language;
use serde::Serialize;

use super::codebleu::{self, CodeBleu};
use super::identifiers::IdentifierMatch;
use super::similarity::{Similarity, exact_match};
use crate::extract::Rules;

/// RepoBench's script rounds a mean before it rounds the figure that it reports.
const MEAN_DIGITS: usize = 5;
const REPORTED_DIGITS: usize = 2;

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
    /// The share of pairs with the same identifiers in the same order, if the language is known.
    pub identifier_em: Option<f64>,
    /// The mean F1 of the pairs' sets of identifiers.
    pub identifier_f1: Option<f64>,
    /// CodeBLEU, if all rows are Python or Java.
    pub codebleu: Option<f64>,
    /// Its four parts.
    pub codebleu_parts: Option<CodeBleu>,
}

/// Sums over pairs of a prediction and its gold line.
#[derive(Debug, Clone, Default)]
pub struct Tally {
    pub(super) rows: usize,
    exact: usize,
    pub(crate) es: f64,
    levenshtein: f64,
    identifiers: IdentifierMatch,
    codebleu: codebleu::Counts,
    rows_with_codebleu: usize,
}

impl Tally {
    /// Without a language there is no identifier match and no CodeBLEU.
    pub fn of(
        prediction: &str,
        gold: &str,
        language: Option<Language>,
        similarity: Similarity,
        rules: Rules,
    ) -> Self {
        // Only for these does our CodeBLEU equal the package's.
        let checked =
            language.filter(|language| matches!(language, Language::Python | Language::Java));
        Self {
            rows: 1,
            exact: exact_match(prediction, gold).into(),
            es: similarity.of(prediction, gold, rules),
            levenshtein: Similarity::Levenshtein.of(prediction, gold, rules),
            identifiers: language
                .map(|language| IdentifierMatch::of(prediction, gold, language))
                .unwrap_or_default(),
            rows_with_codebleu: checked.is_some().into(),
            codebleu: checked
                .map(|language| codebleu::Counts::of(prediction, gold, language))
                .unwrap_or_default(),
        }
    }

    /// For Exact Match alone.
    pub fn of_match(is_exact: bool) -> Self {
        Self {
            rows: 1,
            exact: is_exact.into(),
            ..Self::default()
        }
    }

    /// For Exact Match and Edit Similarity alone.
    pub fn of_verdict(is_exact: bool, es: f64) -> Self {
        Self {
            es,
            ..Self::of_match(is_exact)
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.rows += other.rows;
        self.exact += other.exact;
        self.es += other.es;
        self.levenshtein += other.levenshtein;
        self.identifiers.add(&other.identifiers);
        self.codebleu.add(&other.codebleu);
        self.rows_with_codebleu += other.rows_with_codebleu;
    }

    pub fn metrics(&self, rules: Rules) -> Metrics {
        let parts = self
            .codebleu
            .score()
            .filter(|_| self.rows_with_codebleu == self.rows);
        let has_identifiers = self.identifiers.pairs == self.rows && self.rows > 0;
        let share = |sum: f64| has_identifiers.then(|| as_reported(100.0 * self.mean(sum, rules)));
        Metrics {
            rows: self.rows,
            em: as_reported(100.0 * self.mean(self.exact as f64, rules)),
            es: as_reported(self.mean(self.es, rules)),
            es_levenshtein: as_reported(self.mean(self.levenshtein, rules)),
            identifier_em: share(self.identifiers.exact),
            identifier_f1: share(self.identifiers.f1),
            codebleu: parts.map(|parts| as_reported(parts.total())),
            codebleu_parts: parts.map(|parts| parts.map(as_reported)),
        }
    }

    fn mean(&self, sum: f64, rules: Rules) -> f64 {
        let mean = sum / self.rows as f64;
        match rules {
            Rules::RepoBench => round(mean, MEAN_DIGITS),
            Rules::LongBench => mean,
        }
    }
}

pub fn as_reported(figure: f64) -> f64 {
    round(figure, REPORTED_DIGITS)
}
