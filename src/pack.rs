//! Packs files into one prompt that teaches an edit format.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use repobench_edit::file_listing;
use repobench_patch::internal::{MAX_FILE_BYTES, Workspace, tutorial};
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

fn may_hold_keys(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
    let is_template = ["example", "sample", "template"]
        .iter()
        .any(|word| name.contains(word));
    let is_environment = name.ends_with(".env") || name.starts_with(".env.");
    (is_environment && !is_template)
        || [".pem", ".key"].iter().any(|end| name.ends_with(end))
        || [
            ".envrc",
            ".netrc",
            ".npmrc",
            ".pypirc",
            ".git-credentials",
            "credentials",
            "id_rsa",
            "id_ecdsa",
            "id_ed25519",
        ]
        .contains(&name.as_str())
}

/// Paths are relative to the root, or absolute; the prompt names files as `apply` will look for them.
pub fn pack(root: &Root, paths: &[PathBuf], format: Format) -> Result<Pack> {
    let (mut texts, mut skipped, mut withheld) = (BTreeMap::new(), Vec::new(), Vec::new());
    for path in paths {
        let start = root
            .folder()
            .join(path)
            .canonicalize()
            .with_context(|| format!("there is no file or folder {}", path.display()))?;
        ensure!(
            start.starts_with(root.folder()),
            "{} is outside the root {}",
            path.display(),
            root.folder().display()
        );
        for file in project_files(&start) {
            let file = file?;
            let name = root.resolve(
                &relative_name(&file, root.folder())
                    .with_context(|| format!("the name of {} is not UTF-8", file.display()))?,
            )?;
            let is_too_large = file.metadata()?.len() > MAX_FILE_BYTES;
            ensure!(
                !is_too_large || file != start,
                "{name} is over the limit of {} MiB",
                MAX_FILE_BYTES >> 20
            );
            match root.read(&name) {
                _ if file != start && may_hold_keys(&name) => withheld.push(name),
                // An earlier prompt would show stale copies of the files.
                Ok(Some(text)) if file != start && text.starts_with(HEADING) => {}
                Ok(Some(text)) if !text.contains('\0') => drop(texts.insert(
                    name,
                    text.trim_start_matches('\u{feff}').replace("\r\n", "\n"),
                )),
                _ => skipped.push(name),
            }
        }
    }
    ensure!(
        !texts.is_empty(),
        "there is no text file to pack. Ignored files and binaries are left out"
    );
    let files: Vec<String> = texts.keys().cloned().collect();
    let listings: String = texts
        .iter()
        .map(|(path, text)| file_listing(path, path, text))
        .collect();
    let prompt = format!(
        "{HEADING}{}\n{}\n\n# File tree\n\n{}\n# Files\n\n{listings}",
        tutorial(format),
        format.file_rules(),
        tree(&files)
    );
    withheld.retain(|name| !texts.contains_key(name));
    Ok(Pack {
        prompt,
        files,
        skipped,
        withheld,
    })
}

fn tree(paths: &[String]) -> String {
    let (mut text, mut previous) = (String::new(), Vec::new());
    for path in paths {
        let parts: Vec<&str> = path.split_inclusive('/').collect();
        let shared = parts
            .iter()
            .zip(&previous)
            .take_while(|(a, b)| a == b)
            .count();
        text.extend(
            parts
                .iter()
                .enumerate()
                .skip(shared)
                .map(|(depth, part)| format!("{}{part}\n", "  ".repeat(depth))),
        );
        previous = parts;
    }
    text
}
