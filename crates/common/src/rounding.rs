//! Rounding, as the official scripts do it.

/// Python's `round`, which works on the exact decimal value.
pub fn round(value: f64, decimals: usize) -> f64 {
    format!("{value:.decimals$}").parse().unwrap_or(value)
}
