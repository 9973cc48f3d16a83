//! Pages: the report, and the parts that it shares with the leaderboard's site.

mod browser;
mod charts;
mod page;
mod reach_charts;
mod report;
mod sections;
mod transcript;

pub use charts::score_bar;
pub use page::page;
pub use report::report;
