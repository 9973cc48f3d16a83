//! A leaderboard over run folders.

mod contest;
mod ranked;

pub use contest::rank;
pub use ranked::{RankedModel, Ranking};
