//! Derives the blocks of a reply from a file's text before and after.

use std::ops::Range;

use super::diff::{self, Hunk};
use super::document::{Document, key};
use super::{is_blank, join_lines};

/// A run of old lines that a reply quotes, and the new lines that it gives for them.
pub type Span = Hunk;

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

/// The places where two texts differ. Changes with only brackets and blank lines between them are one edit.
pub fn edits_between(old: &[&str], new: &[&str]) -> Vec<Hunk> {
    let mut edits: Vec<Hunk> = Vec::new();
    for hunk in diff::hunks(old, new) {
        let is_filler = |gap: &[&str]| {
            gap.len() <= 3 && !gap.iter().any(|line| line.contains(char::is_alphanumeric))
        };
        match edits.last_mut() {
            Some(last) if is_filler(&old[last.old.end..hunk.old.start]) => {
                (last.old.end, last.new.end) = (hunk.old.end, hunk.new.end)
            }
            _ => edits.push(hunk),
        }
    }
    edits
}

impl<'a> FileChange<'a> {
    pub fn new(path: &'a str, before: &'a str, after: &'a str) -> Self {
        let (before, after) = (
            before.trim_start_matches('\u{feff}'),
            after.trim_start_matches('\u{feff}'),
        );
        let (old, new) = (diff::lines(before), diff::lines(after));
        let edits = edits_between(&old, &new);
        let mut change = Self {
            path,
            old,
            new,
            edits,
            spans: Vec::new(),
            document: Document::read(before),
        };
        change.anchor(0);
        change
    }

    /// Sets the spans, each with `extra` more lines on both sides than it needs. Spans that meet become one.
    pub fn anchor(&mut self, extra: usize) {
        let mut spans: Vec<Span> = Vec::new();
        let mut shift = 0isize;
        let mut edits = self.edits.iter().peekable();
        let mut quotes: Vec<Range<usize>> = self
            .edits
            .iter()
            .map(|edit| self.least_quote(&edit.old))
            .collect();
        quotes.sort_by_key(|quote| quote.start);
        for quote in quotes {
            let old = quote.start.saturating_sub(extra)..self.old.len().min(quote.end + extra);
            match spans.last_mut() {
                Some(last) if old.start <= last.old.end => last.old.end = last.old.end.max(old.end),
                _ => spans.push(Span { old, new: 0..0 }),
            }
        }
        for span in &mut spans {
            span.new.start = span.old.start.saturating_add_signed(shift);
            while let Some(edit) = edits.next_if(|edit| edit.old.end <= span.old.end) {
                shift += edit.new.len() as isize - edit.old.len() as isize;
            }
            span.new.end = span.old.end.saturating_add_signed(shift);
        }
        self.spans = spans;
    }

    /// The fewest lines that hold `lines` and occur once in the old text.
    pub fn least_quote(&self, lines: &Range<usize>) -> Range<usize> {
        let (most_above, most_below) = (lines.start, self.old.len() - lines.end);
        // Past this size, doubling keeps a file of identical lines linear.
        const EXHAUSTIVE: usize = 40;
        for context in 0..=EXHAUSTIVE.min(most_above + most_below) {
            let splits = (context.saturating_sub(most_below)..=context.min(most_above)).rev();
            let mut quotes = splits.map(|above| lines.start - above..lines.end + context - above);
            if let Some(quote) = quotes.find(|quote| self.is_unique(quote)) {
                return quote;
            }
        }
        let widened = |context: usize| {
            lines.start.saturating_sub(context)..self.old.len().min(lines.end + context)
        };
        let mut quotes = (0..usize::BITS - 8).map(|doublings| widened(EXHAUSTIVE << doublings));
        quotes
            .find(|quote| quote.len() == self.old.len() || self.is_unique(quote))
            .unwrap_or(0..self.old.len())
    }

    fn is_unique(&self, quote: &Range<usize>) -> bool {
        let lines = &self.old[quote.clone()];
        let keys: Vec<u64> = lines.iter().map(|line| key(line)).collect();
        let is_rival =
            |&start: &usize| start != quote.start && self.old[start..start + lines.len()] == *lines;
        !lines.iter().all(|line| is_blank(line))
            && !self.document.starts(&keys).any(|start| is_rival(&start))
    }

    /// The lines of the span that stay, blank ones too.
    pub fn echoed(&self, span: &Span) -> usize {
        let trimmed = |lines: &[&'a str]| lines.iter().map(|line| line.trim()).collect::<Vec<_>>();
        let hunks = diff::hunks(
            &trimmed(&self.old[span.old.clone()]),
            &trimmed(&self.new[span.new.clone()]),
        );
        span.old.len() - hunks.iter().map(|hunk| hunk.old.len()).sum::<usize>()
    }

    pub fn search(&self, span: &Span) -> String {
        join_lines(&self.old[span.old.clone()])
    }

    pub fn replace(&self, span: &Span) -> String {
        join_lines(&self.new[span.new.clone()])
    }

    /// The span as the lines of a diff.
    pub fn marked_lines(&self, span: &Span) -> String {
        let (old, new) = (&self.old[span.old.clone()], &self.new[span.new.clone()]);
        let (mut text, mut at) = (String::new(), 0);
        for hunk in diff::hunks(old, new) {
            diff::push_marked(&mut text, ' ', &old[at..hunk.old.start]);
            diff::push_marked(&mut text, '-', &old[hunk.old.clone()]);
            diff::push_marked(&mut text, '+', &new[hunk.new]);
            at = hunk.old.end;
        }
        diff::push_marked(&mut text, ' ', &old[at..]);
        text
    }

    /// The shortest head of the span that occurs once, and the shortest tail that cannot be found too early.
    pub fn selectors(&self, span: &Span) -> (String, String) {
        let Range { start, end } = span.old;
        let doubling = || {
            std::iter::successors(Some(1), |length| {
                Some(if *length < 32 { length + 1 } else { length * 2 })
            })
        };
        let lengths = || doubling().take_while(|&length| length < end - start);
        let head = lengths()
            .find(|length| self.is_unique(&(start..start + length)))
            .unwrap_or(end - start);
        let is_first = |&length: &usize| {
            let tail = &self.old[end - length..end];
            let stands_at = |at: usize| {
                self.old[at..]
                    .iter()
                    .zip(tail)
                    .all(|(a, b)| a.trim_end() == b.trim_end())
            };
            let comes_earlier =
                (start..end - length).any(|at| at + length >= start + head && stands_at(at));
            !comes_earlier && !tail.iter().all(|line| is_blank(line))
        };
        let tail = lengths().find(is_first).unwrap_or(end - start);
        (
            join_lines(&self.old[start..start + head]),
            join_lines(&self.old[end - tail..end]),
        )
    }
}
