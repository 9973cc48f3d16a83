//! The last rung: a search text that is part of a line, or starts and ends inside lines.

use std::ops::Range;

use super::document::Document;
use super::indent::continues_at_margin;
use super::locate::{Match, RIVALS_SHOWN, Rung};
use super::{diff, indent_of, is_blank};
use crate::text::is_word_char;

pub fn matches(document: &Document, search: &str, replace: &str, all: bool) -> Vec<Match> {
    let (search, replace) = (
        search.strip_suffix('\n').unwrap_or(search),
        replace.strip_suffix('\n').unwrap_or(replace),
    );
    if search.trim().is_empty() {
        return Vec::new();
    }
    let (text, offsets) = document.joined();
    let line_of = |offset: usize| offsets.partition_point(|&start| start <= offset) - 1;
    let hits = occurrences(text, search, all).take(if all { usize::MAX } else { RIVALS_SHOWN });
    let hits: Vec<Range<usize>> = hits.collect();
    if let [hit] = &hits[..]
        && !all
    {
        let (head, tail) = (
            &text[offsets[line_of(hit.start)]..hit.start],
            text[hit.end..].lines().next().unwrap_or_default(),
        );
        if misquotes_line(head, search, tail, replace) {
            return Vec::new();
        }
    }
    // Hits on one line become one change.
    let groups = hits.chunk_by(|a, b| all && line_of(a.end) == line_of(b.start));
    let to_match = |group: &[Range<usize>]| {
        let lines = line_of(group[0].start)..line_of(group[group.len() - 1].end) + 1;
        let mut at = offsets[lines.start];
        let end = offsets.get(lines.end).map_or(text.len(), |&next| next) - 1;
        let is_whole_lines = group[0] == (at..end);
        let margin = indent_of(&text[at..group[0].start]);
        let replace = indented(replace, search, margin);
        let mut new = String::new();
        for hit in group {
            new.push_str(&text[at..hit.start]);
            new.push_str(if already_stands(text, hit, &replace) {
                search
            } else {
                &replace
            });
            at = hit.end;
        }
        new.push_str(&text[at..end]);
        let new = if is_whole_lines && new.is_empty() {
            Vec::new()
        } else {
            new.split('\n').map(str::to_owned).collect()
        };
        Match {
            lines,
            new,
            rung: if is_whole_lines {
                Rung::Exact
            } else {
                Rung::Fragment
            },
        }
    };
    groups.map(to_match).collect()
}

/// Whether the search is meant as a whole line, though the file has more on it: lines are added below it, and the
/// `tail` would move to them; or it is code, and the file has it only as a comment.
fn misquotes_line(head: &str, search: &str, tail: &str, replace: &str) -> bool {
    let adds_below = replace
        .strip_prefix(search)
        .is_some_and(|added| added.starts_with('\n'));
    let is_cut_short = is_blank(head)
        && !is_blank(tail)
        && adds_below
        && !search.ends_with([',', '(', '[', '{', ':', ';']);
    let is_commented_out =
        ["#", "//"].contains(&head.trim()) && is_blank(tail) && search.contains(['=', ';']);
    is_cut_short || is_commented_out
}

/// Overlapping hits are rivals too, unless all are to be replaced.
fn occurrences<'a>(
    text: &'a str,
    search: &'a str,
    all: bool,
) -> impl Iterator<Item = Range<usize>> + 'a {
    let finder = memchr::memmem::Finder::new(search);
    let mut from = 0;
    std::iter::from_fn(move || {
        loop {
            let start = from + finder.find(text.as_bytes().get(from..)?)?;
            let hit = start..start + search.len();
            let fits =
                hit.end < text.len() && is_boundary(text, hit.start) && is_boundary(text, hit.end);
            // Stepping by a share of the text keeps a long repetitive search linear.
            from = if fits && all {
                hit.end
            } else {
                start + 1 + search.len() / 16
            };
            if fits {
                return Some(hit);
            }
        }
    })
}

fn is_boundary(text: &str, at: usize) -> bool {
    let (mut before, mut after) = (text[..at].chars().rev(), text[at..].chars());
    let (Some(left), Some(right)) = (before.next(), after.next()) else {
        return true;
    };
    let is_digit = |c: Option<char>| c.is_some_and(|c| c.is_ascii_digit());
    let splits_number = (left.is_ascii_digit() && right == '.' && is_digit(after.next()))
        || (left == '.' && right.is_ascii_digit() && is_digit(before.next()));
    let splits_operator = (right == '=' && "=!<>+-*/%&|^:".contains(left))
        || (left == right && "&|+-*/<>:".contains(left))
        || (right == '>' && "-=".contains(left));
    !((is_word_char(left) && is_word_char(right)) || splits_number || splits_operator)
}

/// The further lines of a replacement follow the line that it starts in, unless they already do.
fn indented(replace: &str, search: &str, margin: &str) -> String {
    let mut further = replace
        .lines()
        .skip(1)
        .filter(|line| !line.trim().is_empty());
    let lacks_margin = further.any(|line| !line.starts_with(margin))
        && !continues_at_margin(margin, &diff::lines(replace));
    let is_relative = !search.contains('\n') && (!indent_of(search).is_empty() || lacks_margin);
    if !is_relative {
        return replace.to_owned();
    }
    let shift = |(index, line): (usize, &str)| {
        if index == 0 || line.is_empty() {
            line.to_owned()
        } else {
            format!("{margin}{line}")
        }
    };
    replace
        .split('\n')
        .enumerate()
        .map(shift)
        .collect::<Vec<_>>()
        .join("\n")
}

/// Whether the hit is part of a copy of the whole replacement, as it is when the edit was made before.
fn already_stands(text: &str, hit: &Range<usize>, replace: &str) -> bool {
    replace
        .match_indices(&text[hit.clone()])
        .take(RIVALS_SHOWN)
        .any(|(offset, _)| {
            let start = hit.start.checked_sub(offset);
            start.is_some_and(|start| {
                text.get(start..start + replace.len()) == Some(replace)
                    && is_boundary(text, start)
                    && is_boundary(text, start + replace.len())
            })
        })
}
