//! What the engine needs of a project, in memory or on disk.

use std::borrow::Cow;

use crate::mode::Mode;
use crate::paths;
use crate::refusal::Refusal;

/// The files that edits are applied to.
#[doc(hidden)]
pub trait Workspace {
    /// `None` when there is no such file. The text of a link is the path that it leads to.
    fn read(&self, path: &str) -> Result<Option<Cow<'_, str>>, Refusal>;

    fn paths(&self) -> Vec<String>;

    /// The one name of the file that `path` leads to.
    fn resolve(&self, path: &str) -> Result<String, Refusal> {
        paths::normalize(path)
    }

    /// As `resolve`, but a link at the end of the path is not followed.
    fn resolve_folder(&self, path: &str) -> Result<String, Refusal> {
        self.resolve(path)
    }

    fn has_folder(&self, path: &str) -> bool;

    /// Every file and link below a folder that stands in the way of a file.
    fn files_in_the_way(&self, _path: &str) -> Vec<String> {
        Vec::new()
    }

    /// The name of the project's own folder.
    fn name(&self) -> Option<&str> {
        None
    }

    /// Whether its files are more than text.
    fn has_modes(&self) -> bool {
        false
    }

    fn mode(&self, _path: &str) -> Mode {
        Mode::Plain
    }
}
