//! What a user is shown of applied edits: each changed file before and after, and a diff.

use std::collections::BTreeSet;

use super::Patched;
use super::diff::{self, Hunk};

pub struct Review<'a>(Vec<Changed<'a>>);

pub struct Changed<'a> {
    pub old: Side<'a>,
    pub new: Side<'a>,
    pub hunks: Vec<Hunk>,
}

pub struct Side<'a> {
    pub path: &'a str,
    /// `None` if the file is not there.
    pub text: Option<&'a str>,
    pub lines: Vec<&'a str>,
}

impl<'a> Side<'a> {
    fn new(path: &'a str, text: &'a Option<String>) -> Self {
        Self {
            path,
            text: text.as_deref(),
            lines: diff::lines(text.as_deref().unwrap_or_default()),
        }
    }

    fn name(&self, prefix: &str) -> String {
        self.text.map_or("/dev/null".to_owned(), |_| {
            format!("{prefix}/{}", self.path)
        })
    }
}

impl<'a> Review<'a> {
    pub fn of(patched: &'a Patched) -> Self {
        let moved: BTreeSet<&String> = patched.renamed_from.values().collect();
        let changed = |(path, after): (&'a String, &'a Option<String>)| {
            let old_path = patched
                .renamed_from
                .get(path)
                .filter(|from| patched.before.contains_key(*from))
                .unwrap_or(path);
            let (old, new) = (
                Side::new(old_path, &patched.before[old_path]),
                Side::new(path, after),
            );
            // An empty last line without an end is a line to the engine and none to a reader.
            let ends_alike = |last: &Hunk| {
                let below = old.lines.len().checked_sub(last.old.end);
                below.is_some() && below == new.lines.len().checked_sub(last.new.end)
            };
            let known = patched
                .hunks
                .get(path)
                .filter(|hunks| old_path == path && hunks.last().is_none_or(ends_alike));
            Changed {
                hunks: known
                    .cloned()
                    .unwrap_or_else(|| diff::hunks(&old.lines, &new.lines)),
                old,
                new,
            }
        };
        Self(
            patched
                .files
                .iter()
                .filter(|(path, after)| after.is_some() || !moved.contains(path))
                .map(changed)
                .collect(),
        )
    }

    pub fn diff(&self) -> String {
        let of_file = |Changed { old, new, hunks }: &Changed| {
            let hunks = diff::unified(&old.lines, &new.lines, hunks, 3, |_| String::new());
            format!("--- {}\n+++ {}\n{hunks}", old.name("a"), new.name("b"))
        };
        self.0.iter().map(of_file).collect()
    }

    pub fn files(&self) -> &[Changed<'a>] {
        &self.0
    }
}
