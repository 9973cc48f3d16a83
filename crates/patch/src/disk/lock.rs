//! Lets one process at a time write in a project.

use std::fs::File;
use std::io;
use std::path::Path;

/// The system lets go when this is dropped, or when the process dies.
pub struct Lock {
    _held: Vec<File>,
}

impl Lock {
    /// Locks the folder itself, so that no file is needed. The folders above it are shared, which
    /// keeps apart two roots of which one lies in the other.
    #[cfg(unix)]
    pub fn take(root: &Path) -> io::Result<Self> {
        let above: Vec<&Path> = root.ancestors().skip(1).collect();
        let mut held: Vec<File> = above.into_iter().rev().filter_map(share).collect();
        let folder = File::open(root)?;
        match folder.lock() {
            Ok(()) => held.push(folder),
            // NFS locks only what is open for writing.
            Err(_) => held.push(lock_stand_in(root)?),
        }
        Ok(Self { _held: held })
    }

    #[cfg(not(unix))]
    pub fn take(root: &Path) -> io::Result<Self> {
        let held = vec![lock_stand_in(root)?];
        Ok(Self { _held: held })
    }
}

/// A folder that we may not read holds no root of ours.
#[cfg(unix)]
fn share(folder: &Path) -> Option<File> {
    let folder = File::open(folder).ok()?;
    folder.lock_shared().ok().map(|()| folder)
}

fn lock_stand_in(root: &Path) -> io::Result<File> {
    let id = crate::blob::id_of(root.as_os_str().as_encoded_bytes());
    let path = std::env::temp_dir().join(format!("repobench-{id}.lock"));
    let file = File::options().create(true).append(true).open(path)?;
    file.lock()?;
    Ok(file)
}
