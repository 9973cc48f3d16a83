//! Applies blocks to one file: first against its original text, then against what the earlier blocks left.

use std::fmt::Write;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::changes::{self, Changes, Conflict};
use super::closest::closest;
use super::diff::Hunk;
use super::document::{self, Document, key};
use super::locate::{Match, Miss, Rung, locate};
use super::placeholder::{Dropped, is_placeholder};
use super::{Block, Reason, Refusal, diff, is_blank};

/// Each block that builds on an earlier one costs a pass over the file.
const MOST_LINES_REREAD: usize = 100_000_000;
const MOST_LINES_QUOTED: usize = 20;

pub struct FileEditor<'a> {
    original: Document<'a>,
    bom: bool,
    final_newline: bool,
    changes: Changes,
    /// The keys of the lines that blocks have written.
    written: FxHashSet<u64>,
    lines_reread: usize,
}

/// Where and how a block applied.
pub struct Placed {
    pub lines: Range<usize>,
    pub rung: Rung,
    /// The lines, blank ones aside, that it quotes and leaves as they are.
    pub echoed: usize,
    pub new_lines: usize,
    pub already_applied: bool,
}

impl<'a> FileEditor<'a> {
    pub fn new(text: &'a str) -> Self {
        let body = text.strip_prefix('\u{feff}').unwrap_or(text);
        Self {
            original: Document::read(body),
            bom: body.len() < text.len(),
            final_newline: body.is_empty() || body.ends_with('\n'),
            changes: Changes::default(),
            written: FxHashSet::default(),
            lines_reread: 0,
        }
    }

    /// The new text, and where it differs from the original.
    pub fn finish(&self) -> (String, Vec<Hunk>) {
        let lines = self.changes.lines(&self.original);
        let kept = lines
            .iter()
            .enumerate()
            .filter_map(|(at, line)| Some((line.origin?, at)))
            .chain([(self.original.len(), lines.len())]);
        let (mut hunks, mut next) = (Vec::new(), (0, 0));
        for (old, new) in kept {
            hunks.extend(((old, new) != next).then_some(Hunk {
                old: next.0..old,
                new: next.1..new,
            }));
            next = (old + 1, new + 1);
        }
        (document::write(&lines, self.bom, self.final_newline), hunks)
    }

    pub fn rewrite(&mut self, text: &str) -> Result<Placed, Refusal> {
        let new = text
            .trim_start_matches('\u{feff}')
            .lines()
            .map(str::to_owned)
            .collect();
        let found = Match {
            lines: 0..self.original.len(),
            new,
            rung: Rung::Exact,
        };
        let placed = inspect(&self.original, &found)?;
        self.changes.add(&self.original, &found).map_err(overlap)?;
        Ok(placed)
    }

    pub fn apply(&mut self, block: &Block) -> Result<Vec<Placed>, Refusal> {
        let in_original = read(&self.original, block);
        // A loose match in the original must not beat an exact one on lines that the reply wrote itself.
        let quotes_new_text = || {
            let is_new = |key: u64| self.written.contains(&key) && self.original.count(key) == 0;
            block.search.lines().any(|line| is_new(key(line)))
        };
        let tries_edited_text = match &in_original {
            Ok(found) => found[0].rung != Rung::Exact && quotes_new_text(),
            Err(refusal) => refusal.reason == Reason::NotFound && !self.changes.is_empty(),
        };
        let chained = if tries_edited_text {
            self.apply_to_edited_text(block)?
        } else {
            None
        };
        let placed = match chained {
            Some(placed) => placed,
            None => in_original?
                .iter()
                .map(|found| self.record(found))
                .collect::<Result<_, _>>()?,
        };
        self.written.extend(block.replace.lines().map(key));
        self.final_newline = block.final_newline.unwrap_or(self.final_newline);
        Ok(placed)
    }

    fn record(&mut self, found: &Match) -> Result<Placed, Refusal> {
        let placed = inspect(&self.original, found)?;
        if !placed.already_applied {
            self.changes.add(&self.original, found).map_err(overlap)?;
        }
        Ok(placed)
    }

    fn apply_to_edited_text(&mut self, block: &Block) -> Result<Option<Vec<Placed>>, Refusal> {
        self.lines_reread += self.original.len() + self.written.len();
        if self.lines_reread > MOST_LINES_REREAD {
            return Err(Reason::Malformed.because(
                "too many blocks build on earlier ones. Quote the file as it was given.",
            ));
        }
        let edited = Document::new(
            self.changes
                .lines(&self.original)
                .into_iter()
                .cloned()
                .collect(),
        );
        let found = match read(&edited, block) {
            Err(refusal) if refusal.reason == Reason::NotFound => return Ok(None),
            other => other?,
        };
        let (mut placed, mut lines, mut at) = (Vec::new(), Vec::new(), 0);
        for found in &found {
            let place = inspect(&edited, found)?;
            for (stroke, new) in if place.already_applied {
                Vec::new()
            } else {
                changes::strokes(&edited, found)
            } {
                lines.extend_from_slice(&edited.lines[at..stroke.start]);
                lines.extend(new);
                at = stroke.end;
            }
            placed.push(place);
        }
        lines.extend_from_slice(&edited.lines[at..]);
        self.changes = Changes::leading_to(&lines, self.original.len());
        Ok(Some(placed))
    }
}

fn overlap(Conflict(at): Conflict) -> Refusal {
    Reason::Overlap.because(format!(
        "an earlier block changes line {} differently. Join the two into one block.",
        at + 1
    ))
}

