//! What tokens cost.

use crate::answer::Usage;

const TOKENS_PER_PRICE: f64 = 1e6;

/// US dollars for a million tokens.
#[derive(Clone, Copy)]
pub struct Prices {
    pub(crate) input: f64,
    pub(crate) cached: f64,
    pub(crate) output: f64,
}

impl Prices {
    /// `None` if the provider did not say how many tokens it counted.
    pub fn of(self, usage: Usage) -> Option<f64> {
        let input = usage.input?;
        let cached = usage.cached.unwrap_or(0).min(input);
        let for_fresh = (input - cached) as f64 * self.input;
        let for_cached = cached as f64 * self.cached;
        let for_output = usage.output? as f64 * self.output;
        Some((for_fresh + for_cached + for_output) / TOKENS_PER_PRICE)
    }
}
