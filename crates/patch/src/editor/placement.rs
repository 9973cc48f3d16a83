//! What a match would do: how much it echoes, and whether it elides code or is done already.

use std::ops::Range;

use super::screening::Screening;
use crate::diff;
use crate::document::Document;
use crate::locate::outcome::Match;
use crate::refusal::Refusal;
use crate::rung::Rung;
use crate::text::{borrowed_lines, has_words, without_spacing};

/// Where and how a block applies.
pub struct Placement {
    pub lines: Range<usize>,
    pub rung: Rung,
    /// The lines, blank ones aside, that it quotes and leaves as they are.
    pub echoed: usize,
    pub already_applied: bool,
}

/// Refuses a match that writes a placeholder.
pub fn inspect(
    document: &Document,
    found: &Match,
    screening: Screening,
) -> Result<Placement, Refusal> {
    let old = without_spacing(found.lines.clone().map(|at| document.text(at)));
    let new = without_spacing(found.new.iter().map(String::as_str));
    let hunks = diff::hunks(&old, &new);
    let line_above = found
        .lines
        .start
        .checked_sub(1)
        .map_or("", |at| document.text(at));
    screening.check_change(&old, &borrowed_lines(&found.new), line_above)?;

    let removed: usize = hunks.iter().map(|hunk| hunk.old.len()).sum();
    let only_inserts = removed == 0 && !old.is_empty();
    let mut added = hunks.iter().flat_map(|hunk| &new[hunk.new.clone()]);
    // A second closing brace or blank line is often meant; a second copy of real code is not.
    let adds_words = added.any(|line| has_words(line));
    Ok(Placement {
        lines: found.lines.clone(),
        rung: found.rung,
        echoed: old.len() - removed,

        already_applied: only_inserts && adds_words && already_stands(document, found),
    })
}

/// Whether the matched lines lie inside a copy of the whole replacement.
fn already_stands(document: &Document, found: &Match) -> bool {
    let new = borrowed_lines(&found.new);
    let mut copies = document.occurrences(&new, |a, b| a.trim_end() == b.trim_end());
    copies.any(|start| start <= found.lines.start && found.lines.end <= start + new.len())
}
