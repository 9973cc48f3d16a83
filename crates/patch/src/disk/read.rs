//! Reads a project's files as text, and lists them.

use std::fmt::Display;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use super::stage::mode_of;
use crate::blob;
use crate::limits::{MAX_FILE_BYTES, MIB};
use crate::mode::Mode;
use crate::paths::{folders_above, normalize, relative_name};
use crate::refusal::{Reason, Refusal};

/// `None` when there is no such file. The text of a link is the path that it leads to.
pub fn read_text(folder: &Path, path: &str) -> Result<Option<String>, Refusal> {
    let file = folder.join(path);
    let metadata = match fs::symlink_metadata(&file) {
        Ok(metadata) => metadata,
        Err(error) if is_missing(&error) => return Ok(None),
        Err(error) => return Err(cannot_read(path, &error)),
    };
    if metadata.is_symlink() {
        let target = fs::read_link(&file).map_err(|error| cannot_read(path, &error))?;
        let text = target.into_os_string().into_string();
        return text
            .map(Some)
            .map_err(|_| unwritable(path, "is a link that is not UTF-8"));
    }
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

/// It differs if the text or the mode does.
pub fn fingerprint(text: &str, mode: Mode) -> String {
    format!("{} {}", mode.octal(), blob::id_of(text.as_bytes()))
}

/// `None` where there is nothing, or a folder.
pub fn fingerprint_at(folder: &Path, path: &str) -> Option<String> {
    let metadata = folder.join(path).symlink_metadata().ok();
    let mode = mode_of(&metadata.filter(|entry| !entry.is_dir())?);
    let text = read_text(folder, path).ok().flatten();
    Some(text.map_or_else(String::new, |text| fingerprint(&text, mode)))
}

/// Whether the path is in its one spelling, inside the project, and leads through no link.
pub fn is_real_path(folder: &Path, path: &str) -> bool {
    normalize(path).is_ok_and(|normal| normal == path)
        && !folders_above(path).any(|above| folder.join(above).is_symlink())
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

/// Every file and link below `path`, ignored or not.
pub fn list_all_below(folder: &Path, path: &str) -> Vec<String> {
    let mut walk = ignore::WalkBuilder::new(folder.join(path));
    let entries = walk.standard_filters(false).build().skip(1).flatten();
    entries
        .filter(|entry| entry.file_type().is_some_and(|kind| !kind.is_dir()))
        .filter_map(|file| relative_name(file.path(), folder))
        .collect()
}

fn cannot_read(path: &str, error: &io::Error) -> Refusal {
    unwritable(path, format!("cannot be read: {error}"))
}

pub fn unwritable(path: &str, why: impl Display) -> Refusal {
    Reason::Unwritable.because(format!("`{path}` {why}. No file was changed."))
}
