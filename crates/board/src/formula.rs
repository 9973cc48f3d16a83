//! Repo Bench's formula for an entry's score, as we read its description.

use repobench_report::statistics::quantile;
use serde::Serialize;

/// The interquartile range of a normal distribution, in standard deviations.
const NORMAL_IQR: f64 = 1.349;
const FEWEST_RUNS_WITH_OUTLIERS: usize = 4;
const LEAST_SHARE_OF_BEST: f64 = 0.85;
/// Keeps a score of exactly that share, whatever the rounding of the product.
const MARGIN: f64 = 1e-9;

/// What becomes of one run.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Treatment {
    Kept,
    Outlier,
    BelowBest,
    /// Its seed or data set came before, so the formula never sees it.
    Repeat,
}

/// The formula, worked out for some scores.
pub struct Working {
    pub median: f64,
    /// Two sigma. `None` with too few runs to tell an outlier.
    pub most_from_median: Option<f64>,
    /// Of those that are no outliers.
    pub best: f64,
    /// Rising.
    pub kept: Vec<f64>,
}

impl Working {
    pub fn of(scores: &[f64]) -> Option<Self> {
        let mut sorted = scores.to_vec();
        sorted.sort_by(f64::total_cmp);
        sorted.first()?;
        let sigma = (quantile(&sorted, 0.75) - quantile(&sorted, 0.25)) / NORMAL_IQR;
        let mut working = Self {
            median: quantile(&sorted, 0.5),
            most_from_median: (sorted.len() >= FEWEST_RUNS_WITH_OUTLIERS).then_some(2.0 * sigma),
            best: 0.0,
            kept: Vec::new(),
        };
        working.best = *sorted.iter().rfind(|score| !working.is_outlier(**score))?;
        sorted.retain(|score| working.treatment(*score) == Treatment::Kept);
        Some(Self {
            kept: sorted,
            ..working
        })
    }

    pub fn score(&self) -> f64 {
        match self.kept[..] {
            [_, higher] => higher,
            ref kept => quantile(kept, 0.5),
        }
    }

    pub fn least_kept(&self) -> f64 {
        LEAST_SHARE_OF_BEST * self.best
    }

    fn is_outlier(&self, score: f64) -> bool {
        self.most_from_median
            .is_some_and(|most| (score - self.median).abs() > most)
    }

    pub fn treatment(&self, score: f64) -> Treatment {
        if self.is_outlier(score) {
            Treatment::Outlier
        } else if score < self.least_kept() - MARGIN {
            Treatment::BelowBest
        } else {
            Treatment::Kept
        }
    }

    /// With the numbers that decide it.
    pub fn describe(&self, score: f64) -> String {
        match (self.treatment(score), self.most_from_median) {
            (Treatment::Outlier, Some(most)) => {
                format!(
                    "dropped: over two sigma, {most:.1}, from the median, {:.1}",
                    self.median
                )
            }
            (Treatment::BelowBest, _) => format!(
                "dropped: below 85% of the best kept run ({:.1}), so under {:.2}",
                self.best,
                self.least_kept()
            ),
            _ => "kept".to_owned(),
        }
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
            assert_eq!(Working::of(scores).unwrap().score(), expected, "{scores:?}");
        }
        let scores = [40.0, 55.0, 68.0, 80.0];
        let working = Working::of(&scores).unwrap();
        assert_eq!(
            scores.map(|score| working.treatment(score)),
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
            let score = Working::of(&scores).unwrap().score();
            prop_assert_eq!(Working::of(&shuffled).unwrap().score(), score);
            prop_assert!(scores.iter().any(|&low| low <= score));
            prop_assert!(scores.iter().any(|&high| high >= score));
        }
    }
}
