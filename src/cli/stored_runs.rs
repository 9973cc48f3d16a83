//! Finds and loads the runs that a command line names.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use repobench_report::{Results, name_apart};
use repobench_run::RunFolder;

use super::output::tell;

pub fn load_runs(paths: &[PathBuf]) -> Result<Vec<Results>> {
    let mut runs = find_runs(paths)
        .iter()
        .map(|path| Results::load(path))
        .collect::<Result<Vec<_>>>()?;
    name_apart(&mut runs);
    Ok(runs)
}

pub fn find_runs(paths: &[PathBuf]) -> Vec<PathBuf> {
    let names_a_folder = paths.iter().any(|path| path.is_dir());
    let mut runs = Vec::new();
    for path in paths {
        // `runs/*` may take in a report that was saved there.
        if names_a_folder && path.is_file() {
            tell(&format!("note: {} is a file, not a run", path.display()));
        } else {
            runs.extend(runs_at(path));
        }
    }
    runs
}

/// A folder that is no run stands for all the runs below it.
fn runs_at(path: &Path) -> Vec<PathBuf> {
    let inner = runs_within(path);
    if RunFolder::is_at(path) || inner.is_empty() {
        vec![path.to_owned()]
    } else {
        inner
    }
}

fn runs_within(folder: &Path) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(folder) else {
        return Vec::new();
    };
    let mut runs = Vec::new();
    for entry in entries.flatten() {
        if RunFolder::is_at(&entry.path()) {
            runs.push(entry.path());
        } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            runs.extend(runs_within(&entry.path()));
        }
    }
    runs.sort();
    runs
}
