//! Makes the temporary files of a transaction, with the owner and mode that each is to have.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::Path;

use crate::mode::Mode;

pub struct NewFile<'a> {
    pub text: &'a str,
    pub mode: Mode,
    /// Of the file that it replaces or was moved from.
    pub old: Option<Metadata>,
    pub permissions: Option<u32>,
}

impl NewFile<'_> {
    pub fn write_to(&self, path: &Path) -> io::Result<()> {
        if self.mode == Mode::Link {
            return make_link(Path::new(self.text), path);
        }
        let mut file = File::create_new(path)?;
        self.set_access(&file)?;
        file.write_all(self.text.as_bytes())
    }

    #[cfg(unix)]
    fn set_access(&self, file: &File) -> io::Result<()> {
        use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
        const READ: u32 = 0o444;
        const EXECUTE: u32 = 0o111;

        let old = self.old.as_ref().filter(|old| old.is_file());
        if let Some(old) = old {
            // Only root may give a file away; for anyone else it stays theirs.
            let _ = fchown(file, Some(old.uid()), Some(old.gid()));
        }
        let bits = match old {
            Some(old) => old.mode(),
            None => file.metadata()?.mode(),
        };
        let bits = match (self.mode, mode_of_bits(bits)) {
            (Mode::Executable, Mode::Plain) => bits | (bits & READ) >> 2,
            (Mode::Plain, Mode::Executable) => bits & !EXECUTE,
            _ => bits,
        };
        file.set_permissions(fs::Permissions::from_mode(self.permissions.unwrap_or(bits)))
    }

    #[cfg(not(unix))]
    fn set_access(&self, file: &File) -> io::Result<()> {
        let old = self.old.as_ref();
        old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))
    }
}

pub fn back_up(file: &Path, backup: &Path) -> io::Result<()> {
    if file.is_symlink() {
        return make_link(&fs::read_link(file)?, backup);
    }
    if fs::hard_link(file, backup).is_err() {
        fs::copy(file, backup)?;
    }
    Ok(())
}

pub fn mode_of(metadata: &Metadata) -> Mode {
    if metadata.is_symlink() {
        return Mode::Link;
    }
    permission_bits(metadata).map_or(Mode::Plain, mode_of_bits)
}

/// As in git, the owner's bit decides.
fn mode_of_bits(bits: u32) -> Mode {
    if bits & 0o100 == 0 {
        Mode::Plain
    } else {
        Mode::Executable
    }
}

#[cfg(unix)]
pub fn permission_bits(metadata: &Metadata) -> Option<u32> {
    Some(std::os::unix::fs::MetadataExt::mode(metadata))
}

#[cfg(not(unix))]
pub fn permission_bits(_: &Metadata) -> Option<u32> {
    None
}

#[cfg(unix)]
fn make_link(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(not(unix))]
fn make_link(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
