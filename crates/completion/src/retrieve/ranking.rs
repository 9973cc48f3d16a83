//! The arithmetic that retrievers share.

/// The candidates from the highest score to the lowest. Ties keep their order.
pub fn best_first(scores: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    order
}

/// The size of two sets' intersection over that of their union.
pub fn jaccard(shared: usize, first_size: usize, second_size: usize) -> f64 {
    shared as f64 / (first_size + second_size - shared).max(1) as f64
}
