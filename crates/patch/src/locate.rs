//! The ladder: the strictest reading that matches decides where a block goes. Similarity never does.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use strum::Display;

use super::document::Document;
use super::indent::Shift;
use super::respell::{self, plain_typography};
use super::{Block, diff, fragment, is_blank};

/// How a block matched its file, strictest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Rung {
    /// Whole lines, byte for byte.
    Exact,
    /// Ignoring space at the ends of lines, and blank lines round the block.
    TrailingSpace,
    /// After a uniform change of indentation, or tabs for spaces.
    Indentation,
    /// After undoing typographic quotes, escapes, entities or a line-number gutter.
    Characters,
    /// As part of a line, on token boundaries.
    Fragment,
}

/// Lines of the document and what they become.
pub struct Match {
    pub lines: Range<usize>,
    pub new: Vec<String>,
    pub rung: Rung,
}

pub enum Miss {
    NotFound,
    /// The first lines of some of the rival places.
    Ambiguous(Vec<usize>),
    EndNotFound,
}

/// Enough to show that a block is ambiguous, and where.
pub const RIVALS_SHOWN: usize = 8;
const LINE_RUNGS: [Rung; 4] = [
    Rung::Exact,
    Rung::TrailingSpace,
    Rung::Indentation,
    Rung::Characters,
];

/// One match, or every match of a block that asks for all.
pub fn locate(
    document: &Document,
    block: &Block,
    search: &str,
    replace: &str,
) -> Result<Vec<Match>, Miss> {
    if search.is_empty() {
        let new = diff::lines(replace)
            .into_iter()
            .map(str::to_owned)
            .collect();
        return match block.hint.insertion_points(document)[..] {
            [] => Err(Miss::NotFound),
            [at] => Ok(vec![Match {
                lines: at..at,
                new,
                rung: Rung::Exact,
            }]),
            ref several => Err(Miss::Ambiguous(several.to_vec())),
        };
    }
    let as_fragment = || fragment::matches(document, search, replace, block.all);
    // "All" means inside lines too, so whole lines must not win first.
    let mut found = if block.all { as_fragment() } else { Vec::new() };
    if found.is_empty() {
        found = whole_lines(document, block, search, replace)?;
    }
    // A diff quotes whole lines by definition.
    if found.is_empty() && !block.all && !block.whole_lines && block.through.is_none() {
        found = as_fragment();
    }
    match found.len() {
        0 => Err(Miss::NotFound),
        2.. if !block.all => Err(Miss::Ambiguous(
            found.iter().map(|place| place.lines.start).collect(),
        )),
        _ => Ok(found),
    }
}

fn whole_lines(
    document: &Document,
    block: &Block,
    search: &str,
    replace: &str,
) -> Result<Vec<Match>, Miss> {
    let (search_lines, replace_lines) = (diff::lines(search), diff::lines(replace));
    let trimmed = without_blank_edges(&search_lines, &replace_lines);
    for rung in LINE_RUNGS {
        let mut found = at_rung(document, block, &search_lines, &replace_lines, rung)?;
        if let Some((search, replace)) = trimmed.filter(|_| found.is_empty() && rung != Rung::Exact)
        {
            found = at_rung(document, block, search, replace, rung)?;
        }
        if !found.is_empty() {
            return Ok(found);
        }
    }
    for (search, replace) in respell::undo(search, replace) {
        let (search, replace) = (diff::lines(&search), diff::lines(&replace));
        for rung in LINE_RUNGS {
            let found = at_rung(document, block, &search, &replace, rung)?;
            if !found.is_empty() {
                return Ok(found
                    .into_iter()
                    .map(|place| Match {
                        rung: Rung::Characters,
                        ..place
                    })
                    .collect());
            }
        }
    }
    Ok(Vec::new())
}

type Halves<'a, 'b> = (&'a [&'b str], &'a [&'b str]);

/// Both halves without the blank lines round the search, if it has any.
fn without_blank_edges<'a, 'b>(
    search: &'a [&'b str],
    replace: &'a [&'b str],
) -> Option<Halves<'a, 'b>> {
    let leading = |lines: &[&str]| lines.iter().take_while(|line| is_blank(line)).count();
    let trailing = |lines: &[&str]| lines.iter().rev().take_while(|line| is_blank(line)).count();
    let (head, tail) = (leading(search), trailing(search));
    if head == search.len() || head + tail == 0 {
        return None;
    }
    let replace = &replace[head.min(leading(replace))..];
    Some((
        &search[head..search.len() - tail],
        &replace[..replace.len() - tail.min(trailing(replace))],
    ))
}

