//! The folder that replies are applied to, and are confined to.

use std::borrow::Cow;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::read::{list_files, read_text, unwritable};
use super::transaction;
use crate::edit::{Action, Edit};
use crate::engine;
use crate::formats::format::Format;
use crate::formats::reply::parse_reply;
use crate::patched::Patched;
use crate::paths::{normalize, relative_name};
use crate::refusal::{Reason, Refusal};
use crate::workspace::Workspace;

/// A project's folder. No reply can reach outside it or into `.git`, by `..`, an absolute path or a
/// link.
pub struct Root {
    folder: PathBuf,
}

impl Root {
    /// Fails unless `folder` is an existing folder.
    pub fn open(folder: &Path) -> io::Result<Self> {
        let folder = folder.canonicalize()?;
        if folder.is_dir() {
            Ok(Self { folder })
        } else {
            Err(ErrorKind::NotADirectory.into())
        }
    }

    /// The folder's absolute path, with links followed.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Applies a reply to the folder, whole or not at all. Without a `format`, it is detected.
    ///
    /// It is [`plan_reply`](Self::plan_reply) and then [`write`](Self::write).
    pub fn apply(&self, reply: &str, format: Option<Format>) -> Result<Patched, Refusal> {
        let patched = self.plan_reply(reply, format)?;
        self.write(&patched)?;
        Ok(patched)
    }

    /// Works out what a reply would change, and writes nothing. Without a `format`, it is detected.
    pub fn plan_reply(&self, reply: &str, format: Option<Format>) -> Result<Patched, Refusal> {
        let (_, edits) = parse_reply(reply, format)?;
        self.plan(&edits)
    }

    /// As `plan_reply`, for edits that are parsed already.
    #[doc(hidden)]
    pub fn plan(&self, edits: &[Edit]) -> Result<Patched, Refusal> {
        let patched = engine::apply(self, edits)?;
        if let Some(edit) = edits.iter().find(|edit| self.removes_link(edit)) {
            let why = "is a link, and it is unclear whether the link or its target should go";
            return Err(unwritable(&edit.path, why));
        }
        Ok(patched)
    }

    /// Writes every file of a plan, or none.
    ///
    /// The new texts are staged beside their targets and then renamed, and a failure is rolled
    /// back. A file that has changed since the plan read it is refused.
    ///
    /// Paths are checked when the plan is made. So `patched` must come from
    /// [`plan_reply`](Self::plan_reply) on this root, with no path added.
    pub fn write(&self, patched: &Patched) -> Result<(), Refusal> {
        transaction::write(&self.folder, patched, |from, to| fs::rename(from, to))
    }

    fn removes_link(&self, edit: &Edit) -> bool {
        matches!(edit.action, Action::Delete(_) | Action::Rename(_))
            && self.folder.join(&edit.path).is_symlink()
    }

    /// The file's name in the project, once links are followed as far as its path exists.
    fn real_name(&self, file: &Path) -> Option<String> {
        let existing = file
            .ancestors()
            .find(|part| part.symlink_metadata().is_ok());
        let existing = existing.unwrap_or(&self.folder);
        let missing = file.strip_prefix(existing).ok()?;
        let real = existing.canonicalize().ok()?.join(missing);
        relative_name(&real, &self.folder)
    }
}

impl Workspace for Root {
    fn read(&self, path: &str) -> Result<Option<Cow<'_, str>>, Refusal> {
        Ok(read_text(&self.folder, path)?.map(Cow::from))
    }

    fn paths(&self) -> Vec<String> {
        list_files(&self.folder)
    }

    /// Follows links, so that none leads out of the root or into `.git`.
    fn resolve(&self, path: &str) -> Result<String, Refusal> {
        let below_root = relative_name(Path::new(path), &self.folder);
        let name = normalize(below_root.as_deref().unwrap_or(path))?;
        let Some(real_name) = self.real_name(&self.folder.join(name)) else {
            let message = format!("`{path}` leads out of the project through a link.");
            return Err(Reason::OutsideRoot.because(message));
        };
        normalize(&real_name)
    }
}
