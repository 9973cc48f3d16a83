//! Derives the blocks of a reply from a file's text before and after.

use std::ops::Range;

use crate::diff::{self, Hunk};
use crate::document::Document;
use crate::text::{self, BOM, has_words, is_blank, join_lines};
use crate::unified;

/// The most lines without words that may lie inside one edit.
const LONGEST_FILLER: usize = 3;
/// Past this much context a quote doubles, which keeps a file of identical lines linear.
const MOST_CONTEXT_TRIED_IN_FULL: usize = 40;
/// More would overflow.
const MOST_DOUBLINGS: u32 = usize::BITS - 8;
/// Past this length a selector doubles.
const LONGEST_SELECTOR_TRIED_IN_FULL: usize = 32;

/// A run of old lines that a reply quotes, and the new lines that it gives for them.
pub type Span = Hunk;

#[doc(hidden)]
pub struct FileChange<'a> {
    pub path: &'a str,
    pub old: Vec<&'a str>,
    pub new: Vec<&'a str>,
    /// The places that change.
    pub edits: Vec<Hunk>,
    /// The edits with the least context that makes each match once.
    pub spans: Vec<Span>,
    document: Document<'a>,
}

/// The first and the last lines of a span.
pub struct Selectors {
    pub start: String,
    pub end: String,
}

/// The places where two texts differ. Changes with only brackets and blank lines between them are
/// one edit.
pub fn edits_between(old: &[&str], new: &[&str]) -> Vec<Hunk> {
    let mut edits: Vec<Hunk> = Vec::new();
    for hunk in diff::hunks(old, new) {
        match edits.last_mut() {
            Some(last) if is_filler(&old[last.old.end..hunk.old.start]) => {
                last.extend_through(&hunk);
            }
            _ => edits.push(hunk),
        }
    }
    edits
}

fn is_filler(gap: &[&str]) -> bool {
    gap.len() <= LONGEST_FILLER && !gap.iter().any(|line| has_words(line))
}

impl<'a> FileChange<'a> {
    pub fn new(path: &'a str, before: &'a str, after: &'a str) -> Self {
        let before = before.trim_start_matches(BOM);
        let old = text::lines(before);
        let new = text::lines(after.trim_start_matches(BOM));
        let mut change = Self {
            path,
            edits: edits_between(&old, &new),
            old,
            new,
            spans: Vec::new(),
            document: Document::read(before),
        };
        change.anchor(0);
        change
    }

    /// Sets the spans, each with `extra` more lines on both sides than it needs. Spans that meet
    /// become one.
    pub fn anchor(&mut self, extra: usize) {
        let mut spans = Vec::new();
        let mut edits = self.edits.iter().peekable();
        let mut lines_gained = 0;
        for old in self.merged_quotes(extra) {
            let start = old.start.saturating_add_signed(lines_gained);
            while let Some(edit) = edits.next_if(|edit| edit.old.end <= old.end) {
                lines_gained += edit.new.len() as isize - edit.old.len() as isize;
            }
            let new = start..old.end.saturating_add_signed(lines_gained);
            spans.push(Span { old, new });
        }
        self.spans = spans;
    }

    fn merged_quotes(&self, extra: usize) -> Vec<Range<usize>> {
        let mut quotes: Vec<Range<usize>> = self
            .edits
            .iter()
            .map(|edit| self.least_quote(&edit.old))
            .collect();
        quotes.sort_by_key(|quote| quote.start);
        let mut merged: Vec<Range<usize>> = Vec::new();
        for quote in quotes {
            let quote = self.widened(&quote, extra);
            match merged.last_mut() {
                Some(last) if quote.start <= last.end => last.end = last.end.max(quote.end),
                _ => merged.push(quote),
            }
        }
        merged
    }

    fn widened(&self, lines: &Range<usize>, context: usize) -> Range<usize> {
        lines.start.saturating_sub(context)..self.old.len().min(lines.end + context)
    }

