//! Where each model's run is written.

use std::path::{Path, PathBuf};

use repobench_run::Manifest;

const DIGITS_TO_THE_SECOND: usize = 14;

/// `folder` itself for one model, and a folder in it for each of several.
pub fn folders_within(folder: &Path, manifests: &[Manifest]) -> Vec<PathBuf> {
    match manifests {
        [_] => vec![folder.to_owned()],
        _ => names(manifests)
            .iter()
            .map(|name| folder.join(name))
            .collect(),
    }
}

pub fn fresh_folders(manifests: &[Manifest]) -> Vec<PathBuf> {
    let now = jiff::Timestamp::now().to_string();
    let stamp: String = now
        .chars()
        .filter(char::is_ascii_digit)
        .take(DIGITS_TO_THE_SECOND)
        .collect();
    let process = std::process::id();
    let mut folders = Vec::new();
    for (manifest, name) in manifests.iter().zip(names(manifests)) {
        let benchmark = manifest.plan.benchmark();
        folders.push(format!("runs/{benchmark}-{name}-{stamp}-{process}").into());
    }
    folders
}

/// A name for each model's folder, unique even where two differ only in their settings.
fn names(manifests: &[Manifest]) -> Vec<String> {
    let plain: Vec<String> = manifests
        .iter()
        .map(|manifest| dashed(&manifest.model))
        .collect();
    let mut names = Vec::new();
    for (at, name) in plain.iter().enumerate() {
        let is_taken = plain[..at].contains(name);
        names.push(if is_taken {
            format!("{name}-{}", at + 1)
        } else {
            name.clone()
        });
    }
    names
}

fn dashed(name: &str) -> String {
    let words = name
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-")
}