/// Finds the block. Of several ways to divide it, the longest search that the file holds is the one meant.
fn read(document: &Document, block: &Block) -> Result<Vec<Match>, Refusal> {
    let readings = block
        .other_readings
        .iter()
        .rev()
        .map(|(search, replace)| (search, replace));
    for (search, replace) in readings {
        if let Ok(found) = locate(document, block, search, replace) {
            return Ok(found);
        }
    }
    let found = locate(document, block, &block.search, &block.replace)
        .map_err(|miss| explain(document, block, miss))?;
    check_dividers(block).map(|()| found)
}

pub fn check_dividers(block: &Block) -> Result<(), Refusal> {
    if block.other_readings.is_empty() || new_dividers_are_underlines(&block.replace) {
        return Ok(());
    }
    Err(Reason::Malformed
        .because("the block has several ======= lines, so its replacement is unclear. Use one."))
}

/// In reStructuredText and Markdown, a row of `=` as long as the title above it is content.
fn new_dividers_are_underlines(replace: &str) -> bool {
    let lines = diff::lines(replace);
    let is_divider = |line: &str| line.len() >= 5 && line.bytes().all(|byte| byte == b'=');
    let underlines = |at: usize| {
        let title = if at == 0 { "" } else { lines[at - 1] };
        title.chars().count() == lines[at].len()
            && !title.starts_with([' ', '\t'])
            && !title.contains(['=', ';', '(', '{'])
            && lines.get(at + 1).is_none_or(|below| is_blank(below))
    };
    (0..lines.len())
        .filter(|&at| is_divider(lines[at]))
        .all(underlines)
}

fn explain(document: &Document, block: &Block, miss: Miss) -> Refusal {
    match miss {
        Miss::Ambiguous(starts) => {
            let lines: Vec<String> =
                starts.iter().take(MOST_LINES_QUOTED).map(|start| (start + 1).to_string()).collect();
            Reason::Ambiguous.because(format!(
                "the search text matches in several places, among them lines {}. Add neighbouring lines until it matches once.",
                lines.join(", ")
            ))
        }
        Miss::EndNotFound => Reason::NotFound.because("the end selector does not occur after the start selector."),
        Miss::NotFound if block.search.is_empty() && block.hint.anchors.is_empty() => Reason::Ambiguous.because(
            "the file exists and the block quotes nothing, so its place is unknown. Quote a neighbouring line.",
        ),
        Miss::NotFound => {
            let stands_in =
                |line: &&str| is_placeholder(line, "", Dropped::MoreThanItAdds) && document.count(key(line)) == 0;
            if let Some(line) = block.search.lines().find(stands_in) {
                return placeholder(line);
            }
            let mut message = String::from("the search text is not in the file");
            if !block.hint.anchors.is_empty() {
                let _ = write!(message, " under `{}`", block.hint.anchors.join("`, `"));
            }
            message.push_str(". Copy it exactly from the current file.");
            if let Some(lines) = closest(document, &block.search) {
                message.push_str(" The closest text is:");
                for at in lines.take(MOST_LINES_QUOTED) {
                    let text = document.text(at);
                    let _ = write!(message, "\n{:>6} | {}", at + 1, &text[..text.floor_char_boundary(200)]);
                }
            }
            Reason::NotFound.because(message)
        }
    }
}

fn placeholder(line: &str) -> Refusal {
    Reason::Placeholder.because(format!(
        "`{}` stands for code. Write the code out, or leave it out of the block.",
        line.trim()
    ))
}

fn inspect(document: &Document, found: &Match) -> Result<Placed, Refusal> {
    let old: Vec<&str> = found
        .lines
        .clone()
        .map(|at| document.text(at).trim())
        .filter(|line| !line.is_empty())
        .collect();
    let new: Vec<&str> = found
        .new
        .iter()
        .map(|line| line.trim())
        .filter(|line| !line.is_empty())
        .collect();
    let hunks = diff::hunks(&old, &new);
    for hunk in &hunks {
        for at in hunk.new.clone() {
            let above = if at == 0 {
                document
                    .lines
                    .get(found.lines.start.wrapping_sub(1))
                    .map_or("", |line| &line.text)
            } else {
                new[at - 1]
            };
            if is_placeholder(new[at], above, Dropped::of(hunk.old.len(), hunk.new.len()))
                && !old.contains(&new[at])
            {
                return Err(placeholder(new[at]));
            }
        }
    }
    let removed: usize = hunks.iter().map(|hunk| hunk.old.len()).sum();
    // A second closing brace or blank line is often meant; a second copy of real code is not.
    let adds_words = hunks
        .iter()
        .flat_map(|hunk| &new[hunk.new.clone()])
        .any(|line| line.contains(char::is_alphanumeric));
    let already_applied =
        removed == 0 && !old.is_empty() && adds_words && already_stands(document, found);
    Ok(Placed {
        lines: found.lines.clone(),
        rung: found.rung,
        echoed: old.len() - removed,
        new_lines: new.len(),
        already_applied,
    })
}

/// Whether the matched lines lie inside a copy of the whole replacement.
fn already_stands(document: &Document, found: &Match) -> bool {
    let new: Vec<&str> = found.new.iter().map(String::as_str).collect();
    let mut copies =
        document.occurrences(&new, |real, written| real.trim_end() == written.trim_end());
    copies.any(|start| start <= found.lines.start && found.lines.end <= start + new.len())
}
