//! The outcome of a reply that applies.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::diff::Hunk;
use crate::rung::Rung;

/// The outcome of a reply that applies.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Patched {
    /// The new text of each file that changes; `None` deletes it.
    pub files: BTreeMap<String, Option<String>>,
    /// The edits, grouped by file.
    pub edits: Vec<Applied>,
    /// The text that each changed file had when it was read.
    pub(crate) before: BTreeMap<String, Option<String>>,
    /// Where a file changed, if one pass of blocks is all that happened to it.
    pub(crate) hunks: BTreeMap<String, Vec<Hunk>>,
    /// The path that a renamed file came from.
    pub(crate) renamed_from: BTreeMap<String, String>,
}

/// One edit as it was applied.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Applied {
    /// The file that it changed.
    pub file: String,
    /// `modify`, `create`, `rewrite`, `delete`, `rename`, or `already-applied`.
    pub action: &'static str,
    /// The first and last line that it quoted, from 1.
    pub lines: Option<[usize; 2]>,
    /// How its search text matched.
    #[serde(rename = "match")]
    pub rung: Rung,
    /// The lines, blank ones aside, that it quotes and leaves unchanged.
    #[serde(skip)]
    #[doc(hidden)]
    pub echoed: usize,
}

/// The values of [`Applied::action`].
#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Effect {
    Modify,
    Create,
    Rewrite,
    Delete,
    Rename,
    AlreadyApplied,
}
