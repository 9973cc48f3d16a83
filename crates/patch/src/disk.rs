//! A project on disk: reading confined to its root, and writing all of a reply or none of it.

use std::borrow::Cow;
use std::fs;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, TempPath};

use super::{
    Action, Edit, MAX_FILE_BYTES, MAX_REPLY_BYTES, Patched, Reason, Refusal, Workspace, engine,
    paths,
};
use crate::paths::relative_name;

pub struct Root {
    folder: PathBuf,
}

/// Stops just past the limit, so that a larger reply is refused without being held.
pub fn read_reply(source: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    source
        .take(MAX_REPLY_BYTES as u64 + 4)
        .read_to_end(&mut bytes)?;
    // Where the read stopped at the limit, a split character is not the fault to name.
    if bytes.len() > MAX_REPLY_BYTES {
        return Ok(String::from_utf8_lossy(&bytes).into_owned());
    }
    io::read_to_string(&bytes[..])
}

fn unwritable(path: &str, why: impl std::fmt::Display) -> Refusal {
    Reason::Unwritable.because(format!("`{path}` {why}. No file was changed."))
}

impl Workspace for Root {
    fn read(&self, path: &str) -> Result<Option<Cow<'_, str>>, Refusal> {
        let file = self.folder.join(path);
        match fs::metadata(&file) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(None)
            }
            Err(error) => Err(unwritable(path, format!("cannot be read: {error}"))),
            Ok(metadata) if !metadata.is_file() => Err(unwritable(path, "is not a regular file")),
            Ok(metadata) if metadata.len() > MAX_FILE_BYTES => Err(unwritable(
                path,
                format!("is over the limit of {} MiB", MAX_FILE_BYTES >> 20),
            )),
            Ok(_) => match fs::read_to_string(&file) {
                Ok(text) => Ok(Some(text.into())),
                Err(error) if error.kind() == ErrorKind::InvalidData => {
                    Err(unwritable(path, "is not UTF-8 text"))
                }
                Err(error) => Err(unwritable(path, format!("cannot be read: {error}"))),
            },
        }
    }

    fn paths(&self) -> Vec<String> {
        let mut walk = ignore::WalkBuilder::new(&self.folder);
        walk.hidden(false)
            .require_git(false)
            .git_global(false)
            .sort_by_file_name(Ord::cmp);
        walk.filter_entry(|entry| entry.file_name() != ".git");
        let files = walk
            .build()
            .flatten()
            .filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
        files
            .filter_map(|file| relative_name(file.path(), &self.folder))
            .collect()
    }

    /// Follows links as far as the path exists, so that none leads out of the root or into `.git`.
    fn resolve(&self, path: &str) -> Result<String, Refusal> {
        let inside = relative_name(Path::new(path), &self.folder);
        let full = self
            .folder
            .join(paths::normalize(inside.as_deref().unwrap_or(path))?);
        let existing = full
            .ancestors()
            .find(|part| part.symlink_metadata().is_ok())
            .unwrap_or(&self.folder);
        let real = existing
            .canonicalize()
            .ok()
            .and_then(|real| Some(real.join(full.strip_prefix(existing).ok()?)));
        let outside = || {
            Reason::OutsideRoot
                .because(format!("`{path}` leads out of the project through a link."))
        };
        paths::normalize(
            &real
                .and_then(|real| relative_name(&real, &self.folder))
                .ok_or_else(outside)?,
        )
    }
}

