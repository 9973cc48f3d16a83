//! Applies blocks to one file: against its original text, or else against what earlier ones left.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::changes::{Changes, hunks_by_origin, strokes};
use super::dividers::check_dividers;
use super::explain::explain;
use super::placement::{Placement, inspect};
use super::screening::Screening;
use crate::diff::Hunk;
use crate::document::{Document, Line, key};
use crate::edit::Block;
use crate::locate::ladder::locate;
use crate::locate::outcome::Match;
use crate::purpose::Purpose;
use crate::refusal::{Reason, Refusal};
use crate::rung::Rung;
use crate::text::BOM;

/// Each block that builds on an earlier one costs a pass over the file.
const MOST_LINES_REREAD: usize = 100_000_000;

pub struct FileEditor<'a> {
    screening: Screening<'a>,
    original_text: &'a str,
    original: Document<'a>,
    final_newline: bool,
    changes: Changes,
    /// The keys of the lines that blocks have written.
    written: FxHashSet<u64>,
    /// The two halves of each block so far, as one key.
    blocks: FxHashSet<u64>,
    lines_reread: usize,
}

/// A file's new text, and where it differs from the original.
pub struct Edited {
    pub text: String,
    pub hunks: Vec<Hunk>,
}

impl<'a> FileEditor<'a> {
    pub fn new(path: &'a str, text: &'a str, purpose: Purpose<'a>) -> Self {
        let body = text.strip_prefix(BOM).unwrap_or(text);
        Self {
            screening: Screening::new(path, purpose),
            original_text: text,
            original: Document::read(body),
            final_newline: body.is_empty() || body.ends_with('\n'),
            changes: Changes::default(),
            written: FxHashSet::default(),
            blocks: FxHashSet::default(),
            lines_reread: 0,
        }
    }

    pub fn rewrite(&mut self, text: &str) -> Result<Placement, Refusal> {
        let new = text.trim_start_matches(BOM).lines().map(str::to_owned);
        let everything = Match {
            lines: 0..self.original.len(),
            new: new.collect(),
            rung: Rung::Exact,
        };
        let placement = inspect(&self.original, &everything, self.screening)?;
        self.changes.add(&self.original, &everything)?;
        Ok(placement)
    }

    pub fn apply(&mut self, block: &Block) -> Result<Vec<Placement>, Refusal> {
        let placements = self.place(block)?;
        self.blocks
            .insert(FxBuildHasher.hash_one((&block.search, &block.replace)));
        self.written.extend(block.replace.lines().map(key));
        self.final_newline = block.final_newline.unwrap_or(self.final_newline);
        Ok(placements)
    }

    fn place(&mut self, block: &Block) -> Result<Vec<Placement>, Refusal> {
        let in_original = find(&self.original, block, self.screening.path);
        let may_build_on_earlier_blocks = match &in_original {
            // A loose match in the original must not beat an exact one on lines that the reply
            // wrote itself.
            Ok(matches) => matches[0].rung != Rung::Exact && self.quotes_new_text(block),
            Err(refusal) => refusal.reason == Reason::NotFound && !self.changes.is_empty(),
        };
        if may_build_on_earlier_blocks && let Some(placements) = self.place_in_edited_text(block)? {
            return Ok(placements);
        }
        in_original?
            .iter()
            .map(|found| self.record(found))
            .collect()
    }

    fn quotes_new_text(&self, block: &Block) -> bool {
        let mut keys = block.search.lines().map(key);
        keys.any(|key| self.written.contains(&key) && self.original.count(key) == 0)
    }

    fn record(&mut self, found: &Match) -> Result<Placement, Refusal> {
        let placement = inspect(&self.original, found, self.screening)?;
        if !placement.already_applied {
            self.changes.add(&self.original, found)?;
        }
        Ok(placement)
    }

    /// `None` if the block is not there either.
    fn place_in_edited_text(&mut self, block: &Block) -> Result<Option<Vec<Placement>>, Refusal> {
        self.lines_reread += self.original.len() + self.written.len();
        if self.lines_reread > MOST_LINES_REREAD {
            let message = "too many blocks build on earlier ones. Quote the file as it was given.";
            return Err(Reason::Malformed.because(message));
        }
        let edited = self.changes.lines(&self.original).into_iter().cloned();
        let edited = Document::new(edited.collect());
        let matches = match find(&edited, block, self.screening.path) {
            Err(refusal) if refusal.reason == Reason::NotFound => return Ok(None),
            other => other?,
        };
        self.check_not_a_reversal(block)?;
        let mut placements = Vec::new();
        let mut lines = Vec::new();
        let mut at = 0;
        for found in &matches {
            let placement = inspect(&edited, found, self.screening)?;
            if !placement.already_applied {
                for stroke in strokes(&edited, found) {
                    lines.extend_from_slice(&edited.lines[at..stroke.old.start]);
                    lines.extend(stroke.new);
                    at = stroke.old.end;
                }
            }
            placements.push(placement);
        }
        lines.extend_from_slice(&edited.lines[at..]);
        self.changes = Changes::leading_to(&lines, self.original.len());
        Ok(Some(placements))
    }

    /// One of the two is most likely shown only as a way back.
    fn check_not_a_reversal(&self, block: &Block) -> Result<(), Refusal> {
        let reverse = FxBuildHasher.hash_one((&block.replace, &block.search));
        if self.screening.purpose.refuses_doubts() && self.blocks.contains(&reverse) {
            let message = "it takes back an earlier edit. Give only the one that is meant.";
            return Err(Reason::Overlap.because(message));
        }
        Ok(())
    }

    pub fn finish(self) -> Edited {
        let lines = self.changes.lines(&self.original);
        Edited {
            text: self.text_of(&lines),
            hunks: hunks_by_origin(lines, self.original.len()),
        }
    }

    /// Joins the lines, with the bytes that no edit talks about: the BOM and the line ends.
    fn text_of(&self, lines: &[&Line]) -> String {
        let most_bytes: usize = lines
            .iter()
            .map(|line| line.text.len() + "\r\n".len())
            .sum();
        let mut text = String::with_capacity(BOM.len_utf8() + most_bytes);
        if self.original_text.starts_with(BOM) {
            text.push(BOM);
        }
        for (at, line) in lines.iter().enumerate() {
            text.push_str(&line.text);
            if self.final_newline || at + 1 < lines.len() {
                if line.crlf {
                    text.push('\r');
                }
                text.push('\n');
            }
        }
        text
    }
}

/// Of several ways to divide the block, the longest search that the file holds is the one meant.
fn find(document: &Document, block: &Block, path: &str) -> Result<Vec<Match>, Refusal> {
    for reading in block.other_readings.iter().rev() {
        if let Ok(matches) = locate(document, block, &reading.search, &reading.replace) {
            check_dividers(block, &reading.search, &reading.replace, path)?;
            return Ok(matches);
        }
    }
    let matches = locate(document, block, &block.search, &block.replace)
        .map_err(|miss| explain(document, block, miss))?;
    check_dividers(block, &block.search, &block.replace, path)?;
    Ok(matches)
}
