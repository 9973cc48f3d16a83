//! Undoes the ways in which a model respells code: a gutter of line numbers, entities, escapes.

use crate::edit::Reading;
use crate::text::{is_blank, join_lines};

/// `&amp;` comes last, so that nothing is decoded twice.
const ENTITIES: [(&str, &str); 6] = [
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&quot;", "\""),
    ("&#39;", "'"),
    ("&apos;", "'"),
    ("&amp;", "&"),
];

/// Both halves of a block with one kind of respelling undone, for each kind that the search shows.
pub fn undo(search: &str, replace: &str) -> Vec<Reading> {
    let mut readings = Vec::new();
    if search
        .lines()
        .all(|line| is_blank(line) || gutter(line).is_some())
    {
        readings.push(Reading {
            search: without_gutter(search),
            replace: without_gutter(replace),
        });
    }
    for decode in [without_entities, without_escapes] {
        let decoded = decode(search);
        if decoded != search {
            readings.push(Reading {
                search: decoded,
                replace: decode(replace),
            });
        }
    }
    readings
}

/// The line number that leads a line, with its separator: `12 | `, `12: `, `12→` or `12` and a tab.
fn gutter(line: &str) -> Option<&str> {
    let numbered = line.trim_start_matches(' ');
    let rest = numbered.trim_start_matches(|c: char| c.is_ascii_digit());
    if rest.len() == numbered.len() {
        return None;
    }
    let after_bar = rest.trim_start_matches(' ').strip_prefix(['|', '│']);
    let code = match after_bar.or(rest.strip_prefix(':')) {
        Some(padded) => padded.strip_prefix(' ').unwrap_or(padded),
        None => rest.strip_prefix(['→', '\t'])?,
    };
    Some(&line[..line.len() - code.len()])
}

fn without_gutter(text: &str) -> String {
    let has_bars = text
        .lines()
        .filter_map(gutter)
        .any(|gutter| gutter.contains('|'));
    join_lines(text.lines().map(|line| line_without_gutter(line, has_bars)))
}

fn line_without_gutter(line: &str, has_bars: bool) -> &str {
    match gutter(line) {
        Some(gutter) => &line[gutter.len()..],
        // A line that the model added has no number, but may have the bar.
        None if has_bars => line.trim_start().strip_prefix("| ").unwrap_or(line),
        None => line,
    }
}

fn without_entities(text: &str) -> String {
    let mut text = text.to_owned();
    for (entity, plain) in ENTITIES {
        text = text.replace(entity, plain);
    }
    text
}

fn without_escapes(text: &str) -> String {
    // Only a search that is all on one line can have had its line breaks escaped.
    let is_flattened = text.lines().count() == 1;
    let mut plain = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        let unescaped = match (c, chars.peek()) {
            ('\\', Some(&escaped @ ('"' | '\'' | '`' | '\\'))) => Some(escaped),
            ('\\', Some('n')) if is_flattened => Some('\n'),
            ('\\', Some('t')) if is_flattened => Some('\t'),
            _ => None,
        };
        if unescaped.is_some() {
            chars.next();
        }
        plain.push(unescaped.unwrap_or(c));
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gutter_is_a_number_and_one_separator() {
        assert_eq!(gutter("  12 |  x"), Some("  12 | "));
        assert_eq!(gutter("12│x"), Some("12│"));
        assert_eq!(gutter("12:  x"), Some("12: "));
        assert_eq!(gutter("12→ x"), Some("12→"));
        assert_eq!(gutter("12\t\tx"), Some("12\t"));
        assert_eq!(gutter("12 : x"), None);
        assert_eq!(gutter("\t12: x"), None);
        assert_eq!(gutter(" | x"), None);
    }
}
