//! Warns of each file that parsed before a reply was applied and no longer does.

use repobench_patch::internal::diff::Hunk;
use repobench_patch::internal::{Changed, Review, join_lines};
use repobench_syntax::{Language, is_only_too_new, syntax_error_line};

/// At the start of a line, these go on with the declaration above.
const CONTINUING_WORDS: [&str; 6] = ["else", "elif", "except", "finally", "catch", "where"];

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
    let path = new.path;
    (parsed_before && !is_only_too_new(language, new.text?))
        .then(|| format!("{path} parsed before the edits and no longer does: see line {line}"))
}

/// Parsing only the top-level declarations that changed settles nearly every case, in a fraction
/// of the time.
fn changed_declarations_parse(language: Language, lines: &[&str], hunks: &[Hunk]) -> bool {
    let mut checked_to = 0;
    for hunk in hunks {
        if checked_to > hunk.new.end || (checked_to > 0 && checked_to == lines.len()) {
            continue;
        }
        let start = (0..hunk.new.start)
            .rfind(|&at| opens_declaration(lines, at))
            .unwrap_or(0);
        checked_to = (hunk.new.end..lines.len())
            .find(|&at| opens_declaration(lines, at))
            .unwrap_or(lines.len());
        if syntax_error_line(language, &join_lines(&lines[start..checked_to])).is_some() {
            return false;
        }
    }
    true
}

fn opens_declaration(lines: &[&str], at: usize) -> bool {
    let line = lines[at];
    let continues = CONTINUING_WORDS.iter().any(|word| line.starts_with(word));
    let follows_decorator = at > 0 && lines[at - 1].starts_with('@');
    line.starts_with(|c: char| c.is_alphabetic() || c == '@') && !continues && !follows_decorator
}
