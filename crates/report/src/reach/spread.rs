//! How likely each value of a quantity is, on an even grid.

#[derive(Clone)]
pub struct Spread {
    first: f64,
    step: f64,
    /// They add up to 1.
    shares: Vec<f64>,
}

impl Spread {
    pub fn new(first: f64, step: f64, weights: &[f64]) -> Self {
        let total: f64 = weights.iter().sum();
        Self {
            first,
            step,
            shares: weights.iter().map(|weight| weight / total).collect(),
        }
    }

    fn value(&self, position: usize) -> f64 {
        self.first + self.step * position as f64
    }

    /// Each grid point's share is taken to lie evenly round it.
    pub fn quantile(&self, wanted: f64) -> f64 {
        let mut below = 0.0;
        for (position, share) in self.shares.iter().enumerate() {
            if below + share >= wanted {
                return self.value(position) + self.step * ((wanted - below) / share - 0.5);
            }
            below += share;
        }
        self.value(self.shares.len() - 1)
    }

    /// With all that lies beyond `low` or `high` piled up there.
    pub fn clamped(&self, low: f64, high: f64) -> Self {
        let mut shares = vec![0.0; self.shares.len()];
        for (position, share) in self.shares.iter().enumerate() {
            let moved = (self.value(position).max(low).min(high) - self.first) / self.step;
            shares[moved.round() as usize] += share;
        }
        Self { shares, ..*self }
    }

    /// Of the sum of two independent quantities on grids of the same step.
    fn plus(&self, other: &Self) -> Self {
        let mut shares = vec![0.0; self.shares.len() + other.shares.len() - 1];
        for (position, own) in self.shares.iter().enumerate() {
            for (sum, theirs) in shares[position..].iter_mut().zip(&other.shares) {
                *sum += own * theirs;
            }
        }
        Self {
            first: self.first + other.first,
            step: self.step,
            shares,
        }
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&Self {
            first: -other.value(other.shares.len() - 1),
            step: other.step,
            shares: other.shares.iter().rev().copied().collect(),
        })
    }

    /// Of the mean of one or more independent quantities.
    pub fn mean_of(spreads: &[&Self]) -> Option<Self> {
        let (first, rest) = spreads.split_first()?;
        let sum = rest
            .iter()
            .fold((*first).clone(), |sum, spread| sum.plus(spread));
        let count = spreads.len() as f64;
        Some(Self {
            first: sum.first / count,
            step: sum.step / count,
            ..sum
        })
    }
}
