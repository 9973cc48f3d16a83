//! Means, quantiles and 95% intervals.

use std::collections::BTreeMap;

const Z: f64 = 1.959_964;

/// Student's two-sided 95% point. Past the table, a series in 1/df is right to two decimals.
fn t_point(degrees: f64) -> f64 {
    let small = [12.706, 4.303, 3.182, 2.776, 2.571];
    small
        .get((degrees.max(1.0) as usize) - 1)
        .copied()
        .unwrap_or(Z + 2.372 / degrees + 2.823 / degrees.powi(2) + 2.556 / degrees.powi(3))
}

/// A value from 0 to 1 (or a difference of two), and its weight.
pub type Weighted = (f64, f64);

/// Makes one value of those with the same key, for they are no independent evidence.
pub fn pooled<K: Ord>(values: impl Iterator<Item = (K, Weighted)>) -> Vec<Weighted> {
    let mut sums: BTreeMap<K, (f64, f64)> = BTreeMap::new();
    for (key, (value, weight)) in values {
        let sum = sums.entry(key).or_default();
        *sum = (sum.0 + value * weight, sum.1 + weight);
    }
    sums.into_values()
        .map(|(sum, weight)| (sum / weight, weight))
        .collect()
}

/// The weighted mean, and the number of equally weighted values that would be as informative.
fn mean_and_size(values: &[Weighted]) -> (f64, f64) {
    let total: f64 = values.iter().map(|(_, weight)| weight).sum();
    let squares: f64 = values.iter().map(|(_, weight)| weight * weight).sum();
    (
        values
            .iter()
            .map(|(value, weight)| value * weight)
            .sum::<f64>()
            / total,
        total * total / squares,
    )
}

/// Wilson's interval for a share, from 0 to 100. It stays honest at 0 and at 100.
pub fn share_interval(values: &[Weighted]) -> [f64; 2] {
    let (share, size) = mean_and_size(values);
    let centre = share + Z * Z / (2.0 * size);
    let reach = Z * (share * (1.0 - share) / size + Z * Z / (4.0 * size * size)).sqrt();
    [centre - reach, centre + reach]
        .map(|end| (100.0 * end / (1.0 + Z * Z / size)).clamp(0.0, 100.0))
}

/// The mean of paired differences and its interval, in points. Half a win for each side is added to the variance,
/// as Agresti and Min propose, so that a few flips in one direction do not look certain.
pub fn paired_interval(differences: &[Weighted]) -> (f64, [f64; 2]) {
    let (mean, size) = mean_and_size(differences);
    let total: f64 = differences.iter().map(|(_, weight)| weight).sum();
    let variance = differences
        .iter()
        .map(|(difference, weight)| (weight * (difference - mean) / total).powi(2))
        .sum::<f64>()
        + 1.0 / (size * size);
    let reach = t_point(size - 1.0) * variance.sqrt();
    (
        100.0 * mean,
        [mean - reach, mean + reach].map(|end| 100.0 * end.clamp(-1.0, 1.0)),
    )
}

/// The mean of scores from 0 to 100 and, if there are two or more, its interval.
pub fn mean_interval(scores: &[f64]) -> (f64, Option<[f64; 2]>) {
    let count = scores.len() as f64;
    let mean = scores.iter().sum::<f64>() / count;
    let reach = || {
        t_point(count - 1.0)
            * (scores
                .iter()
                .map(|score| (score - mean).powi(2))
                .sum::<f64>()
                / (count - 1.0)
                / count)
                .sqrt()
    };
    (
        mean,
        (scores.len() > 1)
            .then(|| [mean - reach(), mean + reach()].map(|end| end.clamp(0.0, 100.0))),
    )
}

/// By linear interpolation, of values in rising order.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    let position = share * (sorted.len() - 1) as f64;
    let (below, above) = (
        sorted[position.floor() as usize],
        sorted[position.ceil() as usize],
    );
    below + (above - below) * position.fract()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn close(found: [f64; 2], expected: [f64; 2]) {
        assert!(
            found
                .iter()
                .zip(expected)
                .all(|(a, b)| (a - b).abs() < 0.02),
            "{found:?} against {expected:?}"
        );
    }

    #[test]
    fn intervals_match_the_textbook() {
        let eight_of_ten: Vec<Weighted> =
            (0..10).map(|index| (f64::from(index < 8), 3.0)).collect();
        close(share_interval(&eight_of_ten), [49.02, 94.33]);
        close(share_interval(&[(0.0, 1.0); 30]), [0.0, 11.35]);
        close(
            mean_interval(&[60.0, 70.0, 80.0]).1.unwrap(),
            [45.16, 94.84],
        );
        close([t_point(6.0), t_point(30.0)], [2.447, 2.042]);
    }

    #[test]
    fn four_flips_are_noise_and_ten_are_not() {
        let flips = |count: usize| {
            paired_interval(&Vec::from_iter(
                (0..30).map(|index| (f64::from(index < count), 1.0)),
            ))
            .1[0]
        };
        assert!(flips(4) < 0.0 && flips(10) > 0.0);
    }
}
