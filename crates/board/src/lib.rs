//! The leaderboard: its formula, the upload format, the client and the server.

pub mod formula;
pub mod local;
#[cfg(feature = "server")]
pub mod server;
pub mod upload;

use repobench_patch::Format;

/// Scores are comparable only within one edition and format.
pub fn edit_board(edition: u32, format: Format) -> String {
    format!("edit-{edition}-{format}")
}
