//! What repobench's other crates need. It may change in any release.

pub use crate::edit::{Action, Block, Edit};
pub use crate::engine::apply;
pub use crate::fence::fence_for;
pub use crate::file_change::{FileChange, edits_between};
pub use crate::formats::json::edits_from_value;
pub use crate::formats::reasoning::without_reasoning;
pub use crate::formats::reply::{parse_reply, read_reply};
pub use crate::formats::tutorial::tutorial;
pub use crate::limits::{MAX_FILE_BYTES, MAX_REPLY_BYTES};
pub use crate::review::{Changed, Review};
pub use crate::text::{indent_of, is_blank, join_lines};
pub use crate::workspace::Workspace;

/// Line differences, and their printing.
pub mod diff {
    pub use crate::diff::{Hunk, hunks};
    pub use crate::text::{lines, lines_with_ends, most_lines};
    pub use crate::unified::{between, header_range, push_marked, unified};
}
