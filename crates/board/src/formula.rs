//! Repo Bench's formula for an entry's score, as we read its description.

use repobench_common::round;
use repobench_report::statistics::{mean_interval, quantile};
use serde::Serialize;

/// The interquartile range of a normal distribution, in standard deviations.
const NORMAL_IQR: f64 = 1.349;
const LEAST_SHARE_OF_BEST: f64 = 0.85;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fate {
    Kept,
    Outlier,
    BelowBest,
}

impl Fate {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Kept => "kept",
            Self::Outlier => "dropped: over two sigma from the median",
            Self::BelowBest => "dropped: below 85% of the best",
        }
    }
}

pub struct Standing {
    pub score: f64,
    /// Of all runs, dropped ones too.
    pub mean: f64,
    pub interval: Option<[f64; 2]>,
    /// For each score, in the order given.
    pub fates: Vec<Fate>,
}

pub fn standing(scores: &[f64]) -> Option<Standing> {
    let mut sorted = Some(scores.to_vec()).filter(|scores| !scores.is_empty())?;
    sorted.sort_by(f64::total_cmp);
    let (median, sigma) = (
        quantile(&sorted, 0.5),
        (quantile(&sorted, 0.75) - quantile(&sorted, 0.25)) / NORMAL_IQR,
    );
    let is_outlier = |score: f64| scores.len() >= 4 && (score - median).abs() > 2.0 * sigma;
    let best = sorted.iter().copied().rfind(|&score| !is_outlier(score))?;
    // The margin keeps a score of exactly 85% whatever the rounding of the product.
    let fate = |score: f64| {
        if is_outlier(score) {
            Fate::Outlier
        } else if score < LEAST_SHARE_OF_BEST * best - 1e-9 {
            Fate::BelowBest
        } else {
            Fate::Kept
        }
    };
    let (mean, interval) = mean_interval(&sorted);
    sorted.retain(|&score| fate(score) == Fate::Kept);
    Some(Standing {
        score: round(
            if sorted.len() == 2 {
                sorted[1]
            } else {
                quantile(&sorted, 0.5)
            },
            2,
        ),
        mean: round(mean, 2),
        interval: interval.map(|ends| ends.map(|end| round(end, 2))),
        fates: scores.iter().map(|&score| fate(score)).collect(),
    })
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
            standing(&[40.0, 55.0, 68.0, 80.0]).unwrap().fates,
            [Fate::BelowBest, Fate::BelowBest, Fate::Kept, Fate::Kept]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn order_does_not_matter_and_the_result_lies_within_the_scores(points in prop::collection::vec(0..=100u8, 1..30), key: u64) {
            let scores: Vec<f64> = points.iter().map(|&points| points.into()).collect();
            let score = standing(&scores).unwrap().score;
            prop_assert_eq!(standing(&repobench_common::Dice::keyed(&key.to_string()).shuffled(scores.clone())).unwrap().score, score);
            prop_assert!(scores.iter().any(|&low| low <= score) && scores.iter().any(|&high| high >= score));
        }
    }
}