impl Root {
    pub fn open(folder: &Path) -> io::Result<Self> {
        let folder = folder.canonicalize()?;
        if folder.is_dir() {
            Ok(Self { folder })
        } else {
            Err(ErrorKind::NotADirectory.into())
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Works out the new texts without writing them.
    pub fn plan(&self, edits: &[Edit]) -> Result<Patched, Refusal> {
        let removes_link = |edit: &&Edit| {
            matches!(edit.action, Action::Delete(_) | Action::Rename(_))
                && self.folder.join(&edit.path).is_symlink()
        };
        let patched = engine::apply(self, edits)?;
        match edits.iter().find(removes_link) {
            Some(edit) => Err(unwritable(
                &edit.path,
                "is a link, and it is unclear whether the link or its target should go",
            )),
            None => Ok(patched),
        }
    }

    pub fn write(&self, patched: &Patched) -> Result<(), Refusal> {
        self.write_with(patched, |from, to| fs::rename(from, to))
    }

    pub(super) fn write_with(
        &self,
        patched: &Patched,
        rename: impl Fn(&Path, &Path) -> io::Result<()>,
    ) -> Result<(), Refusal> {
        let mut new_folders = Vec::new();
        let outcome = self.stage_and_swap(patched, &mut new_folders, rename);
        if outcome.is_err() {
            new_folders
                .iter()
                .rev()
                .for_each(|folder| drop(fs::remove_dir(folder)));
        }
        outcome
    }

    fn stage_and_swap(
        &self,
        patched: &Patched,
        new_folders: &mut Vec<PathBuf>,
        rename: impl Fn(&Path, &Path) -> io::Result<()>,
    ) -> Result<(), Refusal> {
        let cannot_write =
            |path: &str, error: io::Error| unwritable(path, format!("cannot be written: {error}"));
        let mut staged = Vec::new();
        for path in patched.files.keys() {
            staged.push((
                path,
                self.stage(path, patched, new_folders)
                    .map_err(|error| cannot_write(path, error))?,
            ));
        }
        for (path, before) in &patched.before {
            if self.read(path)?.as_deref() != before.as_deref() {
                return Err(unwritable(path, "changed after it was read"));
            }
        }
        for (done, (path, swap)) in staged.iter().enumerate() {
            let outcome = swap.new.as_ref().map_or_else(
                || fs::remove_file(&swap.target),
                |new| rename(new, &swap.target),
            );
            if let Err(error) = outcome {
                let refusal = cannot_write(path, error);
                staged.truncate(done);
                return Err(staged
                    .into_iter()
                    .rev()
                    .filter_map(|(_, swap)| swap.undo().err())
                    .next()
                    .unwrap_or(refusal));
            }
        }
        Ok(())
    }

    fn stage(
        &self,
        path: &str,
        patched: &Patched,
        new_folders: &mut Vec<PathBuf>,
    ) -> io::Result<Swap> {
        let target = self.folder.join(path);
        let folder = target.parent().unwrap_or(&self.folder);
        let missing: Vec<&Path> = folder
            .ancestors()
            .take_while(|part| !part.exists())
            .collect();
        for part in missing.into_iter().rev() {
            fs::create_dir(part)?;
            new_folders.push(part.to_owned());
        }
        let mut builder = Builder::new();
        builder.prefix(".repobench-");
        let keep = |backup: &Path| {
            fs::hard_link(&target, backup).or_else(|_| fs::copy(&target, backup).map(drop))
        };
        let old = patched.before[path]
            .as_ref()
            .map(|_| builder.make_in(folder, keep))
            .transpose()?;
        let mut new = None;
        if let Some(text) = &patched.files[path] {
            let mut file = builder.make_in(folder, |path| fs::File::create_new(path))?;
            if let Ok(metadata) = fs::metadata(
                self.folder
                    .join(patched.renamed_from.get(path).map_or(path, String::as_str)),
            ) {
                #[cfg(unix)]
                {
                    use std::os::unix::fs::{MetadataExt, fchown};
                    // Only root may give a file away; for anyone else it stays theirs.
                    let _ = fchown(file.as_file(), Some(metadata.uid()), Some(metadata.gid()));
                }
                file.as_file().set_permissions(metadata.permissions())?;
            }
            file.write_all(text.as_bytes())?;
            new = Some(file.into_temp_path());
        }
        Ok(Swap {
            old: old.map(|file| file.into_temp_path()),
            new,
            target,
        })
    }
}

/// One file's old and new text, each in a temporary file beside it.
struct Swap {
    target: PathBuf,
    old: Option<TempPath>,
    new: Option<TempPath>,
}

impl Swap {
    fn undo(self) -> Result<(), Refusal> {
        let stuck = |detail: String| {
            Reason::Unwritable.because(format!(
                "A write failed, and {} could not be put back: {detail}",
                self.target.display()
            ))
        };
        match self.old {
            None => fs::remove_file(&self.target).map_err(|error| stuck(error.to_string())),
            Some(old) => old.persist(&self.target).map_err(|mut failed| {
                failed.path.disable_cleanup(true);
                stuck(format!(
                    "{}. Its old text is in {}.",
                    failed.error,
                    failed.path.display()
                ))
            }),
        }
    }
}
