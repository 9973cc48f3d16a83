//! One form for what has several spellings: tuples, strings and comments.

use std::borrow::Cow;

use tree_sitter::Node;

use crate::language::Language::{self, Go, Java, Python, Rust, Swift, TypeScript};
use crate::nodes::{children, text_of};

/// Each comes before the shorter ones that it starts with.
const COMMENT_MARKERS: [&str; 7] = ["///", "//!", "//", "/**", "/*!", "/*", "#"];
const TRIPLE_QUOTES: [&str; 2] = ["\"\"\"", "'''"];

/// Kinds that are one thing written with and without parentheses share a name.
pub fn plain_kind<'t>(language: Language, node: Node<'t>) -> &'t str {
    match (language, node.kind()) {
        (Python, "expression_list") => "tuple",
        (Python, "pattern_list") => "tuple_pattern",
        (_, kind) => kind,
    }
}

/// A string literal in a form that does not depend on its quotes: its prefix, `"`, its content.
pub fn string_value<'a>(language: Language, node: Node, source: &'a str) -> Option<Cow<'a, str>> {
    let text = text_of(node, source);
    let value = match (language, node.kind()) {
        (Python, "string") if has_interpolation(node) => return None,
        (Python, "string") if node.is_named() => python_string(text)?,
        (Python, "string_start") => text.trim_end_matches(['"', '\'']).to_lowercase(),
        (Python, "string_content") if is_raw(node, source) => text.to_owned(),
        (Python, "string_content") => unescape_quotes(text, "\"'"),
        (Python, "string_end") => String::new(),

        (Python, "interpolation") if is_printed_as_written(node, text) => text.to_owned(),
        (Python, "format_specifier" | "format_expression") | (Rust, "lifetime" | "label") => {
            text.to_owned()
        }
        (TypeScript, "template_string") if text.contains("${") => return None,
        // Unlike a string, it is no directive such as "use strict".
        (TypeScript, "template_string") if is_statement(node) => text.to_owned(),
        (TypeScript, "string" | "template_string") if node.is_named() => {
            format!("\"{}", unescape_quotes(between_quotes(text, 1)?, "\"'`"))
        }
        (Go, "interpreted_string_literal") => {
            format!("\"{}", unescape_quotes(between_quotes(text, 1)?, "\""))
        }
        (Go, "raw_string_literal") => format!("\"{}", escape_backslashes(text.trim_matches('`'))),
        (Rust, "string_literal" | "raw_string_literal") => rust_string(text)?,
        (Java | Swift, kind) if kind.ends_with("string_literal") => return Some(text.into()),
        _ => return None,
    };
    Some(value.replace("\r\n", "\n").into())
}

fn is_statement(node: Node) -> bool {
    node.parent()
        .is_some_and(|parent| parent.kind() == "expression_statement")
}

fn has_interpolation(string: Node) -> bool {
    children(string)
        .iter()
        .any(|part| part.kind() == "interpolation")
}

/// With `=` its code is printed, and a line break after `:` is a part of its format.
fn is_printed_as_written(interpolation: Node, text: &str) -> bool {
    let has = |kind| {
        children(interpolation)
            .iter()
            .any(|part| part.kind() == kind)
    };
    has("=") || (has("format_specifier") && text.contains('\n'))
}

fn is_raw(content: Node, source: &str) -> bool {
    let start = content.parent().and_then(|string| string.child(0));
    start.is_some_and(|start| text_of(start, source).contains(['r', 'R']))
}

fn python_string(text: &str) -> Option<String> {
    let (prefix, quoted) = text.split_at(text.find(['"', '\''])?);
    let is_triple = TRIPLE_QUOTES
        .iter()
        .any(|quote| quoted.len() >= 2 * quote.len() && quoted.starts_with(quote));
    let content = between_quotes(quoted, if is_triple { 3 } else { 1 })?;
    let prefix = prefix.to_lowercase();
    if prefix.contains('r') {
        Some(format!("{prefix}\"{content}"))
    } else {
        Some(format!("{prefix}\"{}", unescape_quotes(content, "\"'")))
    }
}

fn rust_string(text: &str) -> Option<String> {
    let (prefix, rest) = text.split_once('"')?;
    let (content, _hashes) = rest.rsplit_once('"')?;
    let content = if prefix.contains('r') {
        escape_backslashes(content)
    } else {
        unescape_quotes(content, "\"'")
    };
    Some(format!("{}\"{content}", prefix.replace(['r', '#'], "")))
}

fn between_quotes(quoted: &str, quote_width: usize) -> Option<&str> {
    quoted.get(quote_width..quoted.len().checked_sub(quote_width)?)
}

fn escape_backslashes(raw_content: &str) -> String {
    raw_content.replace('\\', "\\\\")
}

/// `quotes` are those that the language lets a backslash escape.
fn unescape_quotes(content: &str, quotes: &str) -> String {
    let mut value = String::with_capacity(content.len());
    let mut chars = content.chars();
    while let Some(c) = chars.next() {
        let escaped = if c == '\\' { chars.next() } else { None };
        if !escaped.is_some_and(|c| quotes.contains(c)) {
            value.push(c);
        }
        value.extend(escaped);
    }
    value
}

/// Comments are compared word by word, so that wrapping is free.
#[derive(PartialEq)]
pub struct CommentWord<'a> {
    /// What opens the comment, so that `///` is not `//`.
    marker: &'a str,
    word: &'a str,
}

pub fn comment_words(comment: &str) -> impl Iterator<Item = CommentWord<'_>> {
    let marker = COMMENT_MARKERS
        .into_iter()
        .find(|marker| comment.starts_with(marker))
        .unwrap_or_default();
    let is_block = marker.starts_with("/*");
    let mut body = &comment[marker.len()..];
    if is_block {
        body = body.strip_suffix("*/").unwrap_or(body);
    }
    body.lines()
        .map(move |line| if is_block { without_star(line) } else { line })
        .flat_map(str::split_whitespace)
        .map(move |word| CommentWord { marker, word })
}

fn without_star(line: &str) -> &str {
    line.trim_start().strip_prefix('*').unwrap_or(line)
}
