//! Refuses an edit in which code gives way to a comment, such as "// rest unchanged".
//!
//! The comment's words decide nothing. What counts is whether code is lost where it stands, and
//! whether new code under it takes over.

use rustc_hash::FxHashSet;

use super::stand_in::{StandIn, ends_with_dots, without_comment};
use crate::diff::Hunk;
use crate::file_change::edits_between;
use crate::file_types::is_document;
use crate::purpose::Purpose;
use crate::refusal::{Reason, Refusal};
use crate::text::{are_alike, has_words, is_blank, without_spacing, words_of};

/// Past this many pairs of lines, only equal ones are matched.
const MOST_PAIRS_COMPARED: usize = 40_000;
/// So many lost lines want explaining even if as many others are added.
const FEWEST_LINES_MISSED: usize = 3;

#[derive(Clone, Copy)]
pub struct Placeholders<'a> {
    in_document: bool,
    purpose: Purpose<'a>,
}

impl<'a> Placeholders<'a> {
    pub fn new(path: &str, purpose: Purpose<'a>) -> Self {
        Self {
            in_document: is_document(path),
            purpose,
        }
    }

    /// `old` is trimmed, and has no blank lines. `line_above` is the file's line before it.
    pub fn check(self, old: &[&str], written: &[&str], line_above: &str) -> Result<(), Refusal> {
        if written.iter().all(|line| self.stand_in(line).is_none()) {
            return Ok(());
        }
        let new = &without_spacing(written.iter().copied());
        let is_detached = ends_of_paragraphs(written);
        let count_code = |lines: &[&str]| lines.iter().filter(|line| self.is_code(line)).count();
        let edit_shrinks = count_code(old) > count_code(new);
        let old_lines: FxHashSet<&str> = old.iter().copied().collect();
        let new_lines: FxHashSet<&str> = new.iter().copied().collect();
        for hunk in edits_between(old, new) {
            let mut exchange = None;
            for at in hunk.new.clone().filter(|&at| !old_lines.contains(new[at])) {
                let Some(stand_in) = self.stand_in(new[at]) else {
                    continue;
                };
                let exchange =
                    exchange.get_or_insert_with(|| Exchange::of(old, new, &hunk, &new_lines, self));
                let suspect = Suspect {
                    line: new[at],
                    stand_in,
                    above: if at == 0 { line_above } else { new[at - 1] },
                    below: self.code_below(&new[at + 1..hunk.new.end]),
                    stands_apart_from_loss: is_detached[at] && edit_shrinks,
                };
                if exchange.gives_way_to(&suspect) && !self.purpose.expects(new[at]) {
                    return Err(stands_for_code(new[at]));
                }
            }
        }
        Ok(())
    }

    fn stand_in(self, line: &str) -> Option<StandIn> {
        StandIn::of(line, self.in_document)
    }

    fn is_code(self, line: &str) -> bool {
        has_words(line) && self.stand_in(line).is_none() && !line.starts_with("* ")
    }

    /// The new line of code that a comment heads. A closing bracket cuts it off.
    fn code_below<'l>(self, below: &[&'l str]) -> Option<&'l str> {
        const LONGEST_COMMENT: usize = 50;
        let mut lines = below.iter().copied().take(LONGEST_COMMENT);
        let first = lines.find(|line| self.stand_in(line).is_none() && !line.starts_with('*'));
        first.filter(|line| has_words(line))
    }
}

/// For each line that is not blank: whether a blank one follows.
fn ends_of_paragraphs(lines: &[&str]) -> Vec<bool> {
    let filled = (0..lines.len()).filter(|&at| !is_blank(lines[at]));
    filled
        .map(|at| lines.get(at + 1).is_some_and(|below| is_blank(below)))
        .collect()
}

pub fn stands_for_code(line: &str) -> Refusal {
    Reason::Placeholder.because(format!(
        "`{}` stands for code. Write the code out, or leave it out of the block. \
         If the code is meant to go, remove it without a comment in its place.",
        line.trim()
    ))
}

struct Suspect<'a> {
    line: &'a str,
    stand_in: StandIn,
    above: &'a str,
    below: Option<&'a str>,
    /// A blank line follows it, and the edit as a whole removes more code than it adds.
    stands_apart_from_loss: bool,
}

/// What one change takes out, and what it puts in.
struct Exchange<'a> {
    removed: &'a [&'a str],
    /// The removed lines of code of which no trace is left.
    lost: Vec<&'a str>,
    added_code: Vec<&'a str>,
    /// It removes more code than it adds.
    shrinks: bool,
    /// The added code does the work of the lost code.
    is_rewrite: bool,
}

