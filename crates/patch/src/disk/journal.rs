//! The note that a transaction keeps in the root while it writes, so that the next command can
//! finish it or roll it back after a kill.
//!
//! It is a line of JSON, and then a line for each [`Phase`] that was reached.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::read::{fingerprint_at, is_real_path};
use crate::paths::{TEMPORARY_PREFIX, folders_above};

const NAME: &str = ".repobench-journal";

#[derive(Clone, Copy, PartialEq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Phase {
    /// Only temporary files are written.
    Staging,
    Swapping,
    /// Only temporary files are left to remove.
    Done,
}

#[derive(Serialize, Deserialize)]
pub struct Journal {
    /// It makes the names of the temporary files unique.
    pub token: u64,
    pub swaps: Vec<Swap>,
    /// Outermost first.
    pub new_folders: Vec<String>,
    pub removes_empty_folders: bool,
}

/// One file that changes.
#[derive(Serialize, Deserialize)]
pub struct Swap {
    pub path: String,
    /// How many folders up from the path its temporary files lie. Its own may not exist yet, or may
    /// have to go.
    pub levels_up: usize,
    pub had_file: bool,
    /// The fingerprint of its new text and mode. `None` deletes it.
    pub new: Option<String>,
}

/// Where a swap's files lie.
pub struct Places {
    pub target: PathBuf,
    pub staged: PathBuf,
    pub backup: PathBuf,
}

pub fn is_left_in(root: &Path) -> bool {
    root.join(NAME).symlink_metadata().is_ok()
}

/// Ends the transaction that a killed process left, if there is one. The root must be locked.
pub fn recover(root: &Path) -> io::Result<()> {
    let text = match fs::read_to_string(root.join(NAME)) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        text => text?,
    };
    let Some((first_line, phases)) = text.split_once('\n') else {
        // The kill came before anything else was written.
        return fs::remove_file(root.join(NAME));
    };
    let journal: Journal = serde_json::from_str(first_line)
        .map_err(|error| io::Error::other(format!("{NAME} cannot be read: {error}")))?;
    let phase = phases.lines().rev().find_map(|line| line.parse().ok());
    journal.end(root, phase.unwrap_or(Phase::Staging))
}

impl Journal {
    pub fn open(&self, root: &Path) -> io::Result<File> {
        let mut file = File::create_new(root.join(NAME))?;
        file.write_all((serde_json::to_string(self)? + "\n").as_bytes())?;
        Ok(file)
    }

    pub fn places(&self, root: &Path, index: usize) -> Places {
        let swap = &self.swaps[index];
        let folder = root.join(swap.staging_folder());
        let name = format!("{TEMPORARY_PREFIX}{:x}-{index}", self.token);
        Places {
            target: root.join(&swap.path),
            staged: folder.join(format!("{name}.new")),
            backup: folder.join(format!("{name}.old")),
        }
    }

    /// Rolls back unless the transaction is done, and removes all that is temporary.
    pub fn end(&self, root: &Path, phase: Phase) -> io::Result<()> {
        let mut kept = Vec::new();
        if phase == Phase::Swapping {
            kept = self.roll_back(root)?;
        }
        for index in 0..self.swaps.len() {
            let Places { staged, backup, .. } = self.places(root, index);
            if is_real_path(root, &self.swaps[index].staging_folder_entry()) {
                let _ = fs::remove_file(staged);
                if !kept.contains(&index) {
                    let _ = fs::remove_file(backup);
                }
            }
        }
        if phase == Phase::Done && self.removes_empty_folders {
            self.remove_emptied_folders(root);
        }
        let _ = fs::remove_file(root.join(NAME));
        match kept.first() {
            Some(&index) => Err(self.not_put_back(root, index)),
            None => Ok(()),
        }
    }

    /// Gives the swaps whose files someone has changed since, and which are left as they are. After
    /// an error the journal stays, so that the next command tries again.
    fn roll_back(&self, root: &Path) -> io::Result<Vec<usize>> {
        let (writes, removals): (Vec<usize>, Vec<usize>) =
            (0..self.swaps.len()).partition(|&index| self.swaps[index].new.is_some());
        let mut kept = Vec::new();
        for index in writes {
            if !self.put_back(root, index)? {
                kept.push(index);
            }
        }
        for folder in self.new_folders.iter().rev() {
            if is_real_path(root, folder) {
                let _ = fs::remove_dir(root.join(folder));
            }
        }
        for index in removals {
            if !self.put_back(root, index)? {
                kept.push(index);
            }
        }
        Ok(kept)
    }

    /// Says whether nothing is lost.
    fn put_back(&self, root: &Path, index: usize) -> io::Result<bool> {
        let swap = &self.swaps[index];
        let places = self.places(root, index);
        let is_there = |path: &Path| path.symlink_metadata().is_ok();
        let was_swapped = !is_there(&places.staged) && is_there(&places.backup) == swap.had_file;
        if !was_swapped {
            return Ok(true);
        }
        // A journal may come with a repository, so its paths are no more trusted than a reply's.
        if !is_real_path(root, &swap.path) || fingerprint_at(root, &swap.path) != swap.new {
            return Ok(!swap.had_file);
        }
        if swap.had_file {
            fs::create_dir_all(places.target.parent().unwrap_or(root))?;
            fs::rename(&places.backup, &places.target)?;
        } else {
            fs::remove_file(&places.target)?;
        }
        Ok(true)
    }

    fn remove_emptied_folders(&self, root: &Path) {
        for swap in self.swaps.iter().filter(|swap| swap.new.is_none()) {
            let mut folders = folders_above(&swap.path);
            folders.all(|folder| {
                is_real_path(root, folder) && fs::remove_dir(root.join(folder)).is_ok()
            });
        }
    }

    fn not_put_back(&self, root: &Path, index: usize) -> io::Error {
        io::Error::other(format!(
            "an interrupted apply was rolled back, but for {}, which has changed since. \
             Its old text is in {}",
            self.swaps[index].path,
            self.places(root, index).backup.display()
        ))
    }
}

impl Swap {
    fn staging_folder(&self) -> &str {
        folders_above(&self.path).nth(self.levels_up).unwrap_or(".")
    }

    /// Some path in that folder.
    fn staging_folder_entry(&self) -> String {
        match self.staging_folder() {
            "." => "file".to_owned(),
            folder => format!("{folder}/file"),
        }
    }
}
