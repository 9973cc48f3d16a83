//! What a user is shown of applied edits: each changed file before and after, and a diff.

use std::collections::BTreeSet;
use std::fmt::Write;

use crate::diff::{self, Hunk};
use crate::mode::Mode;
use crate::patched::Patched;
use crate::text;
use crate::unified::{NO_FILE, unified};

const CONTEXT_LINES: usize = 3;

impl Patched {
    /// A unified diff of every changed file, to be read: it does not show line ends.
    ///
    /// It describes [`files`](Self::files) as they were returned, and may panic if they have been
    /// altered since.
    pub fn diff(&self) -> String {
        Review::of(self).diff()
    }
}

#[doc(hidden)]
pub struct Review<'a>(Vec<Changed<'a>>);

impl<'a> Review<'a> {
    pub fn of(patched: &'a Patched) -> Self {
        let old_names: BTreeSet<&String> = patched.renamed_from.values().collect();
        let mut files = Vec::new();
        for (path, after) in &patched.files {
            // A renamed file is shown once, under its new name.
            if after.is_some() || !old_names.contains(path) {
                files.push(Changed::of(patched, path, after.as_deref()));
            }
        }
        Self(files)
    }

    pub fn diff(&self) -> String {
        let mut text = String::new();
        for Changed { old, new, hunks } in &self.0 {
            if new.text.is_some() && old.mode != new.mode {
                let _ = writeln!(text, "new mode {} {}", new.mode.octal(), new.path);
            }
            let _ = writeln!(text, "--- {}", old.header_path("a"));
            let _ = writeln!(text, "+++ {}", new.header_path("b"));
            text += &unified(&old.lines, &new.lines, hunks, CONTEXT_LINES, |_| {
                String::new()
            });
        }
        text
    }

    pub fn files(&self) -> &[Changed<'a>] {
        &self.0
    }
}

#[doc(hidden)]
pub struct Changed<'a> {
    pub old: Side<'a>,
    pub new: Side<'a>,
    pub hunks: Vec<Hunk>,
}

impl<'a> Changed<'a> {
    fn of(patched: &'a Patched, path: &'a str, after: Option<&'a str>) -> Self {
        let old_path = patched.origin(path);
        let old = Side::new(
            old_path,
            patched.text_before(path),
            patched.mode_before(old_path),
        );
        let new = Side::new(path, after, patched.mode_after(path));
        let hunks = match patched.hunks.get(path) {
            Some(known) if old_path == path && fit_both_sides(known, &old, &new) => known.clone(),
            _ => diff::hunks(&old.lines, &new.lines),
        };
        Self { old, new, hunks }
    }
}

/// An empty last line without an end is a line to the engine and none to a reader.
fn fit_both_sides(hunks: &[Hunk], old: &Side, new: &Side) -> bool {
    let Some(last) = hunks.last() else {
        return true;
    };
    let old_below = old.lines.len().checked_sub(last.old.end);
    let new_below = new.lines.len().checked_sub(last.new.end);
    old_below.is_some() && old_below == new_below
}

pub struct Side<'a> {
    pub path: &'a str,
    /// `None` if the file is not there.
    pub text: Option<&'a str>,
    pub lines: Vec<&'a str>,
    mode: Mode,
}

impl<'a> Side<'a> {
    fn new(path: &'a str, text: Option<&'a str>, mode: Mode) -> Self {
        Self {
            path,
            text,
            mode,
            lines: text::lines(text.unwrap_or_default()),
        }
    }

    fn header_path(&self, prefix: &str) -> String {
        match self.text {
            Some(_) => format!("{prefix}/{}", self.path),
            None => NO_FILE.to_owned(),
        }
    }
}
