//! What repobench's other crates need. It may change in any release.

pub use crate::disk::root::Locked;
pub use crate::disk::undo::UndoRecords;
pub use crate::edit::{Action, Block, Edit};
pub use crate::editor::closest::closest_lines;
pub use crate::engine::block_numbered;
pub use crate::fence::fence_for;
pub use crate::file_change::{FileChange, edits_between};
pub use crate::file_types::may_hold_keys;
pub use crate::formats::json::edits_from_value;
pub use crate::formats::tutorial::tutorial;
pub use crate::limits::{MAX_FILE_BYTES, MAX_REPLY_BYTES};
pub use crate::purpose::Purpose;
pub use crate::reader::reasoning::without_reasoning;
pub use crate::reader::reply::read_reply;
pub use crate::reader::request::Request;
pub use crate::refusal::RefusedEdit;
pub use crate::review::{Changed, Review};
pub use crate::text::{indent_of, is_blank, join_lines};
pub use crate::workspace::Workspace;

/// Line differences, and their printing.
pub mod diff {
    pub use crate::diff::{Hunk, hunks};
    pub use crate::text::{lines, lines_with_ends, most_lines};
    pub use crate::unified::{between, header_range, push_marked, unified};
}
