//! Chooses among equal matches by what a diff says of the place: anchors, a line number, a heading.

use std::ops::Range;

use crate::document::{Document, key};
use crate::edit::Hint;
use crate::text::{indent_of, is_blank, is_word_char, starts_with_any};

/// These stand at the left edge without ending the block round them.
const PREPROCESSOR_DIRECTIVES: [&str; 4] = ["#if", "#el", "#endif", "#pragma"];
const TRIPLE_QUOTE: &str = "\"\"\"";

/// The starts that the hint allows, for a block of `length` lines. Several mean that it does not
/// decide.
pub fn narrow(
    document: &Document,
    hint: &Hint,
    mut starts: Vec<usize>,
    length: usize,
) -> Vec<usize> {
    if hint.at_end {
        starts.retain(|start| are_blank(document, start + length..document.len()));
    }
    if !hint.anchors.is_empty() {
        let heads = anchor_lines(document, &hint.anchors);
        return under(document, &heads, &starts, length);
    }
    if starts.len() < 2 {
        return starts;
    }
    let by_number = hint.line.filter(|line| starts.binary_search(line).is_ok());
    let by_heading = under_heading(document, hint, &starts);
    match by_number {
        Some(line) if by_heading.is_empty() || by_heading.contains(&line) => vec![line],
        Some(line) if is_gits_heading(document, hint, line) => vec![line],
        None if !by_heading.is_empty() => by_heading,
        // The two disagree, or neither has anything to say.
        _ => starts,
    }
}

/// Where a block that quotes nothing goes.
pub fn insertion_points(document: &Document, hint: &Hint) -> Vec<usize> {
    if hint.at_end || document.len() == 0 {
        return vec![document.len()];
    }
    if hint.anchors.is_empty() {
        return Vec::from_iter(hint.line.filter(|&line| line <= document.len()));
    }
    let heads = anchor_lines(document, &hint.anchors);
    heads.into_iter().map(|head| head + 1).collect()
}

/// Git takes the last line above a hunk that starts with a letter, whether it opens a body or not.
fn is_gits_heading(document: &Document, hint: &Hint, line: usize) -> bool {
    let mut above = (0..line).rev().map(|at| document.text(at));
    let last = above.find(|text| text.starts_with(|c: char| c.is_alphabetic() || "_$".contains(c)));
    last.zip(hint.heading.as_deref())
        .is_some_and(|(last, heading)| last.starts_with(heading))
}

fn under_heading(document: &Document, hint: &Hint, starts: &[usize]) -> Vec<usize> {
    let Some(heading) = &hint.heading else {
        return Vec::new();
    };
    let heads = lines_like(document, heading, 0..document.len());
    under(document, &heads, starts, 1)
}

/// The lines that the last anchor can mean, each anchor being looked for under the one before.
fn anchor_lines(document: &Document, anchors: &[String]) -> Vec<usize> {
    let mut heads = lines_like(document, &anchors[0], 0..document.len());
    for anchor in &anchors[1..] {
        let Some(first) = heads.first() else {
            break;
        };
        let inner = lines_like(document, anchor, first + 1..document.len());
        heads = under(document, &heads, &inner, 1);
    }
    heads
}

/// An anchor is a whole line or, failing that, a part of one that ends with a word.
fn lines_like(document: &Document, anchor: &str, within: Range<usize>) -> Vec<usize> {
    let anchor = anchor.trim();
    let equal = document.positions(key(anchor));
    let whole: Vec<usize> = equal.filter(|at| within.contains(at)).collect();
    if !whole.is_empty() {
        return whole;
    }
    within
        .filter(|&at| holds_anchor(document.text(at), anchor))
        .collect()
}

fn holds_anchor(line: &str, anchor: &str) -> bool {
    let Some((before, after)) = line.split_once(anchor) else {
        return false;
    };
    let ends_inside_word = anchor.ends_with(is_word_char) && after.starts_with(is_word_char);
    !before.ends_with(is_word_char) && !ends_inside_word
}

/// Those of the sorted `starts` that lie in the body that a head opens, or come first after a head
/// that opens none. A match of `length` lines may begin above the head, with its decorators, if it
/// holds the head.
fn under(document: &Document, heads: &[usize], starts: &[usize], length: usize) -> Vec<usize> {
    let mut found = Vec::new();
    for &head in heads {
        let wholly_above = starts.partition_point(|&start| start + length <= head);
        let later = &starts[wholly_above..];
        let end = end_of_body(document, head);
        if are_blank(document, head + 1..end) {
            found.extend(later.first());
        } else {
            found.extend(later.iter().take_while(|&&start| start < end));
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// The first line below `head` that is not part of it, going by indentation.
fn end_of_body(document: &Document, head: usize) -> usize {
    let depth = indent_of(document.text(head)).len();
    let mut in_string = false;
    for at in head + 1..document.len() {
        let line = document.text(at);
        if !in_string && ends_body(line, depth) {
            return at;
        }
        let is_inside = in_string || indent_of(line).len() > depth;
        if is_inside && line.matches(TRIPLE_QUOTE).count() % 2 == 1 {
            in_string = !in_string;
        }
    }
    document.len()
}

fn ends_body(line: &str, head_depth: usize) -> bool {
    let depth = indent_of(line).len();
    let continues_head =
        line.trim_start().starts_with([')', ']', '}', '{']) || line.trim() == "where";
    let belongs = depth > head_depth || (depth == head_depth && continues_head);
    !(belongs || is_blank(line) || starts_with_any(line, &PREPROCESSOR_DIRECTIVES))
}

fn are_blank(document: &Document, mut lines: Range<usize>) -> bool {
    lines.all(|at| is_blank(document.text(at)))
}
