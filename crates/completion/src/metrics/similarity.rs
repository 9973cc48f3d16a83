//! Exact Match and Edit Similarity of one pair of lines.

use rapidfuzz::distance::{indel, levenshtein};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use super::difflib::Matcher;
use crate::extract::Rules;
use crate::text::python_words;

pub fn exact_match(prediction: &str, gold: &str) -> bool {
    python_words(prediction).eq(python_words(gold))
}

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

impl Similarity {
    #[doc(hidden)]
    pub fn default_of(rules: Rules) -> Self {
        match rules {
            Rules::RepoBench => Self::Indel,
            Rules::LongBench => Self::Difflib,
        }
    }

    /// From 0 to 100.
    pub(crate) fn of(self, prediction: &str, gold: &str, rules: Rules) -> f64 {
        if prediction == gold {
            return 100.0;
        }
        let prediction: Vec<char> = prediction.chars().collect();
        let gold: Vec<char> = gold.chars().collect();
        // The order of these operations decides ties, so it is Python's.
        match self {
            Self::Indel => (100.0 * indel_ratio(&prediction, &gold)).round_ties_even(),
            Self::Difflib => {
                let ratio = match rules {
                    Rules::RepoBench => Matcher::new(prediction).ratio(&gold),
                    Rules::LongBench => Matcher::new(gold).ratio(&prediction),
                };
                (100.0 * ratio).round_ties_even()
            }
            Self::Levenshtein => 100.0 * levenshtein_ratio(&prediction, &gold),
        }
    }
}

fn indel_ratio(prediction: &[char], gold: &[char]) -> f64 {
    let distance = indel::distance(prediction.iter().copied(), gold.iter().copied());
    1.0 - distance as f64 / (prediction.len() + gold.len()) as f64
}

fn levenshtein_ratio(prediction: &[char], gold: &[char]) -> f64 {
    let distance = levenshtein::distance(prediction.iter().copied(), gold.iter().copied());
    1.0 - distance as f64 / prediction.len().max(gold.len()) as f64
}