fn at_rung(
    document: &Document,
    block: &Block,
    search: &[&str],
    replace: &[&str],
    rung: Rung,
) -> Result<Vec<Match>, Miss> {
    let wanted = if block.all || !block.hint.is_empty() {
        usize::MAX
    } else {
        RIVALS_SHOWN
    };
    let mut starts: Vec<usize> = starts_at_rung(document, search, rung)
        .take(if rung < Rung::Indentation {
            wanted
        } else {
            usize::MAX
        })
        .collect();
    if rung >= Rung::Indentation {
        if starts.len() > most_shifts_tried(document, search) {
            return Err(Miss::Ambiguous(
                starts.into_iter().take(RIVALS_SHOWN).collect(),
            ));
        }
        starts = starts
            .into_iter()
            .filter(|&start| is_shifted(document, start, search))
            .take(wanted)
            .collect();
    }
    let mut found: Vec<Match> = Vec::new();
    for start in block.hint.narrow(document, starts, search.len()) {
        if block.all && found.last().is_some_and(|last| last.lines.end > start) {
            continue;
        }
        let mut lines = start..start + search.len();
        let in_file: Vec<&str> = lines.clone().map(|at| document.text(at)).collect();
        let new = replacement(search, &in_file, replace, rung).ok_or(Miss::NotFound)?;
        if let Some(through) = &block.through {
            // The end is as far out of place as the start, or an outer block's last line would match it exactly.
            let through = diff::lines(through);
            let shift =
                Shift::between(search, &in_file, replace).filter(|_| rung >= Rung::Indentation);
            let shifted = shift
                .and_then(|shift| shift.apply(search, &in_file, &through))
                .unwrap_or_default();
            let through = if shifted.is_empty() {
                through
            } else {
                shifted.iter().map(String::as_str).collect()
            };
            lines.end = end_of_range(document, &lines, &through).ok_or(Miss::EndNotFound)?;
        }
        found.push(Match { lines, new, rung });
        if !block.all && found.len() == RIVALS_SHOWN {
            break;
        }
    }
    Ok(found)
}

/// Where the lines stand, from the top. The two loosest rungs leave the check of indentation to `is_shifted`.
fn starts_at_rung(document: &Document, search: &[&str], rung: Rung) -> impl Iterator<Item = usize> {
    document.occurrences(search, move |real, quoted| match rung {
        Rung::Exact => real == quoted,
        Rung::TrailingSpace => real.trim_end() == quoted.trim_end(),
        Rung::Indentation => real.trim() == quoted.trim(),
        _ => plain_typography(real).trim() == plain_typography(quoted).trim(),
    })
}

fn is_shifted(document: &Document, start: usize, search: &[&str]) -> bool {
    let in_file: Vec<&str> = (start..start + search.len())
        .map(|at| document.text(at))
        .collect();
    Shift::between(search, &in_file, search).is_some()
}

/// How many places may have their indentation checked. Only places that overlap many times can be more.
fn most_shifts_tried(document: &Document, search: &[&str]) -> usize {
    (8 * document.len()).max(100_000) / search.len().max(1)
}

/// The end of the first match of `through` that reaches at least as far as the start snippet.
fn end_of_range(document: &Document, start: &Range<usize>, through: &[&str]) -> Option<usize> {
    // A stray space must not carry the range on to a later exact match.
    let first = LINE_RUNGS.into_iter().skip(1).find_map(|rung| {
        let later = starts_at_rung(document, through, rung)
            .filter(|&at| at >= start.start && at + through.len() >= start.end);
        later
            .take(most_shifts_tried(document, through))
            .find(|&at| rung < Rung::Indentation || is_shifted(document, at, through))
    });
    Some(first? + through.len())
}

/// What the matched lines become: the file's own bytes where the halves agree, the reply's text elsewhere.
fn replacement(
    search: &[&str],
    in_file: &[&str],
    replace: &[&str],
    rung: Rung,
) -> Option<Vec<String>> {
    let mut new: Vec<String> = match rung {
        Rung::Exact => return Some(replace.iter().map(|&line| line.to_owned()).collect()),
        Rung::TrailingSpace => replace.iter().map(|&line| line.to_owned()).collect(),
        _ => Shift::between(search, in_file, replace)?.apply(search, in_file, replace)?,
    };
    let respelled =
        |(quoted, real): (&&str, &&str)| quoted.trim() != real.trim() && real.is_ascii();
    if search.iter().zip(in_file).any(respelled) {
        new = new
            .iter()
            .map(|line| plain_typography(line).into_owned())
            .collect();
    }
    let (mut old_at, mut new_at) = (0, 0);
    let end = diff::Hunk {
        old: search.len()..search.len(),
        new: replace.len()..replace.len(),
    };
    for hunk in diff::hunks(search, replace).into_iter().chain([end]) {
        for (real, line) in in_file[old_at..hunk.old.start]
            .iter()
            .zip(&mut new[new_at..])
        {
            *line = (*real).to_owned();
        }
        if rung == Rung::Characters && hunk.old.len() == hunk.new.len() {
            for (real, line) in in_file[hunk.old.clone()]
                .iter()
                .zip(&mut new[hunk.new.clone()])
            {
                *line = respell::keep_typography(real, line);
            }
        }
        (old_at, new_at) = (hunk.old.end, hunk.new.end);
    }
    Some(new)
}
