//! Packs files into one prompt that teaches an edit format.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use repobench_edit::file_listing;
use repobench_patch::internal::{MAX_FILE_BYTES, Workspace, may_hold_keys, tutorial};
use repobench_patch::{Format, Root};
use repobench_syntax::sources::{project_files, relative_name};

pub struct Pack {
    pub prompt: String,
    pub files: Vec<String>,
    /// Binary files, and text that is not UTF-8.
    pub skipped: Vec<String>,
    /// Files in a folder that usually hold keys.
    pub withheld: Vec<String>,
}

const HEADING: &str = "# How to write edits\n\n";

/// Paths are relative to the root, or absolute. The prompt names files as `apply` will look for
/// them. The patterns to `exclude` are written as in `.gitignore`.
pub fn pack(root: &Root, paths: &[PathBuf], exclude: &[String], format: Format) -> Result<Pack> {
    let excluded = matcher(root, exclude)?;
    let mut contents = Contents::default();
    for path in paths {
        let start = real_path_within(root, path)?;
        for file in project_files(&start) {
            let file = file?;
            if !excluded
                .matched_path_or_any_parents(&file, false)
                .is_ignore()
            {
                contents.add(root, &file, file == start)?;
            }
        }
    }
    ensure!(
        !contents.texts.is_empty(),
        "there is no text file to pack. Ignored, excluded and binary files are left out"
    );
    Ok(contents.into_pack(format))
}

fn matcher(root: &Root, patterns: &[String]) -> Result<Gitignore> {
    let mut builder = GitignoreBuilder::new(root.folder());
    builder.allow_unclosed_class(false);
    for pattern in patterns {
        let line = pattern.strip_prefix("./").map(|rest| format!("/{rest}"));
        builder.add_line(None, line.as_ref().unwrap_or(pattern))?;
    }
    Ok(builder.build()?)
}

fn real_path_within(root: &Root, path: &Path) -> Result<PathBuf> {
    let real = root
        .folder()
        .join(path)
        .canonicalize()
        .with_context(|| format!("there is no file or folder {}", path.display()))?;
    ensure!(
        real.starts_with(root.folder()),
        "{} is outside the root {}",
        path.display(),
        root.folder().display()
    );
    Ok(real)
}

#[derive(Default)]
struct Contents {
    texts: BTreeMap<String, String>,
    skipped: Vec<String>,
    withheld: Vec<String>,
}

impl Contents {
    /// `is_named`: the user gave the file itself, not a folder that holds it.
    fn add(&mut self, root: &Root, file: &Path, is_named: bool) -> Result<()> {
        let relative = relative_name(file, root.folder())
            .with_context(|| format!("the name of {} is not UTF-8", file.display()))?;
        let name = root.resolve(&relative)?;
        let is_too_large = file.metadata()?.len() > MAX_FILE_BYTES;
        ensure!(
            !(is_too_large && is_named),
            "{name} is over the limit of {} MiB",
            MAX_FILE_BYTES >> 20
        );
        if !is_named && may_hold_keys(&name) {
            self.withheld.push(name);
            return Ok(());
        }
        match root.read(&name) {
            // An earlier prompt would show stale copies of the files.
            Ok(Some(text)) if !is_named && text.starts_with(HEADING) => {}
            Ok(Some(text)) if !text.contains('\0') => {
                let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
                self.texts.insert(name, text);
            }
            _ => self.skipped.push(name),
        }
        Ok(())
    }

    fn into_pack(mut self, format: Format) -> Pack {
        let files: Vec<String> = self.texts.keys().cloned().collect();
        let mut prompt = format!(
            "{HEADING}{}\n{}\n\n# File tree\n\n{}\n# Files\n\n",
            tutorial(format),
            format.file_rules(),
            tree(&files)
        );
        for (path, text) in &self.texts {
            prompt += &file_listing(path, path, text);
        }
        self.withheld.retain(|name| !self.texts.contains_key(name));
        Pack {
            prompt,
            files,
            skipped: self.skipped,
            withheld: self.withheld,
        }
    }
}

fn tree(paths: &[String]) -> String {
    let mut text = String::new();
    let mut previous = Vec::new();
    for path in paths {
        let parts: Vec<&str> = path.split_inclusive('/').collect();
        let shared = parts
            .iter()
            .zip(&previous)
            .take_while(|(a, b)| a == b)
            .count();
        for (depth, part) in parts.iter().enumerate().skip(shared) {
            text += &format!("{}{part}\n", "  ".repeat(depth));
        }
        previous = parts;
    }
    text
}
