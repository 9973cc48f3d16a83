//! Repo Bench's formula for an entry's score, as we read its description.

use repobench_common::round;
use repobench_report::statistics::{mean, mean_interval, quantile};
use serde::Serialize;

/// The interquartile range of a normal distribution, in standard deviations.
const NORMAL_IQR: f64 = 1.349;
const FEWEST_RUNS_WITH_OUTLIERS: usize = 4;
const LEAST_SHARE_OF_BEST: f64 = 0.85;
/// Keeps a score of exactly that share, whatever the rounding of the product.
const MARGIN: f64 = 1e-9;

/// What the formula does with one run.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Treatment {
    Kept,
    Outlier,
    BelowBest,
}

impl Treatment {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Kept => "kept",
            Self::Outlier => "dropped: over two sigma from the median",
            Self::BelowBest => "dropped: below 85% of the best",
        }
    }
}

#[derive(Default)]
pub struct Standing {
    pub score: f64,
    /// Of all runs, dropped ones too.
    pub mean: f64,
    pub interval: Option<[f64; 2]>,
    /// For each score, in the order given.
    pub treatments: Vec<Treatment>,
}

pub fn standing(scores: &[f64]) -> Option<Standing> {
    let mut sorted = scores.to_vec();
    sorted.sort_by(f64::total_cmp);
    let best = sorted
        .iter()
        .copied()
        .rfind(|&score| !is_outlier(score, &sorted))?;
    let treat = |score: &f64| treatment(*score, &sorted, best);
    let kept = sorted
        .iter()
        .copied()
        .filter(|score| treat(score) == Treatment::Kept);
    let score = match kept.collect::<Vec<_>>()[..] {
        [_, higher] => higher,
        ref kept => quantile(kept, 0.5),
    };
    Some(Standing {
        score: round(score, 2),
        mean: round(mean(&sorted), 2),
        interval: mean_interval(&sorted).map(|ends| ends.map(|end| round(end, 2))),
        treatments: scores.iter().map(treat).collect(),
    })
}

fn is_outlier(score: f64, sorted: &[f64]) -> bool {
    let median = quantile(sorted, 0.5);
    let sigma = (quantile(sorted, 0.75) - quantile(sorted, 0.25)) / NORMAL_IQR;
    sorted.len() >= FEWEST_RUNS_WITH_OUTLIERS && (score - median).abs() > 2.0 * sigma
}

fn treatment(score: f64, sorted: &[f64], best: f64) -> Treatment {
    if is_outlier(score, sorted) {
        Treatment::Outlier
    } else if score < LEAST_SHARE_OF_BEST * best - MARGIN {
        Treatment::BelowBest
    } else {
        Treatment::Kept
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn the_worked_examples() {
        let examples: [(&[f64], f64); 6] = [
            (&[71.0], 71.0),
            (&[70.0, 78.0], 78.0),
            (&[40.0, 55.0, 68.0, 80.0], 80.0),
            (&[60.0, 70.0, 74.0, 78.0, 80.0], 76.0),
            (&[12.0, 70.0, 72.0, 74.0, 76.0, 99.0], 73.0),
            (&[50.0, 50.0, 50.0, 50.0, 90.0], 50.0),
        ];
        for (scores, expected) in examples {
            assert_eq!(standing(scores).unwrap().score, expected, "{scores:?}");
        }
        assert_eq!(
            standing(&[40.0, 55.0, 68.0, 80.0]).unwrap().treatments,
            [
                Treatment::BelowBest,
                Treatment::BelowBest,
                Treatment::Kept,
                Treatment::Kept
            ]
        );
    }

    fn seeded() -> ProptestConfig {
        ProptestConfig {
            rng_seed: RngSeed::Fixed(7),
            failure_persistence: None,
            ..ProptestConfig::default()
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn order_does_not_matter_and_the_result_lies_within_the_scores(
            points in prop::collection::vec(0..=100u8, 1..30),
            key: u64,
        ) {
            let scores: Vec<f64> = points.iter().map(|&points| points.into()).collect();
            let shuffled = repobench_common::Dice::keyed(&key.to_string()).shuffled(scores.clone());
            let score = standing(&scores).unwrap().score;
            prop_assert_eq!(standing(&shuffled).unwrap().score, score);
            prop_assert!(scores.iter().any(|&low| low <= score));
            prop_assert!(scores.iter().any(|&high| high >= score));
        }
    }
}
