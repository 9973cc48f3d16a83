//! A project's files as a reply has left them so far. The project itself is only read.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::diff::Hunk;
use crate::mode::Mode;
use crate::patched::{Applied, Patched};
use crate::paths::{folders_above, normalize};
use crate::refusal::{Reason, Refusal};
use crate::workspace::Workspace;

const MOST_NAMESAKES_SHOWN: usize = 8;

/// A file on its way to another path.
#[derive(Clone)]
pub struct Carried {
    text: String,
    mode: Mode,
    /// Its path before the reply. A copy has none.
    pub origin: Option<String>,
}

pub struct Draft<'a> {
    pub workspace: &'a dyn Workspace,
    /// Its `before` holds each file that was read, and its `files` each that was set.
    patched: Patched,
    /// What each spelling of a path leads to. On disk, finding out takes a system call for each
    /// folder.
    resolved: BTreeMap<&'a str, String>,
    /// The workspace's paths, once they are needed.
    listing: Option<Vec<String>>,
}

impl<'a> Draft<'a> {
    pub fn new(workspace: &'a dyn Workspace) -> Self {
        Self {
            workspace,
            patched: Patched::default(),
            resolved: BTreeMap::new(),
            listing: None,
        }
    }

    pub fn resolve(&mut self, spelling: &'a str) -> Result<String, Refusal> {
        if let Some(path) = self.remade_path(spelling) {
            return Ok(path);
        }
        if let Some(path) = self.resolved.get(spelling) {
            return Ok(path.clone());
        }
        let path = self.workspace.resolve(spelling)?;
        self.resolved.insert(spelling, path.clone());
        Ok(path)
    }

    /// As `resolve`, for the link itself where the path ends in one.
    pub fn resolve_folder(&self, spelling: &str) -> Result<String, Refusal> {
        match self.remade_path(spelling) {
            Some(path) => Ok(path),
            None => self.workspace.resolve_folder(spelling),
        }
    }

    /// Where the reply has set or removed a file, a link that was there leads nowhere any more.
    fn remade_path(&self, spelling: &str) -> Option<String> {
        if self.patched.files.is_empty() {
            return None;
        }
        let path = normalize(spelling).ok()?;
        (self.patched.files.contains_key(&path) || self.is_below_set_file(&path)).then_some(path)
    }

    fn is_below_set_file(&self, path: &str) -> bool {
        folders_above(path).any(|folder| self.patched.files.contains_key(folder))
    }

    /// Reads the file if need be. The methods below take only paths that this has seen.
    pub fn exists(&mut self, path: &str) -> Result<bool, Refusal> {
        if !self.patched.before.contains_key(path) {
            let text = self.read(path)?;
            if text.is_some() {
                let mode = self.workspace.mode(path);
                self.patched.modes_before.insert(path.to_owned(), mode);
                self.set_mode(path, mode);
            }
            self.patched.before.insert(path.to_owned(), text);
        }
        Ok(self.text(path).is_some())
    }

    fn read(&self, path: &str) -> Result<Option<String>, Refusal> {
        if self.is_below_set_file(path) {
            return Ok(None);
        }
        match self.workspace.read(path) {
            Err(_) if self.is_emptied_folder(path) => Ok(None),
            text => Ok(text?.map(Cow::into_owned)),
        }
    }

    fn is_emptied_folder(&self, path: &str) -> bool {
        let files = self.workspace.files_in_the_way(path);
        let is_deleted = |file| self.patched.files.get(file) == Some(&None);
        !files.is_empty() && files.iter().all(is_deleted)
    }

    pub fn mode(&self, path: &str) -> Mode {
        self.patched.mode_after(path)
    }

    pub fn set_mode(&mut self, path: &str, mode: Mode) {
        self.patched.modes.insert(path.to_owned(), mode);
    }

    pub fn text(&self, path: &str) -> Option<&str> {
        match self.patched.files.get(path) {
            Some(text) => text.as_deref(),
            None => self.original_text(path),
        }
    }

    fn original_text(&self, path: &str) -> Option<&str> {
        self.patched.before[path].as_deref()
    }

    /// `None` deletes the file.
    pub fn set(&mut self, path: &str, text: Option<String>) {
        if text.is_none() {
            self.patched.modes.remove(path);
            self.patched.renamed_from.remove(path);
        }
        self.patched.hunks.remove(path);
        self.patched.files.insert(path.to_owned(), text);
    }

    /// Sets a text that differs from the present one by these `hunks`.
    pub fn set_edited(&mut self, path: &str, text: String, hunks: Vec<Hunk>) {
        let was_set = self.patched.files.contains_key(path);
        self.set(path, Some(text));
        if !was_set {
            self.patched.hunks.insert(path.to_owned(), hunks);
        }
    }

    pub fn pick_up(&self, path: &str) -> Carried {
        let origin = self.patched.renamed_from.get(path);
        Carried {
            text: self.text(path).unwrap_or_default().to_owned(),
            mode: self.mode(path),
            origin: Some(origin.map_or(path, String::as_str).to_owned()),
        }
    }

    pub fn put_down(&mut self, path: &str, file: Carried) {
        self.set(path, Some(file.text));
        self.set_mode(path, file.mode);
        if let Some(origin) = file.origin {
            self.patched.renamed_from.insert(path.to_owned(), origin);
        }
    }

    /// A path that lacks its leading folders is good while only one file ends that way.
    pub fn only_file_named(&mut self, path: &str) -> Result<String, Refusal> {
        let was_removed = self.original_text(path).is_some();
        if was_removed {
            return Err(no_such_file());
        }
        match &self.paths_ending_in(path)[..] {
            [only] if self.exists(only)? => Ok(only.clone()),
            [] | [_] => Err(no_such_file()),
            several => {
                let paths = several.join(", ");
                let message = format!("the name fits {paths}. Give the whole path.");
                Err(Reason::Ambiguous.because(message))
            }
        }
    }

    fn paths_ending_in(&mut self, path: &str) -> Vec<String> {
        let suffix = format!("/{path}");
        let listing = self.listing.get_or_insert_with(|| self.workspace.paths());
        let namesakes = listing.iter().filter(|known| known.ends_with(&suffix));
        namesakes.take(MOST_NAMESAKES_SHOWN).cloned().collect()
    }

    /// Keeps only the files that end up different.
    pub fn finish(self, edits: Vec<Applied>) -> Patched {
        let mut patched = self.patched;
        patched.edits = edits;
        let mut files = std::mem::take(&mut patched.files);
        files.retain(|path, text| {
            patched.before[path] != *text || patched.mode_before(path) != patched.mode_after(path)
        });
        patched.before.retain(|path, _| files.contains_key(path));
        patched.files = files;
        patched
    }
}

pub fn no_such_file() -> Refusal {
    Reason::NoSuchFile.because("there is no such file. Use a path exactly as it was given.")
}
