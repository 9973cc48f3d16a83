//! What a user is shown of applied edits: a diff, and a warning for each file that no longer parses.

use std::collections::BTreeSet;

use super::diff::{self, Hunk};
use super::{Patched, join_lines};
use crate::syntax::{Language, syntax_error_line};

pub struct Review<'a>(Vec<Changed<'a>>);

struct Changed<'a> {
    old: Side<'a>,
    new: Side<'a>,
    hunks: Vec<Hunk>,
}

struct Side<'a> {
    path: &'a str,
    /// `None` if the file is not there.
    text: Option<&'a str>,
    lines: Vec<&'a str>,
}

impl<'a> Side<'a> {
    fn new(path: &'a str, text: &'a Option<String>) -> Self {
        Self { path, text: text.as_deref(), lines: diff::lines(text.as_deref().unwrap_or_default()) }
    }

    fn name(&self, prefix: &str) -> String {
        self.text.map_or("/dev/null".to_owned(), |_| format!("{prefix}/{}", self.path))
    }
}

impl<'a> Review<'a> {
    pub fn of(patched: &'a Patched) -> Self {
        let moved: BTreeSet<&String> = patched.renamed_from.values().collect();
        let changed = |(path, after): (&'a String, &'a Option<String>)| {
            let old_path =
                patched.renamed_from.get(path).filter(|from| patched.before.contains_key(*from)).unwrap_or(path);
            let (old, new) = (Side::new(old_path, &patched.before[old_path]), Side::new(path, after));
            // An empty last line without an end is a line to the engine and none to a reader.
            let ends_alike = |last: &Hunk| {
                let below = old.lines.len().checked_sub(last.old.end);
                below.is_some() && below == new.lines.len().checked_sub(last.new.end)
            };
            let known = patched.hunks.get(path).filter(|hunks| old_path == path && hunks.last().is_none_or(ends_alike));
            Changed { hunks: known.cloned().unwrap_or_else(|| diff::hunks(&old.lines, &new.lines)), old, new }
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

    pub fn warnings(&self) -> Vec<String> {
        let of_file = |Changed { old, new, hunks }: &Changed| {
            let language = Language::of_path(new.path)
                .filter(|&language| !changed_declarations_parse(language, &new.lines, hunks))?;
            let line = syntax_error_line(language, new.text?)?;
            let parsed_before = syntax_error_line(language, old.text.unwrap_or_default()).is_none();
            parsed_before.then(|| format!("{} parsed before the edits and no longer does: see line {line}", new.path))
        };
        self.0.iter().filter_map(of_file).collect()
    }
}

/// Parsing only the top-level declarations that changed settles nearly every case, in a fraction of the time.
fn changed_declarations_parse(language: Language, lines: &[&str], hunks: &[Hunk]) -> bool {
    let opens = |at: &usize| {
        let continues =
            ["else", "elif", "except", "finally", "catch", "where"].iter().any(|word| lines[*at].starts_with(word));
        lines[*at].starts_with(|c: char| c.is_alphabetic() || c == '@')
            && !continues
            && (*at == 0 || !lines[at - 1].starts_with('@'))
    };
    let mut checked = 0;
    hunks.iter().all(|hunk| {
        if checked > hunk.new.end || (checked > 0 && checked == lines.len()) {
            return true;
        }
        let start = (0..hunk.new.start).rev().find(opens).unwrap_or(0);
        checked = (hunk.new.end..lines.len()).find(opens).unwrap_or(lines.len());
        syntax_error_line(language, &join_lines(&lines[start..checked])).is_none()
    })
}