    /// The fewest lines that hold `lines` and occur once in the old text.
    pub fn least_quote(&self, lines: &Range<usize>) -> Range<usize> {
        let most_above = lines.start;
        let most_below = self.old.len() - lines.end;
        for context in 0..=MOST_CONTEXT_TRIED_IN_FULL.min(most_above + most_below) {
            for above in (context.saturating_sub(most_below)..=context.min(most_above)).rev() {
                let quote = lines.start - above..lines.end + context - above;
                if self.is_unique(&quote) {
                    return quote;
                }
            }
        }
        for doublings in 0..MOST_DOUBLINGS {
            let quote = self.widened(lines, MOST_CONTEXT_TRIED_IN_FULL << doublings);
            if quote.len() == self.old.len() || self.is_unique(&quote) {
                return quote;
            }
        }
        0..self.old.len()
    }

    fn is_unique(&self, quote: &Range<usize>) -> bool {
        let lines = &self.old[quote.clone()];
        if are_blank(lines) {
            return false;
        }
        let mut starts = self.document.likely_starts(lines);
        !starts.any(|start| start != quote.start && self.old[start..].starts_with(lines))
    }

    /// The lines of the span that stay, blank ones too.
    pub fn echoed(&self, span: &Span) -> usize {
        let old = trimmed(&self.old[span.old.clone()]);
        let new = trimmed(&self.new[span.new.clone()]);
        let removed: usize = diff::hunks(&old, &new)
            .iter()
            .map(|hunk| hunk.old.len())
            .sum();
        old.len() - removed
    }

    pub fn search(&self, span: &Span) -> String {
        join_lines(&self.old[span.old.clone()])
    }

    pub fn replace(&self, span: &Span) -> String {
        join_lines(&self.new[span.new.clone()])
    }

    /// The span as the lines of a diff.
    pub fn marked_lines(&self, span: &Span) -> String {
        let old = &self.old[span.old.clone()];
        let new = &self.new[span.new.clone()];
        let mut text = String::new();
        unified::push_body(&mut text, old, new, &diff::hunks(old, new), 0..old.len());
        text
    }

    /// The shortest head of the span that occurs once, and the shortest tail that cannot be found
    /// too early.
    pub(crate) fn selectors(&self, span: &Span) -> Selectors {
        let lines = &self.old[span.old.clone()];
        let start = span.old.start;
        let head = selector_length(lines, |length| self.is_unique(&(start..start + length)));
        let tail = selector_length(lines, |length| is_clear_tail(lines, head, length));
        Selectors {
            start: join_lines(&lines[..head]),
            end: join_lines(&lines[lines.len() - tail..]),
        }
    }
}

/// The first length that will do, or else that of all the lines.
fn selector_length(lines: &[&str], will_do: impl Fn(usize) -> bool) -> usize {
    let mut length = 1;
    while length < lines.len() && !will_do(length) {
        if length < LONGEST_SELECTOR_TRIED_IN_FULL {
            length += 1;
        } else {
            length *= 2;
        }
    }
    length.min(lines.len())
}

/// Whether the last `length` lines are their own first match that ends no earlier than the `head`.
fn is_clear_tail(lines: &[&str], head: usize, length: usize) -> bool {
    let tail_start = lines.len() - length;
    let tail = &lines[tail_start..];
    let mut earlier = head.saturating_sub(length)..tail_start;
    !are_blank(tail) && !earlier.any(|at| starts_loosely_with(&lines[at..], tail))
}

fn starts_loosely_with(lines: &[&str], head: &[&str]) -> bool {
    lines
        .iter()
        .zip(head)
        .all(|(a, b)| a.trim_end() == b.trim_end())
}

fn are_blank(lines: &[&str]) -> bool {
    lines.iter().all(|line| is_blank(line))
}

fn trimmed<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    lines.iter().map(|line| line.trim()).collect()
}
