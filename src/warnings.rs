//! Warns of each file that parsed before a reply was applied and no longer does.

use repobench_patch::internal::diff::Hunk;
use repobench_patch::internal::{Changed, Review, join_lines};
use repobench_syntax::{Language, syntax_error_line};

pub fn warnings(review: &Review) -> Vec<String> {
    review.files().iter().filter_map(warning).collect()
}

fn warning(Changed { old, new, hunks }: &Changed) -> Option<String> {
    let language = Language::of_path(new.path)?;
    if changed_declarations_parse(language, &new.lines, hunks) {
        return None;
    }
    let line = syntax_error_line(language, new.text?)?;
    let parsed_before = syntax_error_line(language, old.text.unwrap_or_default()).is_none();
    parsed_before.then(|| {
        format!(
            "{} parsed before the edits and no longer does: see line {line}",
            new.path
        )
    })
}

/// Parsing only the top-level declarations that changed settles nearly every case, in a fraction of the time.
fn changed_declarations_parse(language: Language, lines: &[&str], hunks: &[Hunk]) -> bool {
    let opens = |at: &usize| {
        let continues = ["else", "elif", "except", "finally", "catch", "where"]
            .iter()
            .any(|word| lines[*at].starts_with(word));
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
        checked = (hunk.new.end..lines.len())
            .find(opens)
            .unwrap_or(lines.len());
        syntax_error_line(language, &join_lines(&lines[start..checked])).is_none()
    })
}
