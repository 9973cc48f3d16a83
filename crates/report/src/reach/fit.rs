//! Fits a logistic curve to a family's passes, on the base-2 logarithm of the steps.
//!
//! Two dozen tasks say little of the slope, and a maximum-likelihood fit has no answer when passes
//! and failures do not overlap. So the likelihood is summed over a grid of slopes, under a wide
//! prior, and what is reported is the posterior of the edge: the place where half the tasks pass.

use std::fmt;

use repobench_common::round;
use repobench_edit::reach::MAX_STEPS;
use serde::Serialize;

use super::spread::Spread;

/// The edge's prior is even, from three doublings below the ladder to three above it.
const FIRST_EDGE: f64 = -3.0;
const EDGE_STEP: f64 = 0.1;
const EDGES: usize = 201;
/// In logits a doubling: nearly that of a model whose every step is as likely to slip.
const USUAL_SLOPE: f64 = 0.95;
/// The standard deviation of the slope's logarithm.
const SLOPE_DOUBT: f64 = 0.4;
const SLOPE_SCORES: [f64; 7] = [-2.25, -1.5, -0.75, 0.0, 0.75, 1.5, 2.25];
const TAIL: f64 = 0.025;
/// How many doublings beyond the rungs that were asked the curve is trusted, within the ladder.
const EXTRAPOLATION: f64 = 1.0;
const TOP_RUNG: f64 = MAX_STEPS.ilog2() as f64;

#[derive(Clone, Copy)]
pub struct Tally {
    pub steps: u32,
    pub asked: usize,
    pub passed: usize,
}

/// A reach in steps. Beyond the rungs that were asked, only a bound on it is known.
#[derive(Clone)]
pub struct Reach {
    /// Its logarithm, or that of the bound.
    edge: f64,
    spread: Spread,
    may_be_lower: bool,
    may_be_higher: bool,
}

#[derive(Serialize, Clone, Copy, PartialEq, Debug)]
#[serde(rename_all = "lowercase")]
pub enum Bound {
    Below(f64),
    Above(f64),
}

/// A 95% interval. An end is `None` where the data set no limit.
pub type OpenInterval = [Option<f64>; 2];

pub struct Curve {
    pub reach: Reach,
    /// The edge wherever the fit puts it, and the slope, for drawing.
    edge: f64,
    pub slope: f64,
}

impl Curve {
    /// `None` without any answer.
    pub fn fit(tallies: &[Tally]) -> Option<Self> {
        let lowest = f64::from(tallies.iter().map(|tally| tally.steps).min()?).log2();
        let highest = f64::from(tallies.iter().map(|tally| tally.steps).max()?).log2();
        let posterior = Posterior::of(tallies);
        let edge = posterior.edge.quantile(0.5);
        let has_passes = tallies.iter().any(|tally| tally.passed > 0);
        let has_failures = tallies.iter().any(|tally| tally.passed < tally.asked);
        let may_be_lower = !has_passes || edge < (lowest - EXTRAPOLATION).max(0.0);
        let may_be_higher = !has_failures || edge > (highest + EXTRAPOLATION).min(TOP_RUNG);
        // A bound is the last rung that was asked, unless the fit falls short of it.
        let low = if may_be_lower {
            lowest.max(edge)
        } else {
            f64::MIN
        };
        let high = if may_be_higher {
            highest.min(edge)
        } else {
            f64::MAX
        };
        let reach = Reach {
            edge: edge.max(low).min(high),
            spread: posterior.edge.clamped(low, high),
            may_be_lower,
            may_be_higher,
        };
        Some(Self {
            reach,
            edge,
            slope: posterior.slope,
        })
    }

    pub fn chance_to_pass(&self, steps: f64) -> f64 {
        1.0 / (1.0 + (self.slope * (steps.log2() - self.edge)).exp())
    }
}

struct Posterior {
    edge: Spread,
    /// The geometric mean.
    slope: f64,
}

impl Posterior {
    fn of(tallies: &[Tally]) -> Self {
        let logs = SLOPE_SCORES.map(|score| log_weights(tallies, score));
        let peak = logs.iter().flatten().copied().fold(f64::MIN, f64::max);
        let mut by_edge = vec![0.0; EDGES];
        let mut weighted_scores = 0.0;
        for (score, logs) in SLOPE_SCORES.into_iter().zip(logs) {
            for (sum, log) in by_edge.iter_mut().zip(logs) {
                let weight = (log - peak).exp();
                *sum += weight;
                weighted_scores += weight * score;
            }
        }
        Self {
            slope: slope_at(weighted_scores / by_edge.iter().sum::<f64>()),
            edge: Spread::new(FIRST_EDGE, EDGE_STEP, &by_edge),
        }
    }
}

fn slope_at(score: f64) -> f64 {
    USUAL_SLOPE * (SLOPE_DOUBT * score).exp()
}

/// For one slope, the logarithm of prior times likelihood at each edge.
fn log_weights(tallies: &[Tally], score: f64) -> Vec<f64> {
    let slope = slope_at(score);
    let log_weight = |position: usize| {
        let edge = FIRST_EDGE + EDGE_STEP * position as f64;
        let likelihoods = tallies
            .iter()
            .map(|tally| log_likelihood(tally, edge, slope));
        likelihoods.sum::<f64>() - score * score / 2.0
    };
    (0..EDGES).map(log_weight).collect()
}

fn log_likelihood(tally: &Tally, edge: f64, slope: f64) -> f64 {
    let logit = slope * (edge - f64::from(tally.steps).log2());
    tally.passed as f64 * logit - tally.asked as f64 * logit.exp().ln_1p()
}

