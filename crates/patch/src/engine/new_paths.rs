//! Refuses new files and links that would stand where none should.

use crate::mode::Mode;
use crate::patched::Patched;
use crate::paths::folders_above;
use crate::refusal::{Reason, Refusal};
use crate::workspace::Workspace;

/// Every run of a path's folders is tried.
const MOST_FOLDERS: usize = 32;
/// Manuals write a path so.
const SAMPLE_FOLDER: &str = "path/to/";

/// Models repeat a folder, or lead a path with the project's own. That would make a twin of a file.
pub fn check_new_path(workspace: &dyn Workspace, path: &str) -> Result<(), Refusal> {
    if path.starts_with(SAMPLE_FOLDER) && !workspace.has_folder(SAMPLE_FOLDER.trim_end_matches('/'))
    {
        let message = "the path stands for any file. Give the real one, or make the folder first.";
        return Err(Reason::NoSuchFile.because(message));
    }
    let parts: Vec<&str> = path.split('/').collect();
    let folders = &parts[..MOST_FOLDERS.min(parts.len() - 1)];
    for end in 1..=folders.len() {
        for start in 0..end {
            let extra = &folders[start..end];
            let is_doubled = folders[..start].ends_with(extra);
            let is_own_name = start == 0 && workspace.name().is_some_and(|name| extra == [name]);
            if (is_doubled || is_own_name) && !workspace.has_folder(&folders[..end].join("/")) {
                check_no_twin(
                    workspace,
                    &[&parts[..start], &parts[end..]].concat().join("/"),
                )?;
            }
        }
    }
    Ok(())
}

fn check_no_twin(workspace: &dyn Workspace, path: &str) -> Result<(), Refusal> {
    if matches!(workspace.read(path), Ok(None)) {
        return Ok(());
    }
    Err(Reason::Ambiguous.because(format!(
        "the path repeats a folder, and {path} exists. Give that path, or make the folder first."
    )))
}

/// For a plan whose edits all apply.
pub fn check_tree(workspace: &dyn Workspace, patched: &Patched) -> Result<(), Refusal> {
    let is_file = |path: &str| patched.files.get(path).is_some_and(Option::is_some);
    for (path, text) in &patched.files {
        let Some(text) = text else {
            continue;
        };
        if let Some(file) = folders_above(path).find(|folder| is_file(folder)) {
            let message = format!("`{file}` would be both a file and the folder of `{path}`.");
            return Err(Reason::Overlap.because(message));
        }
        if patched.mode_after(path) == Mode::Link && !stays_inside(workspace, path, text) {
            let message = format!("The link `{path}` would lead out of the project, or into .git.");
            return Err(Reason::OutsideRoot.because(message));
        }
    }
    Ok(())
}

/// A `..` after a name could climb out of another link, so only leading ones are taken.
fn stays_inside(workspace: &dyn Workspace, link: &str, target: &str) -> bool {
    let mut parts = target
        .split('/')
        .skip_while(|part| matches!(*part, "." | ".."));
    if target.starts_with('/') || target.is_empty() || parts.any(|part| part == "..") {
        return false;
    }
    // The name at the end lets a link lead to the project's own folder.
    let folder = folders_above(link).next().unwrap_or(".");
    let inside = crate::paths::normalize(&format!("{folder}/{target}/name"));
    inside.is_ok_and(|inside| {
        let target = folders_above(&inside).next();
        target.is_none_or(|target| workspace.resolve_folder(target).is_ok())
    })
}
