//! The changes that a reply has made to one file so far, kept against the original's lines.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::diff::{self, Hunk};
use crate::document::{Document, Line};
use crate::locate::outcome::Match;
use crate::refusal::{Reason, Refusal};
use crate::text::borrowed_lines;

/// A run of lines that really changes, and what it becomes.
pub struct Stroke {
    pub old: Range<usize>,
    pub new: Vec<Line<'static>>,
}

/// The strokes of a match, from the top. Lines that change one for one are a stroke each.
pub fn strokes(document: &Document, found: &Match) -> Vec<Stroke> {
    let old = document.texts(found.lines.clone());
    let new = borrowed_lines(&found.new);
    let mut strokes = Vec::new();
    for hunk in diff::hunks(&old, &new) {
        let start = found.lines.start + hunk.old.start;
        if hunk.old.len() == hunk.new.len() {
            for (at, &text) in (start..).zip(&new[hunk.new]) {
                strokes.push(stroke(document, at..at + 1, &[text]));
            }
        } else {
            strokes.push(stroke(
                document,
                start..start + hunk.old.len(),
                &new[hunk.new],
            ));
        }
    }
    strokes
}

/// New lines end as the first line that they replace does, or else as the line above.
fn stroke(document: &Document, old: Range<usize>, new: &[&str]) -> Stroke {
    let neighbour = if old.is_empty() {
        old.start.saturating_sub(1)
    } else {
        old.start
    };
    let crlf = document.crlf_at(neighbour);
    let new = new.iter().map(|text| Line::written(text, crlf)).collect();
    Stroke { old, new }
}

/// Where `lines` differ from an original of `original_length` lines, going by their origins.
pub fn hunks_by_origin<'a>(
    lines: impl IntoIterator<Item = &'a Line<'a>>,
    original_length: usize,
) -> Vec<Hunk> {
    let origins = lines.into_iter().map(|line| line.origin);
    let past_the_end = Some(original_length);
    let mut hunks = Vec::new();
    let mut old_start = 0;
    let mut new_start = 0;
    for (at, origin) in origins.chain([past_the_end]).enumerate() {
        let Some(origin) = origin else {
            continue;
        };
        if origin != old_start || at != new_start {
            hunks.push(Hunk {
                old: old_start..origin,
                new: new_start..at,
            });
        }
        old_start = origin + 1;
        new_start = at + 1;
    }
    hunks
}

#[derive(Default)]
pub struct Changes {
    /// By original line: the stroke that took it. Only a stroke's first line holds its new lines.
    replaced: BTreeMap<usize, Stroke>,
    /// By the original line that they go before, in order.
    inserted: BTreeMap<usize, Vec<Insertion>>,
}

struct Insertion {
    /// The lines that the block quoted.
    quoted: Range<usize>,
    new: Vec<Line<'static>>,
}

impl Insertion {
    fn hangs_on_line_above(&self, at: usize) -> bool {
        self.quoted.start < at && self.quoted.end == at
    }

    fn hangs_on_line_below(&self, at: usize) -> bool {
        self.quoted.start == at && self.quoted.end > at
    }

    /// Two insertions have an order only when one hangs on the line above and the other on the line
    /// below.
    fn goes_before(&self, other: &Self, at: usize) -> bool {
        self.hangs_on_line_above(at) && other.hangs_on_line_below(at)
    }
}

impl Changes {
    /// The changes that turn an original of `original_length` lines into `lines`.
    pub fn leading_to(lines: &[Line], original_length: usize) -> Self {
        let mut changes = Self::default();
        for Hunk { old, new } in hunks_by_origin(lines, original_length) {
            let new = lines[new]
                .iter()
                .map(|line| Line::written(&line.text, line.crlf))
                .collect();
            if old.is_empty() {
                changes
                    .inserted
                    .insert(old.start, vec![Insertion { quoted: old, new }]);
            } else {
                changes.mark_replaced(Stroke { old, new });
            }
        }
        changes
    }

