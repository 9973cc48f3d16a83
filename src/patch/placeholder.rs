//! Recognises lines such as "// ... rest unchanged", which stand for code instead of being it.

const COMMENT_MARKS: [&str; 8] = ["//", "#", "/*", "{/*", "<!--", "--", ";", "%"];
const POINTERS: [&str; 9] =
    ["rest", "remainder", "remaining", "existing", "other", "previous", "original", "same", "more"];
const STATES: [&str; 8] = ["unchanged", "omitted", "same", "before", "here", "brevity", "above", "unmodified"];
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
    "the", "of", "is", "are", "as", "for", "remains", "remain", "stays", "stay", "goes", "keep", "kept", "all", "and",
    "your", "this", "left", "below",
];

/// `above` is the line before it, and `drops_code` says whether the edit removes lines that it could stand for.
pub fn is_placeholder(line: &str, above: &str, drops_code: bool) -> bool {
    let line = line.trim();
    let is_comment = COMMENT_MARKS.iter().any(|mark| line.starts_with(mark));
    let starts_with_dots = ["...", "…", "[...", "(..."].iter().any(|dots| line.starts_with(dots));
    if !is_comment && !starts_with_dots {
        return false;
    }
    let lower = line.to_lowercase();
    let words: Vec<&str> = crate::syntax::identifiers(&lower).collect();
    let has_dots = line.contains("...") || line.contains('…');
    let has = |list: &[&str]| words.iter().any(|word| list.contains(word));
    if words.is_empty() {
        // Bare dots are Python's empty body when they come first in a block.
        let is_stub = !is_comment && (above.trim_end().ends_with([':', '"', '\'']));
        return has_dots && drops_code && !is_stub;
    }
    // `...rest,` is a spread.
    if !is_comment && !line.contains(' ') {
        return false;
    }
    let is_stock = |word: &&str| [&POINTERS[..], &STATES, &CODE_WORDS, &FILLERS].iter().any(|list| list.contains(word));
    let own_words = words.iter().filter(|word| !is_stock(word)).count();
    let body = line.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '.' && c != '…');
    if body.starts_with("...") || body.starts_with('…') {
        return (has(&POINTERS) || has(&STATES)) && (is_comment || own_words == 0) && own_words <= 3;
    }
    let says_unchanged = has(&["unchanged", "omitted", "unmodified", "brevity"]);
    match own_words {
        0 => says_unchanged || (has(&POINTERS) && (has(&STATES) || has_dots || (drops_code && has(&CODE_WORDS)))),
        1 => has(&["rest", "remainder", "remaining"]) && (says_unchanged || has_dots),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::is_placeholder;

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
            assert!(is_placeholder(line, "start()", true), "{line}");
        }
        let real = [
            "// Keep the existing order of keys.",
            "...rest,",
            "# Wait for the rest of the packet...",
            "// ---",
            "# Other",
        ];
        for line in real {
            assert!(!is_placeholder(line, "start()", true), "{line}");
        }
        assert!(!is_placeholder("    ...", "def area(self):", true));
    }
}
