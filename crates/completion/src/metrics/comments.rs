//! Removes comments as CodeBLEU does before it parses.

use repobench_patch::internal::is_blank;
use repobench_syntax::{Language, is_word_char};

const PYTHON_STRING_PREFIXES: [&str; 9] = ["", "r", "u", "f", "b", "br", "rb", "fr", "rf"];

/// The start of a text, with its length in bytes.
#[derive(Clone, Copy)]
enum Piece {
    Comment(usize),
    String(usize),
    Other(usize),
}

impl Piece {
    fn length(self) -> usize {
        let (Self::Comment(length) | Self::String(length) | Self::Other(length)) = self;
        length
    }
}

#[derive(PartialEq)]
enum Span {
    OneLine,
    ManyLines,
}

pub fn without_comments(code: &str, language: Language) -> String {
    let stripped = if language == Language::Python {
        strip_python(code)
    } else {
        Some(strip_java(code))
    };
    let Some(stripped) = stripped else {
        return code.to_owned();
    };
    let lines: Vec<&str> = stripped
        .split('\n')
        .filter(|line| !is_blank(line))
        .collect();
    lines.join("\n")
}

fn strip_java(code: &str) -> String {
    let mut kept = String::new();
    let mut rest = code;
    while let Some(first) = rest.chars().next() {
        let piece = java_piece(rest).unwrap_or(Piece::Other(first.len_utf8()));
        match piece {
            Piece::Comment(_) => kept.push(' '),
            Piece::String(length) | Piece::Other(length) => kept.push_str(&rest[..length]),
        }
        rest = &rest[piece.length()..];
    }
    kept
}

/// The comment or the string that opens `text`, if it closes.
fn java_piece(text: &str) -> Option<Piece> {
    match text.as_bytes() {
        [b'/', b'/', ..] => Some(line_comment(text)),
        [b'/', b'*', ..] => {
            let content = text["/*".len()..].find("*/")?;
            Some(Piece::Comment(content + "/**/".len()))
        }
        [b'"' | b'\'', ..] => string_length(text, &text[..1], Span::ManyLines).map(Piece::String),
        _ => None,
    }
}

/// Also drops a string that opens a statement. `None` where CPython's tokenizer would fail.
fn strip_python(code: &str) -> Option<String> {
    let mut kept = String::new();
    let mut rest = code;
    let mut open_brackets = 0i32;
    let mut opens_statement = true;
    while let Some(first) = rest.chars().next() {
        let piece = python_piece(rest, first)?;
        match piece {
            Piece::Comment(_) => {}
            Piece::String(_) if opens_statement => {}
            Piece::Other(_) if first == '\t' => kept.push(' '),
            Piece::String(length) | Piece::Other(length) => kept.push_str(&rest[..length]),
        }
        match first {
            '(' | '[' | '{' => open_brackets += 1,
            ')' | ']' | '}' => open_brackets -= 1,
            _ => {}
        }
        opens_statement = match first {
            '\n' => open_brackets == 0,
            ' ' | '\t' => opens_statement,
            _ => false,
        };
        rest = &rest[piece.length()..];
    }
    (open_brackets == 0).then_some(kept)
}

/// `None` for a triple-quoted string that never closes.
fn python_piece(text: &str, first: char) -> Option<Piece> {
    if first == '#' {
        return Some(line_comment(text));
    }
    let (word, rest) = text.split_at(text.find(|c| !is_word_char(c)).unwrap_or(text.len()));
    let may_be_prefix = PYTHON_STRING_PREFIXES
        .iter()
        .any(|prefix| word.eq_ignore_ascii_case(prefix));
    let quoted = match rest.as_bytes() {
        _ if !may_be_prefix => None,
        [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => {
            Some(string_length(rest, &rest[..3], Span::ManyLines)?)
        }
        [b'"' | b'\'', ..] => string_length(rest, &rest[..1], Span::OneLine),
        _ => None,
    };
    Some(match quoted {
        Some(length) => Piece::String(word.len() + length),
        None => Piece::Other(word.len().max(first.len_utf8())),
    })
}

fn line_comment(text: &str) -> Piece {
    Piece::Comment(text.find('\n').unwrap_or(text.len()))
}

/// The length of the string that opens `text` with `quote`, if it closes.
fn string_length(text: &str, quote: &str, span: Span) -> Option<usize> {
    let mut chars = text.char_indices().skip(quote.len());
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' => _ = chars.next(),
            '\n' if span == Span::OneLine => return None,
            _ if text[at..].starts_with(quote) => return Some(at + quote.len()),
            _ => {}
        }
    }
    None
}
