//! Keeps what the last apply in each root replaced, so that it can be taken back.
//!
//! A record is a line of JSON, and then the old texts one after another.

use std::fs::{self, DirBuilder, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::journal::Swap;
use super::read::{fingerprint_at, is_real_path, read_text, unwritable};
use super::root::Locked;
use super::stage::{mode_of, permission_bits};
use crate::blob;
use crate::file_types::may_hold_keys;
use crate::mode::Mode;
use crate::patched::Patched;
use crate::paths::folders_above;
use crate::refusal::{Reason, Refusal};

const VERSION: u32 = 1;
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    files: Vec<Entry>,
    /// Outermost first.
    new_folders: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    path: String,
    /// The fingerprint of what the apply left there.
    new: Option<String>,
    old: Old,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Old {
    Missing,
    /// It may hold keys.
    LeftOut,
    Kept {
        bytes: usize,
        mode: Mode,
        permissions: Option<u32>,
    },
}

/// A folder of records that only its owner can read.
#[doc(hidden)]
pub struct UndoRecords {
    folder: PathBuf,
}

impl UndoRecords {
    pub fn in_folder(folder: PathBuf) -> Self {
        Self { folder }
    }

    fn path_for(&self, root: &Path) -> PathBuf {
        self.folder
            .join(blob::id_of(root.as_os_str().as_encoded_bytes()))
    }

    /// Writes the plan. If it could not be recorded in full, it says why.
    pub fn write(&self, root: &Locked, patched: &Patched) -> Result<Option<String>, Refusal> {
        if patched.files.is_empty() {
            return Ok(None);
        }
        let transaction = root.transaction(patched)?;
        let swaps = transaction.journal.swaps.iter();
        let record = Record {
            version: VERSION,
            files: swaps
                .map(|swap| Entry::of(swap, patched, root.folder()))
                .collect(),
            new_folders: transaction.journal.new_folders.clone(),
        };
        let path = self.path_for(root.folder());
        let pending = pending_path(&path);
        let saved = self.save(&record, patched, root.folder(), &pending);
        if let Err(refusal) = transaction.run(|from, to| fs::rename(from, to)) {
            let _ = fs::remove_file(&pending);
            return Err(refusal);
        }
        if let Err(error) = saved.and_then(|()| fs::rename(&pending, &path)) {
            // The record of the apply before must not pass for this one's.
            let _ = fs::remove_file(&path);
            return Ok(Some(format!(
                "its record cannot be kept in {}: {error}",
                self.folder.display()
            )));
        }
        let left_out = record.left_out();
        Ok(left_out.map(|path| format!("{path} may hold keys, so its old text is not kept")))
    }

    fn save(&self, record: &Record, patched: &Patched, root: &Path, to: &Path) -> io::Result<()> {
        let existing = self
            .folder
            .ancestors()
            .find_map(|folder| folder.canonicalize().ok());
        if existing.is_some_and(|folder| folder.starts_with(root)) {
            return Err(io::Error::other("that is inside the project"));
        }
        if !self.path_for(root).exists() {
            self.prepare_folder()?;
        }
        let mut file = create_private(to)?;
        file.write_all((serde_json::to_string(record)? + "\n").as_bytes())?;
        for entry in &record.files {
            if let (Old::Kept { .. }, Some(text)) = (&entry.old, &patched.before[&entry.path]) {
                file.write_all(text.as_bytes())?;
            }
        }
        Ok(())
    }

    /// Each new root clears out the records that are too old.
    fn prepare_folder(&self) -> io::Result<()> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.folder)?;
        for record in fs::read_dir(&self.folder)?.flatten() {
            let written = record.metadata().and_then(|metadata| metadata.modified());
            if written.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > KEPT_FOR)) {
                let _ = fs::remove_file(record.path());
            }
        }
        Ok(())
    }

    /// Takes back the last apply, whole or not at all. A `dry_run` writes nothing.
    pub fn undo(&self, root: &Locked, dry_run: bool) -> Result<Patched, Refusal> {
        let path = self.path_for(root.folder());
        adopt_pending_record(&path, root.folder());
        let (record, texts) = load(&path).map_err(|error| match error.kind() {
            ErrorKind::NotFound => {
                Reason::NoEdits.because("There is no apply to undo in this root.")
            }
            _ => Reason::Unwritable.because(format!("{} cannot be read: {error}.", path.display())),
        })?;
        let patched = record.reversal(root.folder(), &texts)?;
        if !dry_run {
            root.write(&patched)?;
            let _ = fs::remove_file(&path);
            for folder in record.new_folders.iter().rev() {
                let _ = fs::remove_dir(root.folder().join(folder));
            }
        }
        Ok(patched)
    }
}

