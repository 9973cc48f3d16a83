//! Writes all the files of a plan, or none: each is staged beside its target, and then swapped in.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::Path;

use super::journal::{Journal, Phase, Swap};
use super::read::{fingerprint, is_real_path, read_text, unwritable};
use super::stage::{NewFile, back_up};
use crate::patched::Patched;
use crate::paths::folders_above;
use crate::refusal::{Reason, Refusal};

pub struct Transaction<'a> {
    root: &'a Path,
    patched: &'a Patched,
    pub journal: Journal,
    /// `None` until it is opened.
    journal_file: Option<File>,
    phase: Phase,
}

impl<'a> Transaction<'a> {
    /// The root must be locked.
    pub fn new(root: &'a Path, patched: &'a Patched) -> Result<Self, Refusal> {
        let mut swaps = Vec::new();
        let mut new_folders = BTreeSet::new();
        for (path, text) in &patched.files {
            let Some(before) = patched.before.get(path) else {
                return Err(unwritable(path, "is not among the files that were planned"));
            };
            let folders: Vec<&str> = folders_above(path).collect();
            let is_unsteady =
                |folder: &&str| patched.files.contains_key(*folder) || !root.join(folder).is_dir();
            let levels_up = folders.iter().rposition(is_unsteady).map_or(0, |at| at + 1);
            if text.is_some() {
                new_folders.extend(folders[..levels_up].iter().map(|&folder| folder.to_owned()));
            }
            let mode = patched.mode_after(path);
            swaps.push(Swap {
                path: path.clone(),
                levels_up,
                had_file: before.is_some(),
                new: text.as_deref().map(|text| fingerprint(text, mode)),
            });
        }
        let journal = Journal {
            token: RandomState::new().hash_one(root),
            swaps,
            new_folders: new_folders.into_iter().collect(),
            removes_empty_folders: patched.removes_empty_folders,
        };
        Ok(Self {
            root,
            patched,
            journal,
            journal_file: None,
            phase: Phase::Staging,
        })
    }

    /// `rename` moves a file into its place or out of it. A test gives one that fails.
    pub fn run(mut self, rename: impl Fn(&Path, &Path) -> io::Result<()>) -> Result<(), Refusal> {
        if self.journal.swaps.is_empty() {
            return Ok(());
        }
        let outcome = self.write(rename);
        self.journal.end(self.root, self.phase).map_err(|error| {
            Reason::Unwritable.because(format!(
                "A write failed, and not every file could be put back: {error}."
            ))
        })?;
        outcome
    }

    fn write(&mut self, rename: impl Fn(&Path, &Path) -> io::Result<()>) -> Result<(), Refusal> {
        match self.journal.open(self.root) {
            Ok(file) => self.journal_file = Some(file),
            // One rename is whole by itself, so the root need not be writable.
            Err(_) if self.journal.swaps.len() == 1 => {}
            Err(error) => return Err(cannot_write(".", &error)),
        }
        self.check_paths()?;
        let mut order: Vec<usize> = (0..self.journal.swaps.len()).collect();
        for &index in &order {
            self.stage(index)
                .map_err(|error| self.failed(index, &error))?;
        }
        self.check_unchanged()?;
        self.enter(Phase::Swapping)?;
        // A file that goes may make way for a folder, and a folder for a file.
        order.sort_by_key(|&index| self.journal.swaps[index].new.is_some());
        for index in order {
            self.swap(index, &rename)
                .map_err(|error| self.failed(index, &error))?;
        }
        self.enter(Phase::Done)
    }

    fn enter(&mut self, phase: Phase) -> Result<(), Refusal> {
        if let Some(file) = &mut self.journal_file {
            let line = format!("{phase}\n");
            file.write_all(line.as_bytes())
                .map_err(|error| cannot_write(".", &error))?;
        }
        self.phase = phase;
        Ok(())
    }

    /// Below a file or link that goes, nothing exists yet.
    fn is_below_changed_file(&self, path: &str) -> bool {
        folders_above(path).any(|folder| {
            let before = self.patched.before.get(folder);
            before.is_some_and(Option::is_some)
        })
    }

    fn check_paths(&self) -> Result<(), Refusal> {
        for path in self.patched.files.keys() {
            if !self.is_below_changed_file(path) && !is_real_path(self.root, path) {
                return Err(unwritable(path, "has come to lie behind a link"));
            }
        }
        Ok(())
    }

    fn check_unchanged(&self) -> Result<(), Refusal> {
        for (path, before) in &self.patched.before {
            // A folder that is not empty by then fails the swap.
            let is_folder = || {
                self.root
                    .join(path)
                    .symlink_metadata()
                    .is_ok_and(|is| is.is_dir())
            };
            if self.is_below_changed_file(path) || (before.is_none() && is_folder()) {
                continue;
            }
            if read_text(self.root, path)? != *before {
                return Err(unwritable(path, "changed after it was read"));
            }
        }
        Ok(())
    }

    fn stage(&self, index: usize) -> io::Result<()> {
        let Swap { path, had_file, .. } = &self.journal.swaps[index];
        let Some(text) = &self.patched.files[path] else {
            return Ok(());
        };
        let places = self.journal.places(self.root, index);
        if *had_file {
            back_up(&places.target, &places.backup)?;
        }
        let origin = self.root.join(self.patched.origin(path));
        let old_text = self.patched.text_before(path);
        let new = NewFile {
            text,
            mode: self.patched.mode_after(path),
            old: old_text.and_then(|_| origin.symlink_metadata().ok()),
            permissions: self.patched.permissions.get(path).copied(),
        };
        new.write_to(&places.staged)
    }

    fn swap(
        &self,
        index: usize,
        rename: impl Fn(&Path, &Path) -> io::Result<()>,
    ) -> io::Result<()> {
        let swap = &self.journal.swaps[index];
        let places = self.journal.places(self.root, index);
        if swap.new.is_none() {
            return rename(&places.target, &places.backup);
        }
        if !swap.had_file {
            remove_empty_tree(&places.target)?;
            fs::create_dir_all(places.target.parent().unwrap_or(self.root))?;
        }
        rename(&places.staged, &places.target)
    }

    fn failed(&self, index: usize, error: &io::Error) -> Refusal {
        cannot_write(&self.journal.swaps[index].path, error)
    }
}

fn remove_empty_tree(path: &Path) -> io::Result<()> {
    if !path.symlink_metadata().is_ok_and(|entry| entry.is_dir()) {
        return Ok(());
    }
    for entry in fs::read_dir(path)? {
        remove_empty_tree(&entry?.path())?;
    }
    fs::remove_dir(path)
}

fn cannot_write(path: &str, error: &io::Error) -> Refusal {
    unwritable(path, format!("cannot be written: {error}"))
}