    pub fn is_empty(&self) -> bool {
        self.replaced.is_empty() && self.inserted.is_empty()
    }

    /// Refuses a match that changes a line differently from an earlier one.
    pub fn add(&mut self, original: &Document, found: &Match) -> Result<(), Refusal> {
        for stroke in strokes(original, found) {
            if stroke.old.is_empty() {
                let insertion = Insertion {
                    quoted: found.lines.clone(),
                    new: stroke.new,
                };
                self.insert(stroke.old.start, insertion)?;
            } else {
                self.replace(stroke)?;
            }
        }
        Ok(())
    }

    fn replace(&mut self, stroke: Stroke) -> Result<(), Refusal> {
        let earlier = self.replaced.get(&stroke.old.start);
        if earlier.is_some_and(|done| done.old == stroke.old && same_text(&done.new, &stroke.new)) {
            return Ok(());
        }
        for (&at, done) in self.replaced.range(stroke.old.clone()) {
            // Two deletions may share a line, such as the blank between two functions.
            let both_delete =
                stroke.new.is_empty() && self.replaced[&done.old.start].new.is_empty();
            if !both_delete {
                return Err(overlap(at));
            }
        }
        let mut inserted_inside = self.inserted.range(stroke.old.start + 1..stroke.old.end);
        if let Some((&at, _)) = inserted_inside.next() {
            return Err(overlap(at));
        }
        self.mark_replaced(stroke);
        Ok(())
    }

    fn mark_replaced(&mut self, mut stroke: Stroke) {
        for at in stroke.old.clone() {
            let share = Stroke {
                old: stroke.old.clone(),
                new: std::mem::take(&mut stroke.new),
            };
            self.replaced.insert(at, share);
        }
    }

    fn insert(&mut self, at: usize, insertion: Insertion) -> Result<(), Refusal> {
        let splits_stroke = self
            .replaced
            .get(&at)
            .is_some_and(|done| done.old.start < at);
        if splits_stroke {
            return Err(overlap(at));
        }
        let here = self.inserted.entry(at).or_default();
        match &here[..] {
            [] => here.push(insertion),
            [done] if done.goes_before(&insertion, at) => here.push(insertion),
            [done] if insertion.goes_before(done, at) => here.insert(0, insertion),
            done if done.iter().any(|done| same_text(&done.new, &insertion.new)) => {}
            _ => return Err(overlap(at.saturating_sub(1))),
        }
        Ok(())
    }

    /// The file's lines with the changes made.
    pub fn lines<'s, 'a>(&'s self, original: &'s Document<'a>) -> Vec<&'s Line<'a>> {
        let mut lines = Vec::with_capacity(original.len() + self.most_lines_written());
        let mut inserted = self.inserted.iter().peekable();
        let mut replaced = self.replaced.iter().peekable();
        for at in 0..=original.len() {
            if let Some((_, insertions)) = inserted.next_if(|&(&line, _)| line == at) {
                for insertion in insertions {
                    push_all(&mut lines, &insertion.new);
                }
            }
            match replaced.next_if(|&(&line, _)| line == at) {
                Some((_, stroke)) => push_all(&mut lines, &stroke.new),
                None => lines.extend(original.lines.get(at)),
            }
        }
        lines
    }

    /// Lets the list of lines be allocated once.
    fn most_lines_written(&self) -> usize {
        let replacing = self.replaced.values().map(|stroke| stroke.new.len());
        let inserted = self
            .inserted
            .values()
            .flatten()
            .map(|insertion| insertion.new.len());
        replacing.chain(inserted).sum()
    }
}

fn push_all<'s, 'a>(lines: &mut Vec<&'s Line<'a>>, more: &'s [Line<'a>]) {
    lines.extend(more);
}

fn same_text(a: &[Line], b: &[Line]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.text == b.text)
}

fn overlap(at: usize) -> Refusal {
    Reason::Overlap.because(format!(
        "an earlier block changes line {} differently. Join the two into one block.",
        at + 1
    ))
}