fn pending_path(record: &Path) -> PathBuf {
    record.with_extension("pending")
}

/// A kill may have come after the files were written, and before their record was put in place.
fn adopt_pending_record(path: &Path, root: &Path) {
    let pending = pending_path(path);
    if load(&pending).is_ok_and(|(record, _)| record.changed_file(root).is_none()) {
        let _ = fs::rename(&pending, path);
    }
}

fn create_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(true).open(path)
}

fn load(path: &Path) -> io::Result<(Record, String)> {
    let text = fs::read_to_string(path)?;
    let (first_line, texts) = text.split_once('\n').ok_or(ErrorKind::UnexpectedEof)?;
    let record: Record = serde_json::from_str(first_line)?;
    if record.version > VERSION {
        return Err(io::Error::other("a later release wrote it"));
    }
    Ok((record, texts.to_owned()))
}

impl Entry {
    fn of(swap: &Swap, patched: &Patched, root: &Path) -> Self {
        let path = &swap.path;
        let metadata = root.join(path).symlink_metadata();
        let old = match &patched.before[path] {
            None => Old::Missing,
            Some(_) if may_hold_keys(path) => Old::LeftOut,
            Some(text) => Old::Kept {
                bytes: text.len(),
                mode: patched.mode_before(path),
                permissions: metadata.ok().as_ref().and_then(permission_bits),
            },
        };
        Self {
            path: path.clone(),
            new: swap.new.clone(),
            old,
        }
    }
}

impl Record {
    fn left_out(&self) -> Option<&str> {
        let entry = self
            .files
            .iter()
            .find(|entry| matches!(entry.old, Old::LeftOut))?;
        Some(&entry.path)
    }

    /// A deleted file's path may now lead through a file or link that took its folder's place.
    fn is_below_new_file(&self, path: &str) -> bool {
        let is_new_file = |folder: &str| {
            let at = self
                .files
                .binary_search_by(|entry| entry.path.as_str().cmp(folder));
            at.is_ok_and(|at| self.files[at].new.is_some())
        };
        folders_above(path).any(is_new_file)
    }

    fn changed_file(&self, root: &Path) -> Option<&str> {
        let is_as_left = |entry: &Entry| {
            self.is_below_new_file(&entry.path)
                || is_real_path(root, &entry.path) && fingerprint_at(root, &entry.path) == entry.new
        };
        let entry = self.files.iter().find(|entry| !is_as_left(entry))?;
        Some(&entry.path)
    }

    fn reversal(&self, root: &Path, mut texts: &str) -> Result<Patched, Refusal> {
        if let Some(path) = self.left_out() {
            return Err(unwritable(
                path,
                "may hold keys, so its old text was not kept",
            ));
        }
        if let Some(path) = self.changed_file(root) {
            return Err(unwritable(path, "has changed since the apply"));
        }
        let mut patched = Patched::default();
        for Entry { path, new, old } in &self.files {
            let mut text_now = None;
            if new.is_some() {
                text_now = read_text(root, path)?;
                let mode = root.join(path).symlink_metadata().map(|now| mode_of(&now));
                patched
                    .modes_before
                    .extend(mode.map(|mode| (path.clone(), mode)));
            }
            patched.before.insert(path.clone(), text_now);
            patched.files.insert(path.clone(), None);
            if let &Old::Kept {
                bytes,
                mode,
                permissions,
            } = old
            {
                let text;
                (text, texts) = texts
                    .split_at_checked(bytes)
                    .ok_or_else(|| unwritable(path, "is cut short in the record"))?;
                patched.files.insert(path.clone(), Some(text.to_owned()));
                patched.modes.insert(path.clone(), mode);
                patched
                    .permissions
                    .extend(permissions.map(|bits| (path.clone(), bits)));
            }
        }
        Ok(patched)
    }
}
