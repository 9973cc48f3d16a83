//! A project's files as a reply has left them so far. The project itself is only read.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::diff::Hunk;
use crate::patched::{Applied, Patched};
use crate::refusal::{Reason, Refusal};
use crate::workspace::Workspace;

const MOST_NAMESAKES_SHOWN: usize = 8;

pub struct Draft<'a, W> {
    workspace: &'a W,
    /// Its `before` holds each file that was read, and its `files` each that was set.
    patched: Patched,
    /// What each spelling of a path leads to. On disk, finding out takes a system call for each
    /// folder.
    resolved: BTreeMap<&'a str, String>,
    /// The workspace's paths, once they are needed.
    listing: Option<Vec<String>>,
}

impl<'a, W: Workspace> Draft<'a, W> {
    pub fn new(workspace: &'a W) -> Self {
        Self {
            workspace,
            patched: Patched::default(),
            resolved: BTreeMap::new(),
            listing: None,
        }
    }

    pub fn resolve(&mut self, spelling: &'a str) -> Result<String, Refusal> {
        if let Some(path) = self.resolved.get(spelling) {
            return Ok(path.clone());
        }
        let path = self.workspace.resolve(spelling)?;
        self.resolved.insert(spelling, path.clone());
        Ok(path)
    }

    /// Reads the file if need be. The methods below take only paths that this has seen.
    pub fn exists(&mut self, path: &str) -> Result<bool, Refusal> {
        if !self.patched.before.contains_key(path) {
            let text = self.workspace.read(path)?.map(Cow::into_owned);
            self.patched.before.insert(path.to_owned(), text);
        }
        Ok(self.text(path).is_some())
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
        self.patched.files.insert(path.to_owned(), text);
    }

    /// Sets a text that differs from the present one by these `hunks`.
    pub fn set_edited(&mut self, path: &str, text: String, hunks: Vec<Hunk>) {
        let was_set = self.patched.files.contains_key(path);
        if !was_set || self.text(path) == self.original_text(path) {
            self.patched.hunks.insert(path.to_owned(), hunks);
        }
        self.set(path, Some(text));
    }

    pub fn rename(&mut self, from: &str, to: &str) {
        self.set(to, self.text(from).map(str::to_owned));
        self.set(from, None);
        self.patched.hunks.remove(from);
        self.patched
            .renamed_from
            .insert(to.to_owned(), from.to_owned());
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
        patched
            .files
            .retain(|path, text| patched.before[path] != *text);
        patched
            .before
            .retain(|path, _| patched.files.contains_key(path));
        patched
    }
}

pub fn no_such_file() -> Refusal {
    Reason::NoSuchFile.because("there is no such file. Use a path exactly as it was given.")
}
