//! What a user is shown of applied edits: a diff, and a warning for each file that no longer parses.

use super::diff::{self, Hunk};
use super::{Patched, join_lines};
use crate::syntax::{Language, syntax_error_line};

#[derive(Default)]
pub struct Review {
    pub diff: String,
    pub warnings: Vec<String>,
}

pub fn review(patched: &Patched) -> Review {
    let mut review = Review::default();
    for (path, after) in &patched.files {
        if patched.renamed_from.values().any(|from| from == path) && after.is_none() {
            continue;
        }
        let old_path = patched.renamed_from.get(path).filter(|from| patched.before.contains_key(*from)).unwrap_or(path);
        let before = &patched.before[old_path];
        let [old_text, new_text] = [before, after].map(|text| text.as_deref().unwrap_or_default());
        let (old, new) = (diff::lines(old_text), diff::lines(new_text));
        // An empty last line without an end is a line to the engine and none to a reader.
        let fits = |hunks: &&Vec<Hunk>| {
            old_path == path
                && hunks.last().is_none_or(|last| {
                    old.len().checked_sub(last.old.end) == new.len().checked_sub(last.new.end)
                        && last.old.end <= old.len()
                })
        };
        let hunks = patched.hunks.get(path).filter(fits).cloned().unwrap_or_else(|| diff::hunks(&old, &new));
        let name = |side: &str, path: &str, text: &Option<String>| {
            text.as_ref().map_or("/dev/null".to_owned(), |_| format!("{side}/{path}"))
        };
        review.diff += &format!("--- {}\n+++ {}\n", name("a", old_path, before), name("b", path, after));
        review.diff += &diff::unified(&old, &new, &hunks, 3, |_| String::new());
        if let Some(language) = Language::of_path(path)
            && !changed_declarations_parse(language, &new, &hunks)
            && let Some(line) = syntax_error_line(language, new_text)
            && syntax_error_line(language, old_text).is_none()
        {
            review.warnings.push(format!("{path} parsed before the edits and no longer does: see line {line}"));
        }
    }
    review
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
