//! The ways in which a chat window or a tokenizer respells code.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::{is_blank, join_lines};

/// One character for one, so that offsets carry over.
fn plain_char(c: char) -> char {
    match c {
        '\u{2018}'..='\u{201b}' => '\'',
        '\u{201c}'..='\u{201f}' => '"',
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '\u{a0}' | '\u{2002}'..='\u{200a}' | '\u{202f}' => ' ',
        _ => c,
    }
}

pub fn plain_typography(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        text.into()
    } else {
        text.chars().map(plain_char).collect::<String>().into()
    }
}

/// `new` with the file's own quotes and dashes in the parts, at either end, that the edit leaves alone.
pub fn keep_typography(in_file: &str, new: &str) -> String {
    let (old, new): (Vec<char>, Vec<char>) = (in_file.chars().collect(), new.chars().collect());
    let same = |(a, b): &(&char, &char)| plain_char(**a) == plain_char(**b);
    let head = old.iter().zip(&new).take_while(same).count();
    let tail = old[head..]
        .iter()
        .rev()
        .zip(new[head..].iter().rev())
        .take_while(same)
        .count();
    old[..head]
        .iter()
        .chain(&new[head..new.len() - tail])
        .chain(&old[old.len() - tail..])
        .collect()
}

/// Both halves of a block with one kind of respelling undone, for each kind that the search shows.
pub fn undo(search: &str, replace: &str) -> Vec<(String, String)> {
    let mut readings = Vec::new();
    let numbered = |line: &str| {
        line.trim_start().starts_with(|c: char| c.is_ascii_digit()) && GUTTER.is_match(line)
    };
    if search.lines().all(|line| is_blank(line) || numbered(line)) {
        readings.push((without_gutter(search), without_gutter(replace)));
    }
    for decode in [without_entities, without_escapes] {
        let decoded = decode(search);
        if decoded != search {
            readings.push((decoded, decode(replace)));
        }
    }
    readings
}

static GUTTER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^ *[0-9]+(?: *[|│] ?|: ?|→|\t)").expect("the pattern is valid"));

fn without_gutter(text: &str) -> String {
    // A line that the model added has no number, but may have the bar.
    let has_bars = text.lines().any(|line| {
        GUTTER
            .find(line)
            .is_some_and(|gutter| gutter.as_str().contains('|'))
    });
    join_lines(text.lines().map(|line| {
        match (GUTTER.find(line), line.trim_start().strip_prefix("| ")) {
            (Some(gutter), _) => &line[gutter.end()..],
            (None, Some(rest)) if has_bars => rest,
            _ => line,
        }
    }))
}

fn without_entities(text: &str) -> String {
    [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&#39;", "'"),
        ("&apos;", "'"),
        ("&amp;", "&"),
    ]
    .into_iter()
    .fold(text.to_owned(), |text, (entity, plain)| {
        text.replace(entity, plain)
    })
}

fn without_escapes(text: &str) -> String {
    // Only a search that is all on one line can have had its line breaks escaped.
    let is_flattened = text.lines().count() == 1;
    let mut plain = String::with_capacity(text.len());
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        match (c, chars.clone().next()) {
            ('\\', Some(escaped @ ('"' | '\'' | '`' | '\\'))) => plain.push(escaped),
            ('\\', Some('n')) if is_flattened => plain.push('\n'),
            ('\\', Some('t')) if is_flattened => plain.push('\t'),
            _ => {
                plain.push(c);
                continue;
            }
        }
        chars.next();
    }
    plain
}
