//! Small questions about lines and words.

/// Joins lines into the form that a `Block` holds.
pub fn join_lines<S: AsRef<str>>(lines: impl IntoIterator<Item = S>) -> String {
    lines.into_iter().fold(String::new(), |mut text, line| {
        text.push_str(line.as_ref());
        text.push('\n');
        text
    })
}

pub fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

pub fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

pub fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}
