//! How far a failed file got. It names the failure and has no part in deciding it.

use std::ops::Range;

use repobench_patch::internal::{diff, edits_between, indent_of, is_blank};
use repobench_syntax::Language;

/// Counts of edits.
#[derive(Default)]
pub struct Progress {
    pub needed: usize,
    /// Needed, and not tried.
    pub missing: usize,
    /// Needed, and tried with another result.
    pub wrong: usize,
    /// Changes away from every needed edit.
    pub stray: usize,
}

impl Progress {
    pub fn of(language: Language, before: &str, expected: &str, actual: &str) -> Self {
        let squeezed = [before, expected, actual].map(|text| squeezed_lines(text, language));
        let [before, expected, actual] = squeezed.each_ref().map(|lines| borrowed(lines));
        let needed = edits_between(&before, &expected);
        let tried = edits_between(&before, &actual);
        let left = diff::hunks(&expected, &actual);
        let mut progress = Self {
            needed: needed.len(),
            ..Self::default()
        };
        for edit in &needed {
            let is_off = left.iter().any(|hunk| touch(&hunk.old, &edit.new));
            if !is_off {
                continue;
            }
            if tried.iter().any(|hunk| touch(&hunk.old, &edit.old)) {
                progress.wrong += 1;
            } else {
                progress.missing += 1;
            }
        }
        for edit in &tried {
            let is_needed = needed.iter().any(|hunk| touch(&hunk.old, &edit.old));
            if !is_needed && left.iter().any(|hunk| touch(&hunk.new, &edit.new)) {
                progress.stray += 1;
            }
        }
        progress
    }

    pub fn made(&self) -> usize {
        self.needed - self.missing - self.wrong
    }
}

fn touch(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start <= b.end && b.start <= a.end
}

fn borrowed(lines: &[String]) -> Vec<&str> {
    lines.iter().map(String::as_str).collect()
}

fn squeezed_lines(text: &str, language: Language) -> Vec<String> {
    text.lines()
        .map(|line| squeeze(line, language))
        .filter(|line| !line.is_empty())
        .collect()
}

/// The line without the spacing, semicolons and choice of quotes that are usually forgiven.
pub fn squeeze(line: &str, language: Language) -> String {
    let mut squeezed = String::new();
    if language == Language::Python && !is_blank(line) {
        squeezed.push_str(indent_of(line));
    }
    let mut in_string = false;
    for character in line.chars() {
        match character {
            '"' | '\'' => {
                in_string = !in_string;
                squeezed.push('"');
            }
            ' ' | '\t' | ';' if !in_string => {}
            other => squeezed.push(other),
        }
    }
    squeezed
}
