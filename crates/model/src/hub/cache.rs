//! The cache that the hub's own clients use, so that a file is downloaded once for all of them.
//!
//! ```text
//! models--owner--name/refs/REVISION          the commit
//!                     blobs/ETAG             a file's bytes
//!                     snapshots/COMMIT/FILE  a link to its blob
//!                     .no_exist/COMMIT/FILE  the commit has no such file
//! .locks/models--owner--name/ETAG.lock
//! ```

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::repository::Repository;

pub fn variable(name: &str) -> Option<String> {
    std::env::var(name)
        .ok()
        .filter(|value| !value.trim().is_empty())
}

/// The folder of the cache and of the stored token.
pub fn home() -> Option<PathBuf> {
    if let Some(home) = variable("HF_HOME") {
        return Some(home.into());
    }
    let caches = match variable("XDG_CACHE_HOME") {
        Some(caches) => caches.into(),
        None => std::env::home_dir()?.join(".cache"),
    };
    Some(caches.join("huggingface"))
}

/// One repository's part of the cache.
pub struct Cache {
    folder: PathBuf,
    locks: PathBuf,
    revision: String,
}

impl Cache {
    pub fn of(repository: &Repository) -> Result<Self> {
        let root = match variable("HF_HUB_CACHE").or_else(|| variable("HUGGINGFACE_HUB_CACHE")) {
            Some(root) => root.into(),
            None => home()
                .context("there is no home folder. Set HF_HOME")?
                .join("hub"),
        };
        let name = format!(
            "{}--{}",
            repository.plural(),
            repository.id.replace('/', "--")
        );
        Ok(Self {
            folder: root.join(&name),
            locks: root.join(".locks").join(&name),
            revision: repository.revision.to_owned(),
        })
    }

    /// The commit that the revision last stood for. A commit stands for itself.
    fn commit(&self) -> String {
        match fs::read_to_string(self.folder.join("refs").join(&self.revision)) {
            Ok(commit) => commit.trim().to_owned(),
            Err(_) => self.revision.clone(),
        }
    }

    fn snapshot(&self) -> PathBuf {
        self.folder.join("snapshots").join(self.commit())
    }

    pub fn find(&self, file: &str) -> Option<PathBuf> {
        Some(self.snapshot().join(file)).filter(|path| path.is_file())
    }

    /// The names of the revision's cached files.
    pub fn files(&self) -> io::Result<Vec<String>> {
        let mut files = Vec::new();
        let mut folders = vec![String::new()];
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(self.snapshot().join(&folder))? {
                let entry = entry?;
                let name = format!("{folder}{}", entry.file_name().to_string_lossy());
                if entry.file_type()?.is_dir() {
                    folders.push(name + "/");
                } else {
                    files.push(name);
                }
            }
        }
        Ok(files)
    }

    pub fn knows_to_be_absent(&self, file: &str) -> bool {
        self.folder
            .join(".no_exist")
            .join(self.commit())
            .join(file)
            .exists()
    }

    pub fn note_absence(&self, commit: &str, file: &str) -> io::Result<()> {
        File::create(with_folder(
            self.folder.join(".no_exist").join(commit).join(file),
        )?)
        .map(drop)
    }

    pub fn blob(&self, etag: &str) -> io::Result<PathBuf> {
        with_folder(self.folder.join("blobs").join(etag))
    }

    /// Waits until no other process is writing this blob, and holds it until the file is dropped.
    pub async fn lock(&self, etag: &str) -> io::Result<File> {
        let file = File::create(with_folder(self.locks.join(format!("{etag}.lock")))?)?;
        // Some cluster file systems have no locks; the download goes on without one.
        while let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
            tokio::time::sleep(std::time::Duration::from_millis(100)).await;
        }
        Ok(file)
    }

    /// Makes the blob the commit's `file`, and the commit the revision's.
    pub fn publish(&self, commit: &str, file: &str, etag: &str) -> io::Result<PathBuf> {
        let path = with_folder(self.folder.join("snapshots").join(commit).join(file))?;
        if !path.exists() {
            let to_folder = "../".repeat(2 + file.matches('/').count());
            let _ = fs::remove_file(&path);
            link(&Path::new(&to_folder).join("blobs").join(etag), &path)
                .or_else(|_| fs::hard_link(self.blob(etag)?, &path))?;
        }
        if self.commit() != commit {
            fs::write(
                with_folder(self.folder.join("refs").join(&self.revision))?,
                commit,
            )?;
        }
        Ok(path)
    }
}

fn with_folder(path: PathBuf) -> io::Result<PathBuf> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    Ok(path)
}

#[cfg(unix)]
use std::os::unix::fs::symlink as link;
#[cfg(windows)]
use std::os::windows::fs::symlink_file as link;
