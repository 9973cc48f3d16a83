//! Removes comments as CodeBLEU does before it parses.

use repobench_patch::internal::is_blank;
use repobench_syntax::Language;

pub fn without_comments(code: &str, language: Language) -> String {
    let stripped = if language == Language::Python {
        python(code)
    } else {
        Some(java(code))
    };
    stripped.map_or_else(
        || code.to_owned(),
        |text| {
            text.split('\n')
                .filter(|line| !is_blank(line))
                .collect::<Vec<_>>()
                .join("\n")
        },
    )
}

/// The length of the string that opens `text` with `quote`, if it closes.
fn string_length(text: &str, quote: &str, may_span_lines: bool) -> Option<usize> {
    let mut chars = text.char_indices().skip(quote.len());
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' => drop(chars.next()),
            '\n' if !may_span_lines => return None,
            _ if text[at..].starts_with(quote) => return Some(at + quote.len()),
            _ => {}
        }
    }
    None
}

fn java(code: &str) -> String {
    let (mut kept, mut rest) = (String::new(), code);
    while let Some(c) = rest.chars().next() {
        let comment = match rest.as_bytes() {
            [b'/', b'/', ..] => Some(rest.find('\n').unwrap_or(rest.len())),
            [b'/', b'*', ..] => rest[2..].find("*/").map(|end| end + 4),
            _ => None,
        };
        let string = || {
            matches!(c, '"' | '\'')
                .then(|| string_length(rest, &rest[..1], true))
                .flatten()
        };
        let length = comment.or_else(string).unwrap_or(c.len_utf8());
        kept.push_str(if comment.is_some() {
            " "
        } else {
            &rest[..length]
        });
        rest = &rest[length..];
    }
    kept
}

/// Also drops a string that opens a statement. `None` where CPython's tokenizer would fail.
fn python(code: &str) -> Option<String> {
    let (mut kept, mut rest) = (String::new(), code);
    let (mut depth, mut opens_statement) = (0i32, true);
    while let Some(c) = rest.chars().next() {
        let word = rest
            .find(|c| !repobench_syntax::is_word_char(c))
            .unwrap_or(rest.len());
        let is_prefix = ["", "r", "u", "f", "b", "br", "rb", "fr", "rf"]
            .iter()
            .any(|prefix| rest[..word].eq_ignore_ascii_case(prefix));
        let quoted = &rest[word..];
        let string = match ["\"\"\"", "'''", "\"", "'"]
            .into_iter()
            .find(|quote| is_prefix && quoted.starts_with(quote))
        {
            Some(triple) if triple.len() == 3 => Some(word + string_length(quoted, triple, true)?),
            Some(single) => string_length(quoted, single, false).map(|length| word + length),
            None => None,
        };
        let length = if c == '#' {
            rest.find('\n').unwrap_or(rest.len())
        } else {
            string.unwrap_or(word.max(c.len_utf8()))
        };
        if c == '\t' {
            kept.push(' ');
        } else if c != '#' && !(string.is_some() && opens_statement) {
            kept.push_str(&rest[..length]);
        }
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        opens_statement = (c == '\n' && depth == 0) || (opens_statement && matches!(c, ' ' | '\t'));
        rest = &rest[length..];
    }
    (depth == 0).then_some(kept)
}
