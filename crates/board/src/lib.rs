//! The leaderboard: its rules, the upload format, the client and the server.

mod formula;
pub mod local;
mod names;
pub mod recheck;
mod rules;
#[cfg(feature = "server")]
pub mod server;
pub mod upload;
