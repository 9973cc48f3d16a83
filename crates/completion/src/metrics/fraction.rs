//! Matches out of a total, kept as whole numbers so that sums are exact in any order.

use std::ops::AddAssign;

#[derive(Debug, Clone, Copy, Default)]
pub struct Fraction {
    pub matches: usize,
    pub total: usize,
}

impl Fraction {
    /// From 0 to 1, and 0 without a total.
    pub fn share(self) -> f64 {
        self.matches as f64 / self.total.max(1) as f64
    }
}

impl AddAssign for Fraction {
    fn add_assign(&mut self, other: Self) {
        self.matches += other.matches;
        self.total += other.total;
    }
}
