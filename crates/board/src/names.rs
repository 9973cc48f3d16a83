//! The names of boards.

use repobench_patch::Format;

/// Scores are comparable only within one edition and format.
pub fn edit_board(edition: u32, format: Format) -> String {
    format!("edit-{edition}-{format}")
}
