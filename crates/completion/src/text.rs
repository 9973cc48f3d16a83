//! Splits text as the official Python code does.

/// Python's `str.isspace`, which counts four control characters that Rust does not.
pub fn is_python_space(c: char) -> bool {
    c.is_whitespace() || ('\u{1c}'..='\u{1f}').contains(&c)
}

pub fn python_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_python_space).filter(|word| !word.is_empty())
}

/// The last `count` pieces of the text between newlines. A final newline uses one up.
pub fn last_lines(text: &str, count: usize) -> &str {
    text.rmatch_indices('\n')
        .nth(count.saturating_sub(1))
        .map_or(text, |(at, _)| &text[at + 1..])
}
