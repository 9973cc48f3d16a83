//! The `---` and `+++` lines that open a file in a unified diff.

use super::git_path::read_path;
use crate::file_types::{extension, file_name};
use crate::unified::NO_FILE;

pub const OLD_MARK: &str = "--- ";
pub const NEW_MARK: &str = "+++ ";
/// `diff -u a.py.orig a.py` compares a file with its backup, and moves nothing.
const BACKUP_SUFFIXES: [&str; 4] = [".orig", ".bak", ".old", "~"];
const REMARK_STARTS: [&str; 4] = [" (", " - ", " – ", " — "];
/// `diff -N` dates a file that is not there so, in some time zone.
const EPOCH: [&str; 2] = ["\t1970-01-01 ", "\t1969-12-31 "];

pub fn is_header(line: &str, next: &str) -> bool {
    line.starts_with(OLD_MARK) && next.starts_with(NEW_MARK)
}

/// The paths of a file before and after. `None` is the side on which it does not exist.
#[derive(Clone, PartialEq)]
pub struct Paths {
    pub old: Option<String>,
    pub new: Option<String>,
}

impl Paths {
    /// From the text after the two marks.
    pub fn parse(old_text: &str, new_text: &str) -> Result<Self, &'static str> {
        let old = path_of(old_text)?;
        let new = path_of(new_text)?;
        // Git's `a/` and `b/` are dropped where both sides agree that they are prefixes.
        let bare = without_prefix(&old, "a/").zip(without_prefix(&new, "b/"));
        let (old, new) = bare.unwrap_or((&old, &new));
        let exists = |path: &str, text: &str| {
            path != NO_FILE && !EPOCH.iter().any(|date| text.contains(date))
        };
        let (old, new) = match (exists(old, old_text), exists(new, new_text)) {
            (false, false) if old == NO_FILE || new == NO_FILE => return Err("no file is named."),
            (false, true) => (None, Some(new)),
            (true, false) => (Some(old), None),
            _ if is_backup(old, new) => (Some(new), Some(new)),
            // Only in git's spelling do two paths mean a move.
            _ if bare.is_some() => (Some(old), Some(new)),
            _ if file_name(new).starts_with(file_name(old)) => (Some(old), Some(old)),
            _ => return Err("the two paths differ. To move a file, lead them with a/ and b/."),
        };
        Ok(Self {
            old: old.map(str::to_owned),
            new: new.map(str::to_owned),
        })
    }
}

fn is_backup(old: &str, new: &str) -> bool {
    let suffix = old.strip_prefix(new);
    suffix.is_some_and(|suffix| BACKUP_SUFFIXES.contains(&suffix))
}

/// Models put a prefix before `/dev/null` too.
fn without_prefix<'a>(path: &'a str, prefix: &str) -> Option<&'a str> {
    match path.strip_prefix(prefix) {
        None if path == NO_FILE => Some(path),
        Some("dev/null") => Some(NO_FILE),
        bare => bare,
    }
}

/// Without the quotes round the path, and the date or remark after it.
fn path_of(text: &str) -> Result<String, &'static str> {
    if let Some((path, _)) = text.split_once('\t') {
        return read_path(path.trim());
    }
    let path = without_remark(text.trim());
    let mut spaces = path.match_indices(' ').map(|(at, _)| at);
    let end = spaces.find(|&at| starts_with_date(&path[at + 1..]));
    read_path(path[..end.unwrap_or(path.len())].trim())
}

/// "a.py (new file)" and "a.py - the helper" are "a.py".
pub fn without_remark(text: &str) -> &str {
    match REMARK_STARTS.iter().find_map(|mark| text.split_once(mark)) {
        Some((head, _)) if extension(head.trim_end_matches(['*', '`'])).is_some() => head,
        _ => text,
    }
}

fn starts_with_date(text: &str) -> bool {
    const SHAPE: &str = "YYYY-MM-DD";
    let Some(date) = text.get(..SHAPE.len()) else {
        return false;
    };
    date.split('-')
        .map(str::len)
        .eq(SHAPE.split('-').map(str::len))
}
