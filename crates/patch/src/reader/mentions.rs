//! Finds the files that a reply's prose speaks of. A sentence may ask for what no edit does.

use super::names::names_in_sentence;
use super::project::Project;
use crate::patched::Patched;

const MOST_LINES_READ: usize = 200;

pub fn files_spoken_of(prose: &[&str], project: &Project) -> Vec<String> {
    let lines = prose.iter().take(MOST_LINES_READ);
    let names = lines.flat_map(|line| names_in_sentence(line, project));
    let mut paths: Vec<String> = names
        .filter(|name| name.exists)
        .map(|name| name.path)
        .collect();
    paths.sort();
    paths.dedup();
    paths
}

pub fn note_on_unedited(spoken_of: &[String], patched: &Patched) -> Option<String> {
    let is_edited = |path: &String| {
        patched.files.contains_key(path) || patched.edits.iter().any(|edit| edit.file == *path)
    };
    let paths = spoken_of.iter().filter(|path| !is_edited(path));
    let paths: Vec<&str> = paths.map(String::as_str).collect();
    let list = paths.join(", ");
    (!paths.is_empty()).then(|| format!("the reply speaks of {list}, which it does not edit"))
}