impl<'a> Exchange<'a> {
    fn of(
        old: &'a [&'a str],
        new: &'a [&'a str],
        hunk: &Hunk,
        new_lines: &FxHashSet<&str>,
        rules: Placeholders,
    ) -> Self {
        let removed = &old[hunk.old.clone()];
        let added = &new[hunk.new.clone()];
        let code = |lines: &[&'a str]| -> Vec<&'a str> {
            let lines = lines.iter().copied();
            lines.filter(|line| rules.is_code(line)).collect()
        };
        let added_code = code(added);
        let commented_out: FxHashSet<&str> = added.iter().map(|line| uncommented(line)).collect();
        let mut lost = code(removed);
        let shrinks = lost.len() > added_code.len();
        lost.retain(|line| !new_lines.contains(line) && !commented_out.contains(line));
        if lost.len() * added_code.len() <= MOST_PAIRS_COMPARED {
            remove_changed_lines(&mut lost, &added_code);
        }
        Self {
            removed,
            is_rewrite: takes_over(&added_code, &lost),
            lost,
            added_code,
            shrinks,
        }
    }

    fn gives_way_to(&self, suspect: &Suspect) -> bool {
        let loses_code = !self.lost.is_empty();
        match suspect.stand_in {
            StandIn::DottedComment => {
                loses_code || suspect.below.is_none() || ends_with_dots(suspect.line)
            }
            StandIn::Dots => !self.removed.is_empty() && !self.is_stub(suspect),
            StandIn::Hollow => loses_code && self.shrinks && !self.is_stub(suspect),
            StandIn::Comment => {
                let stands_for_loss = suspect.stands_apart_from_loss || self.is_lost_at(suspect);
                loses_code && stands_for_loss && !self.is_reworded(suspect)
            }
        }
    }

    /// Dots are Python's empty body when they come first in a block.
    fn is_stub(&self, suspect: &Suspect) -> bool {
        let opens_body = without_comment(suspect.above).ends_with([':', '"', '\'']);
        let is_body = (suspect.line == "..." && opens_body) || suspect.line.ends_with(": ...");
        is_body && self.lost.len() <= 1
    }

    fn is_reworded(&self, comment: &Suspect) -> bool {
        self.nearby_removed()
            .any(|line| are_alike(line, comment.line))
    }

    fn is_lost_at(&self, comment: &Suspect) -> bool {
        let Some(below) = comment.below else {
            return self.shrinks || self.lost.len() > 1 && !self.is_rewrite;
        };
        match self
            .nearby_removed()
            .position(|line| are_alike(line, below))
        {
            // The code goes on as it did, so whatever is lost just above was skipped.
            Some(at) => self.shrinks && at > 0 && self.lost.contains(&self.removed[at - 1]),
            None => !self.is_rewrite && (self.shrinks || self.lost.len() >= FEWEST_LINES_MISSED),
        }
    }

    fn nearby_removed(&self) -> impl Iterator<Item = &'a str> {
        let most = MOST_PAIRS_COMPARED / self.added_code.len().max(100);
        self.removed.iter().copied().take(most)
    }
}

fn uncommented(line: &str) -> &str {
    let text = line.trim_start_matches(['#', '/', '*', '-', ';', '%']);
    text.trim_end_matches("*/").trim()
}

/// Each added line accounts for one lost line that it resembles.
fn remove_changed_lines(lost: &mut Vec<&str>, added: &[&str]) {
    for line in added {
        if let Some(at) = lost.iter().rposition(|old| are_alike(old, line)) {
            lost.remove(at);
        }
    }
}

/// New code takes over if it works on the same names, and needs none that only the lost code set.
fn takes_over(added: &[&str], lost: &[&str]) -> bool {
    let used: FxHashSet<&str> = added.iter().flat_map(|line| names_in(line)).collect();
    let set_again: FxHashSet<&str> = added.iter().filter_map(|line| name_set_by(line)).collect();
    // A last line that only gives way to its like, as one `return` to another, shows nothing.
    let ends_alike = |last: &&&str| {
        lost.len() > 1
            && added
                .last()
                .is_some_and(|new| words_of(new).next() == words_of(last).next())
    };
    let in_last: Vec<&str> = lost
        .last()
        .filter(ends_alike)
        .into_iter()
        .flat_map(|line| names_in(line))
        .collect();
    let names = lost.iter().flat_map(|line| names_in(line));
    let mut lost_names = names.filter(|name| !in_last.contains(name));
    let mut unset = lost.iter().filter_map(|line| name_set_by(line));
    lost_names.any(|name| used.contains(name))
        && !unset.any(|name| used.contains(name) && !set_again.contains(name))
}

/// Without numbers, a leading keyword, and the object that all methods share.
fn names_in(line: &str) -> impl Iterator<Item = &str> {
    let starts_with_keyword = line.split_once(' ').is_some_and(|(first, rest)| {
        first.chars().all(char::is_lowercase) && !rest.starts_with(['=', ':', '+', '-'])
    });
    words_of(line)
        .skip(usize::from(starts_with_keyword))
        .filter(|word| !word.starts_with(char::is_numeric) && !matches!(*word, "self" | "this"))
}

fn name_set_by(line: &str) -> Option<&str> {
    let (target, _) = line.split_once(" = ").or(line.split_once(" := "))?;
    let name = target.split(':').next()?.rsplit(' ').next()?;
    (!target.contains('(')).then_some(name)
}
