//! Writes a reply in a given format.

use super::format::Format;
use super::{codex_patch, json, search_replace, udiff, whole, xml};
use crate::file_change::FileChange;

impl Format {
    /// A reply that makes these changes.
    #[doc(hidden)]
    pub fn render<'a>(self, changes: impl IntoIterator<Item = &'a FileChange<'a>>) -> String {
        let changes: Vec<&FileChange> = changes.into_iter().collect();
        match self {
            Self::Xml | Self::Selectors => xml::render(&changes, self),
            Self::SearchReplace => search_replace::render(&changes),
            Self::Udiff => udiff::render(&changes),
            Self::Patch => codex_patch::render(&changes),
            Self::Json => json::render(&changes),
            Self::Whole => whole::render(&changes),
        }
    }
}
