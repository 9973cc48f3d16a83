//! Recognises lines such as "// ... rest unchanged", which stand for code instead of being it.

use crate::diff::Hunk;
use crate::refusal::{Reason, Refusal};
use crate::text::{before, is_word_char, starts_with_any};

const COMMENT_MARKS: [&str; 8] = ["//", "#", "/*", "{/*", "<!--", "--", ";", "%"];
const LEADING_DOTS: [&str; 4] = ["...", "…", "[...", "(..."];
const POINTERS: [&str; 9] = [
    "rest",
    "remainder",
    "remaining",
    "existing",
    "other",
    "previous",
    "original",
    "same",
    "more",
];
const STATES: [&str; 8] = [
    "unchanged",
    "omitted",
    "same",
    "before",
    "here",
    "brevity",
    "above",
    "unmodified",
];
const CODE_WORDS: [&str; 22] = [
    "code",
    "file",
    "function",
    "functions",
    "method",
    "methods",
    "class",
    "body",
    "implementation",
    "logic",
    "lines",
    "imports",
    "content",
    "contents",
    "fields",
    "cases",
    "tests",
    "module",
    "script",
    "config",
    "everything",
    "else",
];
const FILLERS: [&str; 19] = [
    "the", "of", "is", "are", "as", "for", "remains", "remain", "stays", "stay", "goes", "keep",
    "kept", "all", "and", "your", "this", "left", "below",
];

/// After leading dots, a line with more words than this that are in no list is a real comment.
const MOST_OWN_WORDS_AFTER_DOTS: usize = 3;

/// How much an edit removes that a line could stand for.
#[derive(Clone, Copy, PartialEq)]
pub enum Dropped {
    Nothing,
    SomeLines,
    MoreThanItAdds,
}

impl Dropped {
    pub fn by(hunk: &Hunk) -> Self {
        match hunk.old.len() {
            0 => Self::Nothing,
            removed if removed > hunk.new.len() => Self::MoreThanItAdds,
            _ => Self::SomeLines,
        }
    }
}

pub fn stands_for_code(line: &str) -> Refusal {
    Reason::Placeholder.because(format!(
        "`{}` stands for code. Write the code out, or leave it out of the block.",
        line.trim()
    ))
}

/// `above` is the line before it.
pub fn is_placeholder(line: &str, above: &str, dropped: Dropped) -> bool {
    let shrinks = dropped == Dropped::MoreThanItAdds;
    let line = match comment_as_body(line) {
        Some(comment) if shrinks => comment,
        _ => line.trim(),
    };
    let is_comment = starts_with_any(line, &COMMENT_MARKS);
    if !is_comment && !starts_with_any(line, &LEADING_DOTS) {
        return false;
    }
    let lowercase = line.to_lowercase();
    let words = lowercase.split(|c| !is_word_char(c));
    let suspect = Suspect {
        words: words.filter(|word| !word.is_empty()).collect(),
        is_comment,
        has_dots: line.contains("...") || line.contains('…'),
        drops_code: dropped != Dropped::Nothing,
        shrinks,
    };
    if suspect.words.is_empty() {
        return suspect.is_elision_without_words(above);
    }
    // As in `...rest,`.
    let is_spread = !is_comment && !line.contains(' ');
    if is_spread {
        return false;
    }
    let text = line.trim_matches(|c: char| !c.is_alphanumeric() && c != '.' && c != '…');
    if text.starts_with("...") || text.starts_with('…') {
        suspect.is_elision_after_dots(text)
    } else {
        suspect.is_elision_in_words()
    }
}

/// A body may be one comment, as in `{ /* unchanged */ }`. This is that comment, up to its `*/`.
fn comment_as_body(line: &str) -> Option<&str> {
    let (head, rest) = line.split_once("{ /*")?;
    let start = head.len() + "{ ".len();
    let length = "/*".len() + rest.find("*/")?;
    Some(line[start..start + length].trim())
}

/// A comment, or a line that starts with dots, and the edit that writes it.
struct Suspect<'a> {
    /// In lower case.
    words: Vec<&'a str>,
    is_comment: bool,
    has_dots: bool,
    drops_code: bool,
    /// The edit removes more lines than it adds.
    shrinks: bool,
}

impl Suspect<'_> {
    fn has(&self, list: &[&str]) -> bool {
        self.words.iter().any(|word| list.contains(word))
    }

    /// How many of the words are in no list.
    fn own_words(&self) -> usize {
        self.words
            .iter()
            .filter(|word| !is_stock_word(word))
            .count()
    }

    fn is_elision_without_words(&self, above: &str) -> bool {
        // Bare dots are Python's empty body when they come first in a block.
        let opens_body = before(above, " #").trim_end().ends_with([':', '"', '\'']);
        let is_stub = !self.is_comment && opens_body;
        self.has_dots && self.drops_code && !is_stub
    }

    /// `text` is the line without its comment marks and brackets.
    fn is_elision_after_dots(&self, text: &str) -> bool {
        let ends_in_dots = text.ends_with("...") || text.ends_with('…');
        let points_at_code = self.has(&POINTERS)
            || self.has(&STATES)
            || (self.shrinks && self.is_comment && ends_in_dots);
        let most_own_words = if self.is_comment {
            MOST_OWN_WORDS_AFTER_DOTS
        } else {
            0
        };
        points_at_code && self.own_words() <= most_own_words
    }

    fn is_elision_in_words(&self) -> bool {
        let says_unchanged = self.has(&["unchanged", "omitted", "unmodified", "brevity"]);
        let means_the_rest = self.has(&["rest", "remainder", "remaining"]);
        let names_code = self.has(&CODE_WORDS);
        let means_old_code =
            names_code && (means_the_rest || self.has(&["existing", "original", "previous"]));
        match self.own_words() {
            0 if says_unchanged || (self.drops_code && means_old_code) => true,
            0 => {
                let names_a_state =
                    self.has(&STATES) && (self.drops_code || names_code || means_the_rest);
                self.has(&POINTERS)
                    && (names_a_state || self.has_dots || (self.shrinks && names_code))
            }
            1 if means_the_rest && (says_unchanged || self.has_dots) => true,
            1..=2 => {
                let says_no_changes = self.words.starts_with(&["no", "changes"]);
                let ends_in_unchanged = self.words.ends_with(&["unchanged"]);
                self.shrinks && (means_old_code || says_no_changes || ends_in_unchanged)
            }
            _ => false,
        }
    }
}

fn is_stock_word(word: &str) -> bool {
    let lists = [&POINTERS[..], &STATES, &CODE_WORDS, &FILLERS];
    lists.iter().any(|list| list.contains(&word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stand_ins_are_told_from_real_comments() {
        let stand_ins = [
            "# ... rest of the function unchanged ...",
            "// ... existing code ...",
            "/* remaining methods stay the same */",
            "// rest of the code",
            "<!-- rest of the template unchanged -->",
            "# (unchanged)",
            "// ...",
            "... same as before",
            "...",
        ];
        for line in stand_ins {
            assert!(
                is_placeholder(line, "start()", Dropped::MoreThanItAdds),
                "{line}"
            );
        }
        let real = [
            "// Keep the existing order of keys.",
            "...rest,",
            "# Wait for the rest of the packet...",
            "// ---",
            "# Other",
        ];
        for line in real {
            assert!(
                !is_placeholder(line, "start()", Dropped::MoreThanItAdds),
                "{line}"
            );
        }
        assert!(!is_placeholder(
            "    ...",
            "def area(self):",
            Dropped::MoreThanItAdds
        ));
    }
}