impl Reach {
    /// The geometric mean.
    pub fn overall(families: &[&Self]) -> Option<Self> {
        let spreads: Vec<&Spread> = families.iter().map(|family| &family.spread).collect();
        Some(Self {
            spread: Spread::mean_of(&spreads)?,
            edge: families.iter().map(|family| family.edge).sum::<f64>() / families.len() as f64,
            may_be_lower: families.iter().any(|family| family.may_be_lower),
            may_be_higher: families.iter().any(|family| family.may_be_higher),
        })
    }

    /// This reach as a multiple of another, which is over as many families.
    pub fn over(&self, other: &Self) -> Self {
        Self {
            edge: self.edge - other.edge,
            spread: self.spread.minus(&other.spread),
            may_be_lower: self.may_be_lower || other.may_be_higher,
            may_be_higher: self.may_be_higher || other.may_be_lower,
        }
    }

    /// The figure, be it the reach or a bound on it.
    pub fn figure(&self) -> f64 {
        rounded(self.edge)
    }

    pub fn doublings(&self) -> f64 {
        self.edge
    }

    /// `None` if only a bound is known.
    pub fn value(&self) -> Option<f64> {
        (!self.may_be_lower && !self.may_be_higher).then(|| self.figure())
    }

    /// The reach, or as much of it as the rungs have shown.
    pub fn at_least(&self) -> f64 {
        match self.bound() {
            Some(Bound::Above(steps)) => steps,
            _ => self.value().unwrap_or(0.0),
        }
    }

    pub fn bound(&self) -> Option<Bound> {
        match (self.may_be_lower, self.may_be_higher) {
            (true, false) => Some(Bound::Below(self.figure())),
            (false, true) => Some(Bound::Above(self.figure())),
            _ => None,
        }
    }

    pub fn interval(&self) -> OpenInterval {
        let low = rounded(self.end_at(TAIL).min(self.edge));
        let high = rounded(self.end_at(1.0 - TAIL).max(self.edge));
        [
            (!self.may_be_lower).then_some(low),
            (!self.may_be_higher).then_some(high),
        ]
    }

    /// What is piled up on a bound lies on it, and not round the nearest point of the grid.
    fn end_at(&self, share: f64) -> f64 {
        let end = self.spread.quantile(share);
        let is_on_bound = self.value().is_none() && (end - self.edge).abs() < EDGE_STEP;
        if is_on_bound { self.edge } else { end }
    }

    pub fn may_be(&self, value: f64) -> bool {
        let [low, high] = self.interval();
        low.is_none_or(|low| low <= value) && high.is_none_or(|high| value <= high)
    }

    pub fn interval_text(&self) -> String {
        match self.interval() {
            [Some(low), Some(high)] => format!("{} to {}", short(low), short(high)),
            [Some(low), None] => format!("{} or more", short(low)),
            [None, Some(high)] => format!("{} or less", short(high)),
            [None, None] => "open at both ends".to_owned(),
        }
    }
}

impl fmt::Display for Reach {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (self.value(), self.bound()) {
            (Some(value), _) => formatter.write_str(&short(value)),
            (_, Some(Bound::Below(value))) => write!(formatter, "below {}", short(value)),
            (_, Some(Bound::Above(value))) => write!(formatter, "above {}", short(value)),
            (None, None) => formatter.write_str("unknown"),
        }
    }
}

/// Two decimals, or as many more as leave three digits of a small ratio.
fn rounded(logarithm: f64) -> f64 {
    let value = logarithm.exp2();
    round(value, decimals_for(3, value).max(2))
}

/// Two digits, or all those before the point.
fn short(value: f64) -> String {
    round(value, decimals_for(2, value)).to_string()
}

fn decimals_for(digits: i32, value: f64) -> usize {
    (digits - 1 - value.log10().floor() as i32).max(0) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reach(rungs: &[(u32, usize, usize)]) -> Reach {
        let tally = |&(steps, passed, asked)| Tally {
            steps,
            asked,
            passed,
        };
        Curve::fit(&Vec::from_iter(rungs.iter().map(tally)))
            .unwrap()
            .reach
    }

    #[test]
    fn symmetric_passes_put_the_reach_in_their_middle() {
        let found = reach(&[(16, 9, 10), (64, 5, 10), (256, 1, 10)]);
        assert_eq!(found.to_string(), "64");
        let [low, high] = found.interval().map(Option::unwrap);
        assert!((low * high / 4_096.0 - 1.0).abs() < 0.01, "{low} to {high}");
    }

    #[test]
    fn beyond_the_rungs_only_a_bound_is_given() {
        let weak = reach(&[(1, 0, 20), (4, 0, 2)]);
        let strong = reach(&[(4, 2, 2), (16_384, 20, 20)]);
        let middling = reach(&[(16, 9, 10), (64, 5, 10), (256, 1, 10)]);
        assert_eq!(
            (weak.to_string(), weak.value()),
            ("below 1".to_owned(), None)
        );
        assert_eq!(strong.to_string(), "above 16384");
        assert_eq!(strong.interval(), [Some(16_384.0), None]);
        assert_eq!(
            Reach::overall(&[&strong, &middling]).unwrap().to_string(),
            "above 1024"
        );
        assert_eq!(
            Reach::overall(&[&strong, &weak]).unwrap().to_string(),
            "unknown"
        );
        assert!(strong.over(&strong).may_be(1.0));
        assert!(!strong.over(&middling).may_be(1.0));
        assert_eq!(weak.over(&middling).to_string(), "below 0.016");
    }
}
