//! The leaderboard: its formula, the upload format, the client and the server.

mod formula;
pub mod local;
mod names;
#[cfg(feature = "server")]
pub mod server;
pub mod upload;
