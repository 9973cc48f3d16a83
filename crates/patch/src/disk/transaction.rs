//! Writes all the files of a plan, or none: each is staged beside its target, and then swapped in.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, NamedTempFile, TempPath};

use super::read::{read_text, unwritable};
use crate::patched::Patched;
use crate::refusal::{Reason, Refusal};

const TEMPORARY_PREFIX: &str = ".repobench-";

/// `rename` moves a staged file onto its target. A test gives one that fails.
pub fn write(
    root: &Path,
    patched: &Patched,
    rename: impl Fn(&Path, &Path) -> io::Result<()>,
) -> Result<(), Refusal> {
    let mut transaction = Transaction {
        root,
        patched,
        new_folders: Vec::new(),
    };
    let outcome = transaction.run(rename);
    if outcome.is_err() {
        for folder in transaction.new_folders.iter().rev() {
            let _ = fs::remove_dir(folder);
        }
    }
    outcome
}

struct Transaction<'a> {
    root: &'a Path,
    patched: &'a Patched,
    /// Outermost first.
    new_folders: Vec<PathBuf>,
}

impl<'a> Transaction<'a> {
    fn run(&mut self, rename: impl Fn(&Path, &Path) -> io::Result<()>) -> Result<(), Refusal> {
        let mut swaps = Vec::new();
        for path in self.patched.files.keys() {
            swaps.push(
                self.stage(path)
                    .map_err(|error| cannot_write(path, &error))?,
            );
        }
        self.check_unchanged()?;
        for (done, swap) in swaps.iter().enumerate() {
            if let Err(error) = swap.carry_out(&rename) {
                let refusal = cannot_write(swap.path, &error);
                swaps.truncate(done);
                for swap in swaps.into_iter().rev() {
                    swap.undo()?;
                }
                return Err(refusal);
            }
        }
        Ok(())
    }

    fn check_unchanged(&self) -> Result<(), Refusal> {
        for (path, before) in &self.patched.before {
            if read_text(self.root, path)? != *before {
                return Err(unwritable(path, "changed after it was read"));
            }
        }
        Ok(())
    }

    fn stage(&mut self, path: &'a str) -> io::Result<Swap<'a>> {
        let target = self.root.join(path);
        let folder = target.parent().unwrap_or(self.root);
        self.create_folders(folder)?;
        let old = match self.patched.before[path] {
            Some(_) => Some(back_up(&target, folder)?),
            None => None,
        };
        let new = match &self.patched.files[path] {
            Some(text) => Some(stage_text(text, folder, self.old_metadata(path))?),
            None => None,
        };
        Ok(Swap {
            path,
            target,
            old,
            new,
        })
    }

    fn create_folders(&mut self, folder: &Path) -> io::Result<()> {
        let missing: Vec<&Path> = folder
            .ancestors()
            .take_while(|part| !part.exists())
            .collect();
        for part in missing.into_iter().rev() {
            fs::create_dir(part)?;
            self.new_folders.push(part.to_owned());
        }
        Ok(())
    }

    fn old_metadata(&self, path: &str) -> Option<Metadata> {
        let old_path = self
            .patched
            .renamed_from
            .get(path)
            .map_or(path, String::as_str);
        fs::metadata(self.root.join(old_path)).ok()
    }
}

fn temporary_in<T>(
    folder: &Path,
    create: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<NamedTempFile<T>> {
    Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .make_in(folder, create)
}

fn back_up(file: &Path, folder: &Path) -> io::Result<TempPath> {
    let backup = temporary_in(folder, |backup| link_or_copy(file, backup))?;
    Ok(backup.into_temp_path())
}

fn link_or_copy(from: &Path, to: &Path) -> io::Result<()> {
    if fs::hard_link(from, to).is_err() {
        fs::copy(from, to)?;
    }
    Ok(())
}

/// A temporary file that holds `text`, with the owner and mode of the `old` file.
fn stage_text(text: &str, folder: &Path, old: Option<Metadata>) -> io::Result<TempPath> {
    let mut file = temporary_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away; for anyone else it stays theirs.
            let _ = fchown(file.as_file(), Some(old.uid()), Some(old.gid()));
        }
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(text.as_bytes())?;
    Ok(file.into_temp_path())
}

/// One file's old and new text, each in a temporary file beside it.
struct Swap<'a> {
    path: &'a str,
    target: PathBuf,
    old: Option<TempPath>,
    new: Option<TempPath>,
}

impl Swap<'_> {
    fn carry_out(&self, rename: impl Fn(&Path, &Path) -> io::Result<()>) -> io::Result<()> {
        match &self.new {
            Some(new) => rename(new, &self.target),
            None => fs::remove_file(&self.target),
        }
    }

    fn undo(self) -> Result<(), Refusal> {
        let target = &self.target;
        let Some(old) = self.old else {
            return fs::remove_file(target)
                .map_err(|error| not_put_back(target, &error.to_string()));
        };
        if let Err(mut failed) = old.persist(target) {
            failed.path.disable_cleanup(true);
            let backup = failed.path.display();
            let detail = format!("{}. Its old text is in {backup}.", failed.error);
            return Err(not_put_back(target, &detail));
        }
        Ok(())
    }
}

fn cannot_write(path: &str, error: &io::Error) -> Refusal {
    unwritable(path, format!("cannot be written: {error}"))
}

fn not_put_back(file: &Path, detail: &str) -> Refusal {
    let file = file.display();
    let message = format!("A write failed, and {file} could not be put back: {detail}");
    Reason::Unwritable.because(message)
}
