//! The names of boards.

use std::fmt::Display;

use repobench_patch::Format;
use repobench_run::Mode;

/// Scores are comparable only within one format and mode. `tasks` is an edition, for its standard
/// runs, or the digest of any other tasks.
pub fn edit_board(tasks: impl Display, format: Format, mode: Mode) -> String {
    match mode {
        Mode::OneReply => format!("edit-{tasks}-{format}"),
        Mode::Turns { .. } => format!("edit-{tasks}-{format}-{}", mode.code()),
        Mode::Tools { .. } | Mode::Agent => format!("edit-{tasks}-{}", mode.code()),
    }
}
