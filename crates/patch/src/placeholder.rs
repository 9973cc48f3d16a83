//! Recognises lines such as "// ... rest unchanged", which stand for code instead of being it.

const COMMENT_MARKS: [&str; 8] = ["//", "#", "/*", "{/*", "<!--", "--", ";", "%"];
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

/// How much an edit removes that a line could stand for.
#[derive(Clone, Copy, PartialEq)]
pub enum Dropped {
    Nothing,
    SomeLines,
    MoreThanItAdds,
}

impl Dropped {
    pub fn of(removed: usize, added: usize) -> Self {
        match removed {
            0 => Self::Nothing,
            _ if removed > added => Self::MoreThanItAdds,
            _ => Self::SomeLines,
        }
    }
}

/// `above` is the line before it.
pub fn is_placeholder(line: &str, above: &str, dropped: Dropped) -> bool {
    let (drops_code, shrinks) = (
        dropped != Dropped::Nothing,
        dropped == Dropped::MoreThanItAdds,
    );
    // A body may be one comment, as in `{ /* unchanged */ }`.
    let body = line
        .split_once("{ /*")
        .and_then(|(head, rest)| Some(&line[head.len() + 2..][..rest.find("*/")? + 2]));
    let line = body.filter(|_| shrinks).unwrap_or(line).trim();
    let is_comment = COMMENT_MARKS.iter().any(|mark| line.starts_with(mark));
    let starts_with_dots = ["...", "…", "[...", "(..."]
        .iter()
        .any(|dots| line.starts_with(dots));
    if !is_comment && !starts_with_dots {
        return false;
    }
    let lower = line.to_lowercase();
    let words: Vec<&str> = lower
        .split(|c| !crate::text::is_word_char(c))
        .filter(|word| !word.is_empty())
        .collect();
    let has_dots = line.contains("...") || line.contains('…');
    let has = |list: &[&str]| words.iter().any(|word| list.contains(word));
    if words.is_empty() {
        // Bare dots are Python's empty body when they come first in a block.
        let is_stub = !is_comment
            && above
                .split(" #")
                .next()
                .unwrap_or(above)
                .trim_end()
                .ends_with([':', '"', '\'']);
        return has_dots && drops_code && !is_stub;
    }
    // `...rest,` is a spread.
    if !is_comment && !line.contains(' ') {
        return false;
    }
    let is_stock = |word: &&str| {
        [&POINTERS[..], &STATES, &CODE_WORDS, &FILLERS]
            .iter()
            .any(|list| list.contains(word))
    };
    let own_words = words.iter().filter(|word| !is_stock(word)).count();
    let text = line.trim_matches(|c: char| !c.is_alphanumeric() && c != '.' && c != '…');
    if text.starts_with("...") || text.starts_with('…') {
        let is_elision = shrinks && is_comment && (text.ends_with("...") || text.ends_with('…'));
        return (has(&POINTERS) || has(&STATES) || is_elision)
            && (is_comment || own_words == 0)
            && own_words <= 3;
    }
    let says_unchanged = has(&["unchanged", "omitted", "unmodified", "brevity"]);
    let says_no_changes = words.starts_with(&["no", "changes"]);
    let means_the_rest = has(&["rest", "remainder", "remaining"]);
    let means_old_code =
        (means_the_rest || has(&["existing", "original", "previous"])) && has(&CODE_WORDS);
    match own_words {
        0 if says_unchanged || (drops_code && means_old_code) => true,
        0 => {
            let names_a_state = has(&STATES) && (drops_code || has(&CODE_WORDS) || means_the_rest);
            has(&POINTERS) && (names_a_state || has_dots || (shrinks && has(&CODE_WORDS)))
        }
        1 if means_the_rest && (says_unchanged || has_dots) => true,
        1..=2 => {
            shrinks && (means_old_code || says_no_changes || words.last() == Some(&"unchanged"))
        }
        _ => false,
    }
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
