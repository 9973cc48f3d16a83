//! Compares two sources as syntax trees, comments included.
//!
//! `roles`, `separators` and `spelling` list the differences that carry no meaning. The other files hold what the
//! grammars get wrong. `tests/real/test_pairs.py` checks all of it against the languages' parsers.

mod comparison;
mod line_breaks;
mod macros;
mod parentheses;
mod python_operators;
mod roles;
mod separators;
mod sibling;
mod spelling;
mod stream;
mod swift;
mod swift_tokens;
#[cfg(test)]
mod tests;
mod touching;

pub use comparison::{Comparison, compare};
