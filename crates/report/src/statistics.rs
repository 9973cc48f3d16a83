//! Means, quantiles and 95% intervals.

use std::collections::BTreeMap;

use repobench_run::Verdict;

/// The normal distribution's two-sided 95% point.
const Z: f64 = 1.959_964;
/// Student's, for one to five degrees of freedom.
const T_POINTS: [f64; 5] = [12.706, 4.303, 3.182, 2.776, 2.571];

/// Past the table, a series in 1/df is right to two decimals.
fn t_point(degrees: f64) -> f64 {
    match T_POINTS.get(degrees.max(1.0) as usize - 1) {
        Some(point) => *point,
        None => Z + 2.372 / degrees + 2.823 / degrees.powi(2) + 2.556 / degrees.powi(3),
    }
}

#[derive(Clone, Copy, Default)]
pub struct Weighted {
    /// From 0 to 1, or a difference of two such.
    pub value: f64,
    pub weight: f64,
}

impl Weighted {
    pub fn of(verdict: &Verdict) -> Self {
        Self {
            value: verdict.value(),
            weight: verdict.max_points().into(),
        }
    }
}

/// Makes one value of those with the same key, for they are no independent evidence.
pub fn pooled<K: Ord>(values: impl Iterator<Item = (K, Weighted)>) -> Vec<Weighted> {
    let mut sums: BTreeMap<K, Weighted> = BTreeMap::new();
    for (key, Weighted { value, weight }) in values {
        let sum = sums.entry(key).or_default();
        sum.value += value * weight;
        sum.weight += weight;
    }
    let mean = |sum: Weighted| Weighted {
        value: sum.value / sum.weight,
        ..sum
    };
    sums.into_values().map(mean).collect()
}

fn total_weight(values: &[Weighted]) -> f64 {
    values.iter().map(|one| one.weight).sum()
}

pub fn weighted_mean(values: &[Weighted]) -> f64 {
    values.iter().map(|one| one.value * one.weight).sum::<f64>() / total_weight(values)
}

/// The number of equally weighted values that would be as informative.
fn effective_size(values: &[Weighted]) -> f64 {
    let squares: f64 = values.iter().map(|one| one.weight * one.weight).sum();
    total_weight(values).powi(2) / squares
}

/// Wilson's interval for a share, from 0 to 100. It stays honest at 0 and at 100.
pub fn share_interval(values: &[Weighted]) -> [f64; 2] {
    let share = weighted_mean(values);
    let size = effective_size(values);
    let centre = share + Z * Z / (2.0 * size);
    let margin = Z * (share * (1.0 - share) / size + Z * Z / (4.0 * size * size)).sqrt();
    let ends = [centre - margin, centre + margin];
    ends.map(|end| (100.0 * end / (1.0 + Z * Z / size)).clamp(0.0, 100.0))
}

/// The interval of the mean of paired differences, in points. Half a win for each side is added to
/// the variance, as Agresti and Min propose, so that a few flips one way do not look certain.
pub fn paired_interval(differences: &[Weighted]) -> [f64; 2] {
    let size = effective_size(differences);
    around_mean(
        differences,
        variance_of_mean(differences) + 1.0 / (size * size),
    )
}

/// As `paired_interval`, for a measure that is no count of wins. One value says nothing of noise.
pub fn graded_interval(differences: &[Weighted]) -> [f64; 2] {
    if differences.len() < 2 {
        return [-100.0, 100.0];
    }
    let size = effective_size(differences);
    // As if one more value had shown no difference, so that a few equal ones do not look certain.
    let doubt = (weighted_mean(differences) / size).powi(2);
    around_mean(
        differences,
        variance_of_mean(differences) * size / (size - 1.0) + doubt,
    )
}

fn variance_of_mean(values: &[Weighted]) -> f64 {
    let mean = weighted_mean(values);
    let total = total_weight(values);
    let deviations = values
        .iter()
        .map(|one| one.weight * (one.value - mean) / total);
    deviations.map(|deviation| deviation.powi(2)).sum()
}

fn around_mean(differences: &[Weighted], variance: f64) -> [f64; 2] {
    let mean = weighted_mean(differences);
    let margin = t_point(effective_size(differences) - 1.0) * variance.sqrt();
    [mean - margin, mean + margin].map(|end| 100.0 * end.clamp(-1.0, 1.0))
}

/// Newcombe's interval for the first share minus the second, where they are of other tasks.
pub fn unpaired_interval(first: &[Weighted], second: &[Weighted]) -> [f64; 2] {
    let [a, b] = [first, second].map(|values| 100.0 * weighted_mean(values));
    let [a_low, a_high] = share_interval(first);
    let [b_low, b_high] = share_interval(second);
    [
        a - b - (a - a_low).hypot(b_high - b),
        a - b + (a_high - a).hypot(b - b_low),
    ]
}

pub fn mean(scores: &[f64]) -> f64 {
    scores.iter().sum::<f64>() / scores.len() as f64
}

/// The interval of the mean of two or more scores from 0 to 100.
pub fn mean_interval(scores: &[f64]) -> Option<[f64; 2]> {
    if scores.len() < 2 {
        return None;
    }
    let count = scores.len() as f64;
    let mean = mean(scores);
    let squares: f64 = scores.iter().map(|score| (score - mean).powi(2)).sum();
    let margin = t_point(count - 1.0) * (squares / (count - 1.0) / count).sqrt();
    Some([mean - margin, mean + margin].map(|end| end.clamp(0.0, 100.0)))
}

/// By linear interpolation, of values in rising order.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    let position = share * (sorted.len() - 1) as f64;
    let below = sorted[position.floor() as usize];
    let above = sorted[position.ceil() as usize];
    below + (above - below) * position.fract()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_close(found: [f64; 2], expected: [f64; 2]) {
        for (found, expected) in found.into_iter().zip(expected) {
            assert!(
                (found - expected).abs() < 0.02,
                "{found} against {expected}"
            );
        }
    }

    fn ones_among(ones: usize, count: usize, weight: f64) -> Vec<Weighted> {
        (0..count)
            .map(|index| Weighted {
                value: f64::from(index < ones),
                weight,
            })
            .collect()
    }

    #[test]
    fn intervals_match_the_textbook() {
        assert_close(share_interval(&ones_among(8, 10, 3.0)), [49.02, 94.33]);
        assert_close(share_interval(&ones_among(0, 30, 1.0)), [0.0, 11.35]);
        let (first, second) = (ones_among(56, 70, 1.0), ones_among(48, 80, 1.0));
        assert_close(unpaired_interval(&first, &second), [5.24, 33.39]);
        assert_close(mean_interval(&[60.0, 70.0, 80.0]).unwrap(), [45.16, 94.84]);
        assert_close([t_point(6.0), t_point(30.0)], [2.447, 2.042]);
    }

    #[test]
    fn two_equal_differences_are_noise_and_ten_are_not() {
        assert!(graded_interval(&ones_among(2, 2, 1.0))[0] < 0.0);
        assert!(graded_interval(&ones_among(10, 10, 1.0))[0] > 0.0);
    }

    #[test]
    fn four_flips_are_noise_and_ten_are_not() {
        assert!(paired_interval(&ones_among(4, 30, 1.0))[0] < 0.0);
        assert!(paired_interval(&ones_among(10, 30, 1.0))[0] > 0.0);
    }
}
