//! The shapes of line that hold no code, and so could stand in for some.

use crate::text::{before, has_words};

const COMMENT_MARKS: [&str; 9] = ["//", "/*", "{/*", "(* ", "# ", "#.", "-- ", "; ", "% "];
const MARKUP_COMMENT: &str = "<!--";
const DOTS: [&str; 2] = ["...", "…"];

#[derive(Clone, Copy, PartialEq)]
pub enum StandIn {
    Comment,
    /// A comment that starts with dots, such as "// ... as above".
    DottedComment,
    /// Dots that are no comment.
    Dots,
    /// A remark in brackets, or a body that is only a comment or dots.
    Hollow,
}

impl StandIn {
    /// In a document, `#` and `--` start no comment.
    pub fn of(line: &str, in_document: bool) -> Option<Self> {
        let line = line.trim();
        let is_comment = line.starts_with(MARKUP_COMMENT)
            || (!in_document && COMMENT_MARKS.iter().any(|mark| line.starts_with(mark)));
        match (is_comment, starts_with_dots(line)) {
            (true, true) => Some(Self::DottedComment),
            (true, false) => has_words(line).then_some(Self::Comment),
            (false, true) if is_plain_words(line) => Some(Self::Dots),
            _ if is_remark(line) || (!in_document && has_hollow_body(line)) => Some(Self::Hollow),
            _ => None,
        }
    }
}

/// Whether the line says, by its dots, that something is left out.
pub fn is_elision(line: &str) -> bool {
    matches!(
        StandIn::of(line, false),
        Some(StandIn::Dots | StandIn::DottedComment)
    )
}

pub fn ends_with_dots(line: &str) -> bool {
    let text = line.trim_end_matches(is_mark);
    DOTS.iter().any(|dots| text.ends_with(dots))
}

/// `...rest` spreads a value.
fn starts_with_dots(line: &str) -> bool {
    let text = line.trim_start_matches(is_mark);
    let mut rests = DOTS.iter().filter_map(|dots| text.strip_prefix(dots));
    rests.any(|rest| !rest.starts_with(char::is_alphanumeric) || ends_with_dots(rest))
}

fn is_mark(c: char) -> bool {
    !c.is_alphanumeric() && c != '.' && c != '…'
}

fn is_plain_words(text: &str) -> bool {
    let inside = text.trim_matches(['(', ')', '[', ']', '<', '>', ',', ';']);
    let is_plain = |c: char| c.is_alphanumeric() || " .…()'-".contains(c);
    inside.chars().all(is_plain) && !inside.contains("()")
}

/// Such as "[rest of the file]".
fn is_remark(line: &str) -> bool {
    let brackets = [("[", "]"), ("(", ")"), ("\"\"\"", "\"\"\"")];
    let mut insides = brackets
        .iter()
        .filter_map(|(open, close)| line.strip_prefix(open)?.strip_suffix(close));
    insides.any(|inside| inside.contains(' ') && is_plain_words(inside))
}

/// Such as `{ /* as above */ }`, `{ ... }` and `pass  # as above`.
fn has_hollow_body(line: &str) -> bool {
    let code = without_comment(line);
    let has_comment = code.len() < line.len();
    let in_braces = line.rsplit_once("{ ").map(|(_, body)| before(body, " }"));
    in_braces.is_some_and(|body| DOTS.contains(&body) || is_block_comment(body))
        || code.ends_with(": ...")
        || (has_comment && (code == "pass" || DOTS.contains(&code)))
}

fn is_block_comment(text: &str) -> bool {
    text.starts_with("/*") && text.ends_with("*/")
}

/// The line up to a comment at its end.
pub fn without_comment(line: &str) -> &str {
    if line.starts_with("# ") || line.starts_with("//") {
        return "";
    }
    before(before(line, " # "), " // ").trim_end()
}
