//! Chooses among equal matches by what a diff says about the place: anchors, a line number, a heading.

use std::ops::Range;

use super::document::{Document, key};
use super::{Hint, indent_of, is_blank};
use crate::text::is_word_char;

impl Hint {
    pub(super) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The starts that the hint allows, for a block of `length` lines. Several mean that it does not decide.
    pub(super) fn narrow(
        &self,
        document: &Document,
        mut starts: Vec<usize>,
        length: usize,
    ) -> Vec<usize> {
        if self.at_end {
            starts.retain(|start| {
                (start + length..document.len()).all(|at| is_blank(document.text(at)))
            });
        }
        if !self.anchors.is_empty() {
            return under(
                document,
                &anchor_lines(document, &self.anchors),
                &starts,
                length,
            );
        }
        if starts.len() < 2 {
            return starts;
        }
        let by_heading = self.heading.as_ref().map(|heading| {
            under(
                document,
                &lines_like(document, heading, 0..document.len()),
                &starts,
                1,
            )
        });
        let by_heading = by_heading.filter(|found| !found.is_empty());
        match (
            self.line.filter(|line| starts.binary_search(line).is_ok()),
            by_heading,
        ) {
            (Some(line), Some(found)) if !found.contains(&line) => starts,
            (Some(line), _) => vec![line],
            (None, found) => found.unwrap_or(starts),
        }
    }

    /// Where a block that quotes nothing goes.
    pub(super) fn insertion_points(&self, document: &Document) -> Vec<usize> {
        if self.at_end || document.len() == 0 {
            vec![document.len()]
        } else if self.anchors.is_empty() {
            self.line
                .filter(|&line| line <= document.len())
                .into_iter()
                .collect()
        } else {
            anchor_lines(document, &self.anchors)
                .into_iter()
                .map(|line| line + 1)
                .collect()
        }
    }
}

/// The lines that the last anchor can mean, each anchor being looked for under the one before.
fn anchor_lines(document: &Document, anchors: &[String]) -> Vec<usize> {
    let outermost = lines_like(document, &anchors[0], 0..document.len());
    anchors[1..].iter().fold(outermost, |outer, anchor| {
        let inner = lines_like(
            document,
            anchor,
            outer
                .first()
                .map_or(0..0, |first| first + 1..document.len()),
        );
        under(document, &outer, &inner, 1)
    })
}

/// An anchor is a whole line or, failing that, a part of one that ends with a word.
fn lines_like(document: &Document, anchor: &str, within: Range<usize>) -> Vec<usize> {
    let anchor = anchor.trim();
    let whole: Vec<usize> = document
        .positions(key(anchor))
        .filter(|at| within.contains(at))
        .collect();
    if !whole.is_empty() {
        return whole;
    }
    let holds = |line: &str| {
        line.split_once(anchor).is_some_and(|(before, after)| {
            !(before.ends_with(is_word_char)
                || (anchor.ends_with(is_word_char) && after.starts_with(is_word_char)))
        })
    };
    within.filter(|&at| holds(document.text(at))).collect()
}

/// Those of the sorted `starts` that lie in the block that a head opens, or come first after a head that opens none.
/// A match of `length` lines may begin above the head, with its decorators, if it holds the head.
fn under(document: &Document, heads: &[usize], starts: &[usize], length: usize) -> Vec<usize> {
    let mut found = Vec::new();
    for &head in heads {
        let after = &starts[starts.partition_point(|&start| start + length <= head)..];
        match end_of_block(document, head) {
            Some(end) => found.extend(after.iter().take_while(|&&start| start < end)),
            None => found.extend(after.first()),
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

fn end_of_block(document: &Document, head: usize) -> Option<usize> {
    let depth = indent_of(document.text(head)).len();
    let mut in_string = false;
    let ends_block = |&at: &usize| {
        let (line, was_in_string) = (document.text(at), in_string);
        in_string ^= (was_in_string || indent_of(line).len() > depth)
            && line.matches("\"\"\"").count() % 2 == 1;
        let continues =
            line.trim_start().starts_with([')', ']', '}', '{']) || line.trim() == "where";
        let is_directive = ["#if", "#el", "#endif", "#pragma"]
            .iter()
            .any(|word| line.starts_with(word));
        let is_deeper =
            indent_of(line).len() > depth || (indent_of(line).len() == depth && continues);
        !(is_blank(line) || is_deeper || is_directive || was_in_string)
    };
    let end = (head + 1..document.len())
        .find(ends_block)
        .unwrap_or(document.len());
    (head + 1..end)
        .any(|at| !is_blank(document.text(at)))
        .then_some(end)
}
