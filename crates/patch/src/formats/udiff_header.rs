//! The `---` and `+++` lines that open a file in a unified diff.

use super::path_line::without_remark;
use crate::unified::NO_FILE;

const OLD_MARK: &str = "--- ";
const NEW_MARK: &str = "+++ ";
/// `diff -u a.py.orig a.py` compares a file with its backup, and moves nothing.
const BACKUP_SUFFIX: &str = ".orig";

pub fn is_header(line: &str, next: &str) -> bool {
    line.starts_with(OLD_MARK) && next.starts_with(NEW_MARK)
}

/// The paths of a file before and after.
#[derive(Clone, Copy)]
pub struct Header<'a> {
    pub old: &'a str,
    pub new: &'a str,
    old_had_prefix: bool,
}

impl<'a> Header<'a> {
    pub fn parse(line: &'a str, next: &'a str) -> Option<Self> {
        let old = line.strip_prefix(OLD_MARK)?;
        let new = next.strip_prefix(NEW_MARK)?;
        Some(Self::of_paths(path_of(old), path_of(new)))
    }

    /// Drops git's `a/` and `b/` where both sides agree that they are prefixes.
    fn of_paths(old: &'a str, new: &'a str) -> Self {
        let bare = without_prefix(old, "a/").zip(without_prefix(new, "b/"));
        let (bare_old, bare_new) = bare.unwrap_or((old, new));
        Self {
            old: bare_old,
            new: bare_new,
            old_had_prefix: bare_old != old,
        }
    }

    /// For a file that is named in prose.
    pub fn of_path(path: &'a str) -> Self {
        Self {
            old: path,
            new: path,
            old_had_prefix: false,
        }
    }

    pub fn creates(self) -> bool {
        self.old == NO_FILE
    }

    pub fn deletes(self) -> bool {
        self.new == NO_FILE
    }

    /// Only in git's spelling do two paths mean a move.
    pub fn renames(self) -> bool {
        self.old_had_prefix
            && self.old != self.new
            && !self.deletes()
            && !self.old.ends_with(BACKUP_SUFFIX)
    }

    /// The file that the hunks are looked for in.
    pub fn edited_path(self) -> &'a str {
        let old_is_backup = self.old.strip_suffix(BACKUP_SUFFIX) == Some(self.new);
        if old_is_backup { self.new } else { self.old }
    }
}

fn without_prefix<'a>(path: &'a str, prefix: &str) -> Option<&'a str> {
    if path == NO_FILE {
        Some(path)
    } else {
        path.strip_prefix(prefix)
    }
}

/// Without the quotes round the path, and the date or remark after it.
fn path_of(text: &str) -> &str {
    let before_tab = text.split('\t').next().unwrap_or_default();
    let path = without_remark(before_tab.trim());
    let mut spaces = path.match_indices(' ').map(|(at, _)| at);
    let end = spaces.find(|&at| starts_with_date(&path[at + 1..]));
    path[..end.unwrap_or(path.len())].trim().trim_matches('"')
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
