//! Compares two sources as syntax trees, comments included.
//!
//! `roles` and `spelling` list the differences that carry no meaning. Changing one changes
//! verdicts: raise the edition.

mod comparison;
mod line_breaks;
mod roles;
mod spelling;
mod stream;
#[cfg(test)]
mod tests;

pub use comparison::{Comparison, compare};
