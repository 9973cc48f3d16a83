//! The command line: arguments and printing only.

mod apply;
mod arguments;
mod audit;
#[cfg(feature = "server")]
mod board_admin;
mod choices;
mod commands;
mod conclusion;
mod config;
mod families;
mod gate;
mod generate;
mod grade;
mod leaderboard;
mod mcp;
mod mine;
mod output;
mod pack;
mod reach_audit;
mod report;
mod resume;
mod root;
mod run;
mod score;
mod stored_runs;
mod submit;

pub use commands::main;
