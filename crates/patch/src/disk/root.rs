//! The folder that replies are applied to, and are confined to.

use std::borrow::Cow;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::journal;
use super::lock::Lock;
use super::read::{list_all_below, list_files, read_text, unwritable};
use super::stage::mode_of;
use super::transaction::Transaction;
use crate::edit::Edit;
use crate::engine;
use crate::formats::format::Format;
use crate::mode::Mode;
use crate::patched::Patched;
use crate::paths::{normalize, relative_name};
use crate::purpose::Purpose;
use crate::reader::request::Request;
use crate::refusal::{Reason, Refusal};
use crate::workspace::Workspace;

/// A project's folder. No reply can reach outside it or into `.git`, by `..`, an absolute path or a
/// link.
pub struct Root {
    folder: PathBuf,
}

impl Root {
    /// Fails unless `folder` is an existing folder. If a process was killed while it wrote there,
    /// its work is finished or rolled back.
    pub fn open(folder: &Path) -> io::Result<Self> {
        let folder = folder.canonicalize()?;
        if !folder.is_dir() {
            return Err(ErrorKind::NotADirectory.into());
        }
        let root = Self { folder };
        if journal::is_left_in(&root.folder) {
            root.lock()
                .map_err(|refusal| io::Error::other(refusal.message))?;
        }
        Ok(root)
    }

    /// The folder's absolute path, with links followed.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Applies a reply to the folder, whole or not at all. Without a `format`, it is detected.
    ///
    /// It is [`plan_reply`](Self::plan_reply) and then [`write`](Self::write), while any other
    /// process that would write here waits.
    pub fn apply(&self, reply: &str, format: Option<Format>) -> Result<Patched, Refusal> {
        let locked = self.lock()?;
        let patched = Request::read(self, reply, format, Purpose::Write)?.plan()?;
        locked.write(&patched)?;
        Ok(patched)
    }

    /// Works out what a reply would change, and writes nothing. Without a `format`, it is detected.
    pub fn plan_reply(&self, reply: &str, format: Option<Format>) -> Result<Patched, Refusal> {
        let _locked = self.lock()?;
        Request::read(self, reply, format, Purpose::Write)?.plan()
    }

    /// As `plan_reply`, for edits that are parsed already. The caller holds the lock.
    #[doc(hidden)]
    pub fn plan(&self, edits: &[Edit]) -> Result<Patched, Refusal> {
        engine::apply(self, edits, Purpose::Write)
    }

    /// Writes every file of a plan from [`plan_reply`](Self::plan_reply) on this root, or none.
    ///
    /// The new texts are staged beside their targets and then renamed, and a failure is rolled
    /// back. A file that has changed since the plan read it is refused.
    pub fn write(&self, patched: &Patched) -> Result<(), Refusal> {
        self.lock()?.write(patched)
    }

    /// Waits for any other process that writes here, and ends what a killed one left.
    #[doc(hidden)]
    pub fn lock(&self) -> Result<Locked<'_>, Refusal> {
        let folder = &self.folder;
        let refusal = |what: &str, error| {
            Reason::Unwritable.because(format!("{what} {}: {error}.", folder.display()))
        };
        let lock = Lock::take(folder).map_err(|error| refusal("Cannot lock", error))?;
        journal::recover(folder).map_err(|error| refusal("In", error))?;
        Ok(Locked {
            folder,
            _lock: lock,
        })
    }

    /// The path in the project, as the reply spells it.
    fn spelled_name(&self, path: &str) -> Result<String, Refusal> {
        let below_root = relative_name(Path::new(path), &self.folder);
        normalize(below_root.as_deref().unwrap_or(path))
    }

    /// Empty for the root itself. `spelling` is what a refusal names.
    fn follow_links(&self, name: &str, spelling: &str) -> Result<String, Refusal> {
        let Some(real_name) = self.real_name(&self.folder.join(name)) else {
            let message = format!("`{spelling}` leads out of the project through a link.");
            return Err(Reason::OutsideRoot.because(message));
        };
        // It would be taken for the end of a folder's name.
        if real_name.contains('\\') {
            return Err(unwritable(
                spelling,
                "leads to a name that holds a backslash",
            ));
        }
        Ok(real_name)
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

/// A root in which no other process writes.
#[doc(hidden)]
pub struct Locked<'a> {
    folder: &'a Path,
    _lock: Lock,
}

impl Locked<'_> {
    pub(crate) fn folder(&self) -> &Path {
        self.folder
    }

    pub(crate) fn transaction<'t>(&'t self, plan: &'t Patched) -> Result<Transaction<'t>, Refusal> {
        Transaction::new(self.folder, plan)
    }

    pub fn write(&self, patched: &Patched) -> Result<(), Refusal> {
        self.transaction(patched)?
            .run(|from, to| fs::rename(from, to))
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
        let name = self.spelled_name(path)?;
        normalize(&self.follow_links(&name, path)?)
    }

    fn resolve_folder(&self, path: &str) -> Result<String, Refusal> {
        let name = self.spelled_name(path)?;
        let Some((folder, file)) = name.rsplit_once('/') else {
            return Ok(name);
        };
        normalize(&format!("./{}/{file}", self.follow_links(folder, path)?))
    }

    fn has_folder(&self, path: &str) -> bool {
        self.folder.join(path).is_dir()
    }

    fn files_in_the_way(&self, path: &str) -> Vec<String> {
        list_all_below(&self.folder, path)
    }

    fn name(&self) -> Option<&str> {
        self.folder.file_name()?.to_str()
    }

    fn has_modes(&self) -> bool {
        cfg!(unix)
    }

    fn mode(&self, path: &str) -> Mode {
        let metadata = self.folder.join(path).symlink_metadata();
        metadata.map_or(Mode::Plain, |metadata| mode_of(&metadata))
    }
}
