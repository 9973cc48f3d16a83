//! The one spelling of a path inside the project.

use std::path::Path;

use super::{Reason, Refusal};

pub fn normalize(path: &str) -> Result<String, Refusal> {
    let outside = |why: &str| {
        Reason::OutsideRoot.because(format!("`{path}` {why}. Give a path inside the project."))
    };
    let has_drive = path.as_bytes().get(1) == Some(&b':');
    if path.starts_with(['/', '\\']) || path.starts_with("~/") || has_drive {
        return Err(outside("is an absolute path"));
    }
    // Markdown's `\_` is told from a Windows folder by the rest of the path.
    let is_escaped = path.contains('/') || path.contains("\\_\\_");
    let plain = if is_escaped {
        path.replace("\\_", "_")
    } else {
        path.to_owned()
    };
    let mut parts = Vec::new();
    for part in plain.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop().ok_or_else(|| outside("leaves the project"))?),
            _ if is_git_folder(part) => return Err(outside("is inside .git")),
            _ => parts.push(part),
        }
    }
    if parts.is_empty() || path.contains(char::is_control) {
        return Err(Reason::Malformed.because(format!("{path:?} is not the path of a file.")));
    }
    Ok(parts.join("/"))
}

/// Windows and macOS reach the folder under other spellings too.
pub fn is_git_folder(name: &str) -> bool {
    let name = name.trim_end_matches(['.', ' ']);
    name.eq_ignore_ascii_case(".git") || name.eq_ignore_ascii_case("git~1")
}

/// `path` below `root`, with `/` between its parts on every platform.
pub fn relative_name(path: &Path, root: &Path) -> Option<String> {
    let parts: Option<Vec<&str>> = path
        .strip_prefix(root)
        .ok()?
        .iter()
        .map(|part| part.to_str())
        .collect();
    Some(parts?.join("/"))
}
