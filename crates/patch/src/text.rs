//! Splits and joins lines, and answers small questions about them.

pub const BOM: char = '\u{feff}';

/// As `str::lines`, which is several times slower on short lines.
pub fn lines(text: &str) -> Vec<&str> {
    let mut lines = Vec::with_capacity(most_lines(text));
    lines.extend(lines_with_ends(text).map(without_line_end));
    lines
}

/// Each line with its `\n`, which the last may lack.
pub fn lines_with_ends(text: &str) -> impl Iterator<Item = &str> {
    let mut newlines = memchr::memchr_iter(b'\n', text.as_bytes());
    let mut start = 0;
    std::iter::from_fn(move || {
        let end = newlines.next().map_or(text.len(), |newline| newline + 1);
        let line = &text[start..end];
        start = end;
        (!line.is_empty()).then_some(line)
    })
}

/// Lets a list of lines be allocated once.
pub fn most_lines(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1
}

pub fn without_line_end(line: &str) -> &str {
    match line.strip_suffix('\n') {
        Some(line) => line.strip_suffix('\r').unwrap_or(line),
        None => line,
    }
}

/// Ends each line with `\n`, which is the form that a `Block` holds.
pub fn join_lines<S: AsRef<str>>(lines: impl IntoIterator<Item = S>) -> String {
    let mut text = String::new();
    for line in lines {
        text.push_str(line.as_ref());
        text.push('\n');
    }
    text
}

pub fn owned_lines(lines: &[&str]) -> Vec<String> {
    lines.iter().map(|&line| line.to_owned()).collect()
}

pub fn borrowed_lines(lines: &[String]) -> Vec<&str> {
    lines.iter().map(String::as_str).collect()
}

pub fn non_blank<'a>(lines: &[&'a str]) -> impl DoubleEndedIterator<Item = &'a str> + Clone {
    lines.iter().copied().filter(|line| !is_blank(line))
}

/// Whether the text is empty or all white space.
pub fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

/// The spaces and tabs that lead the line.
pub fn indent_of(line: &str) -> &str {
    let code = line.trim_start_matches([' ', '\t']);
    &line[..line.len() - code.len()]
}

pub fn starts_with_any(text: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| text.starts_with(prefix))
}

/// The text up to the first `mark`, or all of it.
pub fn before<'a>(text: &'a str, mark: &str) -> &'a str {
    text.split_once(mark).map_or(text, |(head, _)| head)
}

pub fn is_row_of_equals(line: &str) -> bool {
    line.bytes().all(|byte| byte == b'=')
}

/// Whether there is more to the text than brackets, punctuation and space.
pub fn has_words(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}

pub fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Whether one line could be a small change of the other.
pub fn are_alike(a: &str, b: &str) -> bool {
    const LEAST_SIMILARITY: f64 = 0.7;
    // Comparing takes time quadratic in the length.
    const MOST_BYTES: usize = 200;
    let [a, b] = [a, b].map(|line| line.bytes().take(MOST_BYTES));
    rapidfuzz::distance::indel::normalized_similarity(a, b) >= LEAST_SIMILARITY
}

/// The runs of letters, digits and underscores.
pub fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word_char(c))
        .filter(|word| !word.is_empty())
}

/// Trimmed, and without the blank ones.
pub fn without_spacing<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    lines
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect()
}
