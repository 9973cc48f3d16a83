//! The folder in which an agent works. No link is followed, to read or to remove.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, Metadata};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use repobench_common::{FolderChanges, MAX_REPLY_BYTES};
use tempfile::TempDir;

use super::leftovers::{is_build_folder, is_hidden, is_new_source};

/// New files and folders, outside those that are passed over.
const MOST_NEW_ENTRIES: usize = 10_000;

/// Its name is random, for a task's id holds the seed.
pub struct TaskFolder(TempDir);

impl TaskFolder {
    pub fn create(files: &BTreeMap<String, String>, request: &str) -> io::Result<Self> {
        let folder = Self(tempfile::Builder::new().prefix("work-").tempdir()?);
        fs::write(folder.request(), request)?;
        for (path, text) in files {
            let mut parts = Path::new(path).components();
            if !parts.all(|part| matches!(part, Component::Normal(_))) {
                return Err(io::Error::other(format!(
                    "the task's path {path} leaves its folder"
                )));
            }
            let file = folder.project().join(path);
            fs::create_dir_all(file.parent().unwrap_or(folder.root()))?;
            fs::write(file, text)?;
        }
        Ok(folder)
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn project(&self) -> PathBuf {
        self.root().join("project")
    }

    pub fn request(&self) -> PathBuf {
        self.root().join("request.md")
    }

    pub fn changes_from(&self, files: &BTreeMap<String, String>) -> FolderChanges {
        let mut survey = Survey::of(self.project(), files);
        let refusal = self.check_is_there().and_then(|()| survey.walk()).err();
        let mut changes = survey.changes;
        if refusal.is_none() {
            changes.extend(
                survey
                    .unseen
                    .into_iter()
                    .map(|path| (path.to_owned(), None)),
            );
        }
        FolderChanges {
            files: changes,
            refusal,
        }
    }

    fn check_is_there(&self) -> Result<(), String> {
        let is_folder = |path: &Path| path.symlink_metadata().is_ok_and(|found| found.is_dir());
        if is_folder(self.root()) && is_folder(&self.project()) {
            return Ok(());
        }
        Err("The task's folder is gone, or is now a link.".to_owned())
    }
}

struct Survey<'a> {
    root: PathBuf,
    files: &'a BTreeMap<String, String>,
    unseen: BTreeSet<&'a str>,
    changes: BTreeMap<String, Option<String>>,
    /// Found and not yet entered, each with its last slash.
    folders: Vec<String>,
    new_entries: usize,
    bytes_left: u64,
}

impl<'a> Survey<'a> {
    fn of(root: PathBuf, files: &'a BTreeMap<String, String>) -> Self {
        let given: usize = files.values().map(String::len).sum();
        Self {
            root,
            files,
            unseen: files.keys().map(String::as_str).collect(),
            changes: BTreeMap::new(),
            folders: vec![String::new()],
            new_entries: 0,
            bytes_left: (given + MAX_REPLY_BYTES) as u64,
        }
    }

    fn walk(&mut self) -> Result<(), String> {
        while let Some(folder) = self.folders.pop() {
            let unreadable = |error| format!("The folder ./{folder} cannot be read: {error}.");
            for entry in fs::read_dir(self.root.join(&folder)).map_err(unreadable)? {
                let entry = entry.map_err(unreadable)?;
                let found = entry.metadata().map_err(unreadable)?;
                self.visit(&folder, &entry.file_name().to_string_lossy(), &found)?;
            }
        }
        Ok(())
    }

    /// `found` is about the entry itself, not about what a link leads to.
    fn visit(&mut self, folder: &str, name: &str, found: &Metadata) -> Result<(), String> {
        let path = format!("{folder}{name}");
        let is_given = self.unseen.remove(path.as_str());
        if !is_given && !self.holds_given_files(&path) {
            self.count_new_entry()?;
            if is_hidden(name) || (is_build_folder(name) && !found.is_file()) {
                return Ok(());
            }
        }
        if found.is_symlink() {
            Err(format!("{path} is a link, which is not followed."))
        } else if found.is_dir() && !is_given {
            self.folders.push(path + "/");
            Ok(())
        } else if is_given || is_new_source(&path, self.files) {
            self.read(path, found)
        } else {
            Ok(())
        }
    }

    fn holds_given_files(&self, path: &str) -> bool {
        let prefix = format!("{path}/");
        let first = self.files.range(prefix.clone()..).next();
        first.is_some_and(|(known, _)| known.starts_with(&prefix))
    }

    fn count_new_entry(&mut self) -> Result<(), String> {
        self.new_entries += 1;
        if self.new_entries > MOST_NEW_ENTRIES {
            return Err(format!(
                "The folder holds over {MOST_NEW_ENTRIES} new files and folders."
            ));
        }
        Ok(())
    }

    fn read(&mut self, path: String, found: &Metadata) -> Result<(), String> {
        if !found.is_file() || is_hard_link(found) {
            return Err(format!(
                "{path} is a hard link or no ordinary file, and is not read."
            ));
        }
        self.bytes_left = (self.bytes_left.checked_sub(found.len()))
            .ok_or_else(|| format!("The files have grown by over {MAX_REPLY_BYTES} bytes."))?;
        let mut text = String::new();
        fs::File::open(self.root.join(&path))
            .and_then(|file| file.take(found.len()).read_to_string(&mut text))
            .map_err(|error| format!("{path} cannot be read as UTF-8 text: {error}."))?;
        if self.files.get(&path) != Some(&text) {
            self.changes.insert(path, Some(text));
        }
        Ok(())
    }
}

/// Its other name may lie outside the folder.
#[cfg(unix)]
fn is_hard_link(found: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(found) > 1
}

#[cfg(not(unix))]
fn is_hard_link(_found: &Metadata) -> bool {
    false
}
