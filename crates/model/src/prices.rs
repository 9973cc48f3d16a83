//! What tokens cost.

use crate::answer::Usage;

const TOKENS_PER_PRICE: f64 = 1e6;
/// Of the input price, as Anthropic and OpenAI bill it.
pub const CACHE_WRITE_FACTOR: f64 = 1.25;
/// Anthropic's, for a write that is kept for an hour.
const LONG_CACHE_WRITE_FACTOR: f64 = 2.0;

/// US dollars for a million tokens.
#[derive(Clone, Copy)]
pub struct Prices {
    pub(crate) input: f64,
    pub(crate) cached: f64,
    pub(crate) cache_write: f64,
    pub(crate) output: f64,
}

impl Usage {
    /// Gives it a cost at these prices, unless it has one.
    pub fn price_at(&mut self, prices: Option<Prices>) {
        self.cost = self.cost.or_else(|| prices?.of(*self));
    }
}

impl Prices {
    /// `None` if the provider did not say how many tokens it counted.
    pub fn of(self, usage: Usage) -> Option<f64> {
        let input = usage.input?;
        let cached = usage.cached.unwrap_or(0).min(input);
        let written = usage.cache_writes.unwrap_or(0).min(input - cached);
        let written_for_long = usage.long_cache_writes.unwrap_or(0).min(written);
        let bill = [
            (input - cached - written, self.input),
            (cached, self.cached),
            (written - written_for_long, self.cache_write),
            (written_for_long, self.input * LONG_CACHE_WRITE_FACTOR),
            (usage.output?, self.output),
        ];
        let total: f64 = bill
            .map(|(tokens, price)| tokens as f64 * price)
            .iter()
            .sum();
        Some(total / TOKENS_PER_PRICE)
    }
}
