//! The patch engine: a reply becomes edits, and edits become new text, whole or not at all.

mod block;
mod changes;
mod closest;
mod diff;
mod disk;
mod document;
mod edit;
mod engine;
mod formats;
mod fragment;
mod hint;
mod indent;
mod limits;
mod locate;
mod paths;
mod placeholder;
mod reasoning;
mod refusal;
mod render;
mod respell;
mod review;
#[cfg(test)]
mod tests;
mod text;
mod tutorial;

pub use disk::Root;
use edit::{Action, Block, Edit, Hint};
use engine::Workspace;
pub use engine::{Applied, Patched};
pub use formats::Format;
use limits::{MAX_EDITS, MAX_FILE_BYTES, MAX_REPLY_BYTES};
pub use locate::Rung;
pub use refusal::{Reason, Refusal};
use text::{indent_of, is_blank, join_lines};

/// Applies a reply to files in memory, given by path. Without a `format`, it is detected.
pub fn apply(
    files: &std::collections::BTreeMap<String, String>,
    reply: &str,
    format: Option<Format>,
) -> Result<Patched, Refusal> {
    engine::apply(files, &formats::parse_reply(reply, format)?.1)
}

/// What repobench's other crates need. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub mod diff {
        pub use crate::diff::*;
    }

    pub use crate::disk::read_reply;
    pub use crate::edit::{Action, Block, Edit};
    pub use crate::engine::{Workspace, apply};
    pub use crate::formats::{edits_from_value, fence_for, parse_reply};
    pub use crate::limits::{MAX_FILE_BYTES, MAX_REPLY_BYTES};
    pub use crate::reasoning::without_reasoning;
    pub use crate::render::{FileChange, edits_between};
    pub use crate::review::{Changed, Review};
    pub use crate::text::{indent_of, is_blank, join_lines};
    pub use crate::tutorial::tutorial;
}
