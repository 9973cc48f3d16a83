//! How far a failed file got. It names the failure and has no part in deciding it.

use repobench_patch::internal as patch;
use repobench_patch::internal::diff::Hunk;
use repobench_patch::internal::{diff, edits_between};
use repobench_syntax::Language;

pub struct Progress {
    pub needed: usize,
    pub missing: usize,
    pub wrong: usize,
    /// Changes away from every needed edit.
    pub stray: usize,
}

impl Progress {
    pub fn of(language: Language, before: &str, expected: &str, actual: &str) -> Self {
        let squeezed = [before, expected, actual].map(|text| {
            text.lines()
                .map(|line| squeeze(line, language))
                .filter(|line| !line.is_empty())
                .collect::<Vec<_>>()
        });
        let [before, expected, actual] = squeezed
            .each_ref()
            .map(|lines| lines.iter().map(String::as_str).collect::<Vec<_>>());
        let (needed, made) = (
            edits_between(&before, &expected),
            edits_between(&before, &actual),
        );
        let left = diff::hunks(&expected, &actual);
        let touch = |a: &std::ops::Range<usize>, b: &std::ops::Range<usize>| {
            a.start <= b.end && b.start <= a.end
        };
        let is_off = |edit: &&Hunk| left.iter().any(|hunk| touch(&hunk.old, &edit.new));
        let was_tried = |edit: &&Hunk| made.iter().any(|hunk| touch(&hunk.old, &edit.old));
        let wrong = needed.iter().filter(is_off).filter(was_tried).count();
        let is_stray = |hunk: &&Hunk| {
            !needed.iter().any(|edit| touch(&hunk.old, &edit.old))
                && left.iter().any(|rest| touch(&rest.new, &hunk.new))
        };
        Self {
            needed: needed.len(),
            missing: needed.iter().filter(is_off).count() - wrong,
            wrong,
            stray: made.iter().filter(is_stray).count(),
        }
    }
}

/// The line without the spacing, semicolons and choice of quotes that are usually forgiven.
fn squeeze(line: &str, language: Language) -> String {
    let keeps_margin = language == Language::Python && !patch::is_blank(line);
    let mut squeezed = String::from(if keeps_margin {
        patch::indent_of(line)
    } else {
        ""
    });
    let mut in_string = false;
    for c in line.chars().map(|c| if c == '\'' { '"' } else { c }) {
        in_string ^= c == '"';
        if in_string || !matches!(c, ' ' | '\t' | ';') {
            squeezed.push(c);
        }
    }
    squeezed
}
