//! The one spelling of a path inside the project.

use std::borrow::Cow;
use std::path::Path;

use crate::refusal::{Reason, Refusal};

/// How the names of our own files in a project start. They last only while a reply is written.
pub const TEMPORARY_PREFIX: &str = ".repobench-";

/// The path with `/` between its parts, and without `.` and `..`.
pub fn normalize(path: &str) -> Result<String, Refusal> {
    if is_absolute(path) {
        return Err(outside(path, "is an absolute path"));
    }
    let unescaped = without_markdown_escapes(path);
    let mut parts = Vec::new();
    for part in unescaped.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.is_empty() => return Err(outside(path, "leaves the project")),
            ".." => parts.truncate(parts.len() - 1),
            _ if is_git_folder(part) => return Err(outside(path, "is inside .git")),
            _ if part.starts_with(TEMPORARY_PREFIX) => {
                return Err(outside(path, "is a name that is kept for writing files"));
            }
            _ => parts.push(part),
        }
    }
    if parts.is_empty() || path.contains(char::is_control) {
        return Err(Reason::Malformed.because(format!("{path:?} is not the path of a file.")));
    }
    Ok(parts.join("/"))
}

fn is_absolute(path: &str) -> bool {
    let has_drive = path.as_bytes().get(1) == Some(&b':');
    path.starts_with(['/', '\\']) || path.starts_with("~/") || has_drive
}

/// Markdown's `\_` is told from a Windows folder by the rest of the path.
fn without_markdown_escapes(path: &str) -> Cow<'_, str> {
    if path.contains('/') || path.contains("\\_\\_") {
        path.replace("\\_", "_").into()
    } else {
        path.into()
    }
}

/// Windows and macOS reach the folder under other spellings too.
fn is_git_folder(name: &str) -> bool {
    let name = name.trim_end_matches(['.', ' ']);
    name.eq_ignore_ascii_case(".git") || name.eq_ignore_ascii_case("git~1")
}

fn outside(path: &str, why: &str) -> Refusal {
    Reason::OutsideRoot.because(format!("`{path}` {why}. Give a path inside the project."))
}

/// `path` below `root`, with `/` between its parts on every platform.
pub fn relative_name(path: &Path, root: &Path) -> Option<String> {
    let below = path.strip_prefix(root).ok()?;
    let parts: Option<Vec<&str>> = below.iter().map(|part| part.to_str()).collect();
    Some(parts?.join("/"))
}

/// The folders above a path, innermost first.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(at, _)| &path[..at])
}
