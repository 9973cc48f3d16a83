//! What the engine needs of a project, in memory or on disk.

use std::borrow::Cow;

use crate::paths;
use crate::refusal::Refusal;

/// The files that edits are applied to.
#[doc(hidden)]
pub trait Workspace {
    /// `None` when there is no such file.
    fn read(&self, path: &str) -> Result<Option<Cow<'_, str>>, Refusal>;

    fn paths(&self) -> Vec<String>;

    /// The one name of the file that `path` leads to.
    fn resolve(&self, path: &str) -> Result<String, Refusal> {
        paths::normalize(path)
    }
}
