//! The commands of a leaderboard's operator.

mod commands;
mod database;
mod datasets;
mod hide;
mod rounds;
mod tokens;

pub use commands::Admin;
pub use rounds::RoundKeeping;
