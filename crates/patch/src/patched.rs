//! The outcome of a reply that applies.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::diff::Hunk;
use crate::mode::Mode;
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
    /// The modes of the changed files that are not plain, before and after.
    pub(crate) modes_before: BTreeMap<String, Mode>,
    pub(crate) modes: BTreeMap<String, Mode>,
    /// The very bits that a file is to have, where they are known.
    pub(crate) permissions: BTreeMap<String, u32>,
    /// Diffs do so, as in git.
    pub(crate) removes_empty_folders: bool,
    /// What the user should know of the reply, such as code that was taken for an example.
    #[doc(hidden)]
    pub notes: Vec<String>,
}

impl Patched {
    pub(crate) fn mode_before(&self, path: &str) -> Mode {
        self.modes_before.get(path).copied().unwrap_or(Mode::Plain)
    }

    pub(crate) fn mode_after(&self, path: &str) -> Mode {
        self.modes.get(path).copied().unwrap_or(Mode::Plain)
    }

    /// The path that the file had before the reply.
    pub(crate) fn origin<'a>(&'a self, path: &'a str) -> &'a str {
        match self.renamed_from.get(path) {
            Some(from) if self.before.contains_key(from) => from,
            _ => path,
        }
    }

    pub(crate) fn text_before(&self, path: &str) -> Option<&str> {
        self.before.get(self.origin(path))?.as_deref()
    }
}

/// One edit as it was applied.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Applied {
    /// The file that it changed.
    pub file: String,
    /// `modify`, `create`, `rewrite`, `delete`, `rename`, `copy`, `mode`, or `already-applied`.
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
    Copy,
    Mode,
    AlreadyApplied,
}
