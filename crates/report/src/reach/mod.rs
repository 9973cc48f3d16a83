//! Reach: the fit, and the figures, words and comparison that come of it.

mod comparison;
mod detail;
mod fit;
#[cfg(test)]
mod simulation;
mod spread;
mod view;

pub use comparison::ReachComparison;
pub use detail::{FamilyReach, ReachDetail, Trial};
pub use fit::{OpenInterval, Reach};
pub use view::{headline, limit_text, notes, tables};
