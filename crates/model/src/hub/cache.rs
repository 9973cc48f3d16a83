//! The cache that the hub's own clients use, so that a file is downloaded once for all of them.
//!
//! ```text
//! models--owner--name/refs/REVISION          the commit
//!                     blobs/ETAG             a file's bytes
//!                     blobs/ETAG.incomplete  those that have arrived
//!                     snapshots/COMMIT/FILE  a link to its blob
//!                     .no_exist/COMMIT/FILE  the commit has no such file
//! .locks/models--owner--name/ETAG.lock
//! ```

use std::fs::{self, File, TryLockError};
use std::io;
#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_file as symlink;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;

use super::environment::cache_root;
use super::progress::tell;
use super::repository::Repository;

const LOCK_POLL: Duration = Duration::from_millis(100);

/// One repository's part of the cache.
pub struct Cache {
    folder: PathBuf,
    locks: PathBuf,
    revision: String,
}

impl Cache {
    pub fn of(repository: &Repository) -> Result<Self> {
        let root = cache_root()?;
        let id = repository.id.replace('/', "--");
        let name = format!("{}--{id}", repository.plural());
        Ok(Self {
            folder: root.join(&name),
            locks: root.join(".locks").join(&name),
            revision: repository.revision.to_owned(),
        })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn find(&self, file: &str) -> Option<PathBuf> {
        self.find_at(&self.commit(), file)
    }

    pub fn find_at(&self, commit: &str, file: &str) -> Option<PathBuf> {
        Some(self.snapshot(commit).join(file)).filter(|path| path.is_file())
    }

    /// The names of the revision's cached files.
    pub fn files(&self) -> Vec<String> {
        let mut files = Vec::new();
        add_files(&self.snapshot(&self.commit()), "", &mut files);
        files
    }

    pub fn knows_to_be_absent(&self, file: &str) -> bool {
        self.absence_note(&self.commit(), file).is_file()
    }

    pub fn note_absence(&self, commit: &str, file: &str) -> io::Result<()> {
        self.create()?;
        let note = self.absence_note(commit, file);
        create_parent(&note)?;
        fs::write(note, "")
    }

    /// Python's client calls a repository without `snapshots` corrupt.
    pub fn create(&self) -> io::Result<()> {
        fs::create_dir_all(self.folder.join("snapshots"))?;
        fs::create_dir_all(self.folder.join("blobs"))
    }

    pub fn blob(&self, etag: &str) -> PathBuf {
        self.folder.join("blobs").join(etag)
    }

    /// Waits until no other process is writing this blob, and holds it until the file is dropped.
    pub async fn lock(&self, etag: &str) -> io::Result<File> {
        fs::create_dir_all(&self.locks)?;
        let lock = File::create(self.locks.join(format!("{etag}.lock")))?;
        if is_held_elsewhere(&lock) {
            tell("note: waiting for another process that downloads the same file");
            while is_held_elsewhere(&lock) {
                tokio::time::sleep(LOCK_POLL).await;
            }
        }
        Ok(lock)
    }

    /// Makes the blob the commit's `file`.
    pub fn link(&self, commit: &str, file: &str, etag: &str) -> io::Result<PathBuf> {
        let path = self.snapshot(commit).join(file);
        if path.is_file() {
            return Ok(path);
        }
        create_parent(&path)?;
        // A link whose blob was deleted may be in the way.
        let _ = fs::remove_file(&path);
        // Windows allows few users a symbolic link, and some file systems have no links at all.
        symlink(blob_from_snapshot(file, etag), &path)
            .or_else(|_| fs::hard_link(self.blob(etag), &path))
            .or_else(|_| fs::rename(self.blob(etag), &path))?;
        Ok(path)
    }

    /// Makes the revision stand for the commit.
    pub fn move_to(&self, commit: &str) -> io::Result<()> {
        if self.commit() == commit {
            return Ok(());
        }
        let reference = self.reference();
        create_parent(&reference)?;
        fs::write(reference, commit)
    }

    /// The commit that the revision last stood for. A commit stands for itself.
    fn commit(&self) -> String {
        let stored = fs::read_to_string(self.reference()).unwrap_or_default();
        match stored.trim() {
            "" => self.revision.clone(),
            commit => commit.to_owned(),
        }
    }

    fn reference(&self) -> PathBuf {
        self.folder.join("refs").join(&self.revision)
    }

    fn snapshot(&self, commit: &str) -> PathBuf {
        self.folder.join("snapshots").join(commit)
    }

    fn absence_note(&self, commit: &str, file: &str) -> PathBuf {
        self.folder.join(".no_exist").join(commit).join(file)
    }
}

/// Some cluster file systems have no locks; a download goes on without one.
fn is_held_elsewhere(lock: &File) -> bool {
    matches!(lock.try_lock(), Err(TryLockError::WouldBlock))
}

/// The path is relative, so that the cache can be moved.
fn blob_from_snapshot(file: &str, etag: &str) -> PathBuf {
    let to_snapshots: PathBuf = file.split('/').map(|_| "..").collect();
    to_snapshots.join("..").join("blobs").join(etag)
}

fn add_files(folder: &Path, prefix: &str, files: &mut Vec<String>) {
    let Ok(entries) = fs::read_dir(folder) else {
        return;
    };
    for entry in entries.flatten() {
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            add_files(&entry.path(), &format!("{name}/"), files);
        } else {
            files.push(name);
        }
    }
}

fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}
