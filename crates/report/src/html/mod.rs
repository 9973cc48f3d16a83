//! Pages: the report, and the parts that it shares with the leaderboard's site.

mod page;
mod parts;
mod report;
pub mod task;

pub use page::page;
pub use parts::{conclusion_card, score_bar};
pub use report::report;
