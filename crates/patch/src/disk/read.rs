//! Reads a project's files as text, and lists them.

use std::fmt::Display;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::limits::{MAX_FILE_BYTES, MIB};
use crate::paths::relative_name;
use crate::refusal::{Reason, Refusal};

/// `None` when there is no such file.
pub fn read_text(folder: &Path, path: &str) -> Result<Option<String>, Refusal> {
    let file = folder.join(path);
    let metadata = match fs::metadata(&file) {
        Ok(metadata) => metadata,
        Err(error) if is_missing(&error) => return Ok(None),
        Err(error) => return Err(cannot_read(path, &error)),
    };
    if !metadata.is_file() {
        return Err(unwritable(path, "is not a regular file"));
    }
    if metadata.len() > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES / MIB as u64;
        return Err(unwritable(
            path,
            format!("is over the limit of {limit} MiB"),
        ));
    }
    match fs::read_to_string(&file) {
        Ok(text) => Ok(Some(text)),
        Err(error) if error.kind() == ErrorKind::InvalidData => {
            Err(unwritable(path, "is not UTF-8 text"))
        }
        Err(error) => Err(cannot_read(path, &error)),
    }
}

fn is_missing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// The regular files below `folder` that are not ignored, in order.
pub fn list_files(folder: &Path) -> Vec<String> {
    let walk = ignore::WalkBuilder::new(folder)
        .hidden(false)
        .require_git(false)
        .git_global(false)
        .sort_by_file_name(Ord::cmp)
        .filter_entry(|entry| entry.file_name() != ".git")
        .build();
    walk.flatten()
        .filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()))
        .filter_map(|file| relative_name(file.path(), folder))
        .collect()
}

fn cannot_read(path: &str, error: &io::Error) -> Refusal {
    unwritable(path, format!("cannot be read: {error}"))
}

pub fn unwritable(path: &str, why: impl Display) -> Refusal {
    Reason::Unwritable.because(format!("`{path}` {why}. No file was changed."))
}
