//! The changes that a reply has made to one file so far, kept against the original's lines.

use std::collections::BTreeMap;
use std::ops::Range;

use super::diff;
use super::document::{Document, Line};
use super::locate::Match;

#[derive(Default)]
pub struct Changes {
    /// By original line: what stands in its place.
    replaced: BTreeMap<usize, Replaced>,
    /// By the original line that they go before, in order.
    inserted: BTreeMap<usize, Vec<Insertion>>,
}

struct Replaced {
    /// The original lines that went in the same stroke.
    stroke: Range<usize>,
    /// The stroke's new lines, held by its first line.
    new: Vec<Line<'static>>,
}

struct Insertion {
    /// The lines that the block quoted.
    quoted: Range<usize>,
    new: Vec<Line<'static>>,
}

/// The index of an original line that two blocks change differently.
pub struct Conflict(pub usize);

fn same_text(a: &[Line], b: &[Line]) -> bool {
    a.iter()
        .map(|line| &line.text)
        .eq(b.iter().map(|line| &line.text))
}

/// The runs of lines that a match really changes, with their new text.
pub fn strokes(document: &Document, found: &Match) -> Vec<(Range<usize>, Vec<Line<'static>>)> {
    let old: Vec<&str> = found.lines.clone().map(|at| document.text(at)).collect();
    let new: Vec<&str> = found.new.iter().map(String::as_str).collect();
    let mut strokes = Vec::new();
    for hunk in diff::hunks(&old, &new) {
        let start = found.lines.start + hunk.old.start;
        let line = |text: &str, at: usize| Line {
            text: text.to_owned().into(),
            crlf: document.crlf_at(at),
            origin: None,
        };
        if hunk.old.len() == hunk.new.len() {
            strokes.extend(
                (start..)
                    .zip(&new[hunk.new])
                    .map(|(at, text)| (at..at + 1, vec![line(text, at)])),
            );
        } else {
            let neighbour = if hunk.old.is_empty() {
                start.saturating_sub(1)
            } else {
                start
            };
            strokes.push((
                start..start + hunk.old.len(),
                new[hunk.new]
                    .iter()
                    .map(|text| line(text, neighbour))
                    .collect(),
            ));
        }
    }
    strokes
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.replaced.is_empty() && self.inserted.is_empty()
    }

    pub fn add(&mut self, original: &Document, found: &Match) -> Result<(), Conflict> {
        for (stroke, new) in strokes(original, found) {
            if stroke.is_empty() {
                self.insert(
                    stroke.start,
                    Insertion {
                        quoted: found.lines.clone(),
                        new,
                    },
                )?;
            } else {
                self.replace(stroke, new)?;
            }
        }
        Ok(())
    }

    fn replace(
        &mut self,
        stroke: Range<usize>,
        mut new: Vec<Line<'static>>,
    ) -> Result<(), Conflict> {
        if self
            .replaced
            .get(&stroke.start)
            .is_some_and(|done| done.stroke == stroke && same_text(&done.new, &new))
        {
            return Ok(());
        }
        // Two deletions may share a line, such as the blank between two functions.
        let only_deletes = |done: &Replaced| self.replaced[&done.stroke.start].new.is_empty();
        let clash = self
            .replaced
            .range(stroke.clone())
            .find(|(_, done)| !new.is_empty() || !only_deletes(done));
        let inside = self.inserted.range(stroke.start + 1..stroke.end).next();
        if let Some(&at) = clash.map(|(at, _)| at).or(inside.map(|(at, _)| at)) {
            return Err(Conflict(at));
        }
        for at in stroke.clone() {
            self.replaced.insert(
                at,
                Replaced {
                    stroke: stroke.clone(),
                    new: std::mem::take(&mut new),
                },
            );
        }
        Ok(())
    }

    fn insert(&mut self, at: usize, insertion: Insertion) -> Result<(), Conflict> {
        if self
            .replaced
            .get(&at)
            .is_some_and(|done| done.stroke.start < at)
        {
            return Err(Conflict(at));
        }
        let here = self.inserted.entry(at).or_default();
        // Two insertions have an order only when one hangs on the line above and the other on the line below.
        let hangs_above =
            |insertion: &Insertion| insertion.quoted.start < at && insertion.quoted.end == at;
        let hangs_below =
            |insertion: &Insertion| insertion.quoted.start == at && insertion.quoted.end > at;
        match &here[..] {
            [] => here.push(insertion),
            [done] if hangs_above(done) && hangs_below(&insertion) => here.push(insertion),
            [done] if hangs_below(done) && hangs_above(&insertion) => here.insert(0, insertion),
            done if done.iter().any(|done| same_text(&done.new, &insertion.new)) => {}
            _ => return Err(Conflict(at.saturating_sub(1))),
        }
        Ok(())
    }

    /// The file's lines with the changes made.
    pub fn lines<'s, 'a>(&'s self, original: &'s Document<'a>) -> Vec<&'s Line<'a>> {
        let mut lines = Vec::with_capacity(original.len());
        let (mut inserted, mut replaced) = (
            self.inserted.iter().peekable(),
            self.replaced.iter().peekable(),
        );
        for at in 0..=original.len() {
            if let Some((_, insertions)) = inserted.next_if(|(line, _)| **line == at) {
                insertions
                    .iter()
                    .flat_map(|insertion| &insertion.new)
                    .for_each(|line| lines.push(line));
            }
            match replaced.next_if(|(line, _)| **line == at) {
                Some((_, done)) => done.new.iter().for_each(|line| lines.push(line)),
                None => lines.extend(original.lines.get(at)),
            }
        }
        lines
    }

    /// The changes that turn an original of `original_length` lines into `lines`.
    pub fn leading_to(lines: &[Line], original_length: usize) -> Self {
        let mut changes = Self::default();
        let (mut next, mut new) = (0, Vec::new());
        for line in lines.iter().map(Some).chain([None]) {
            let origin = match line {
                Some(Line {
                    origin: None,
                    text,
                    crlf,
                }) => {
                    new.push(Line {
                        text: text.to_string().into(),
                        crlf: *crlf,
                        origin: None,
                    });
                    continue;
                }
                Some(Line {
                    origin: Some(origin),
                    ..
                }) => *origin,
                None => original_length,
            };
            for at in next..origin {
                changes.replaced.insert(
                    at,
                    Replaced {
                        stroke: next..origin,
                        new: std::mem::take(&mut new),
                    },
                );
            }
            if !new.is_empty() {
                changes.inserted.insert(
                    origin,
                    vec![Insertion {
                        quoted: origin..origin,
                        new: std::mem::take(&mut new),
                    }],
                );
            }
            next = origin + 1;
        }
        changes
    }
}
