//! The command line: arguments and printing only.

mod apply;
mod arguments;
mod audit;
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
#[cfg(feature = "server")]
mod operator;
mod output;
mod pack;
mod reach_audit;
mod report;
mod resume;
mod root;
mod round;
mod run;
mod score;
mod stored_runs;
mod submit;

pub use commands::main;
