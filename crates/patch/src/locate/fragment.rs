//! The last rung: a search text that is part of a line, or starts and ends inside lines.

use std::ops::Range;

use memchr::memmem::Finder;

use super::indent::continues_at_margin;
use super::outcome::{Match, RIVALS_SHOWN};
use crate::document::{Document, Joined};
use crate::rung::Rung;
use crate::text::{self, indent_of, is_blank, is_word_char};

/// Stepping on by a share of the search text keeps a long repetitive search linear.
const STEPS_PER_SEARCH_LENGTH: usize = 16;

/// A match for each run of lines that holds the search text, for a block that replaces all.
pub fn every_match(document: &Document, search: &str, replace: &str) -> Vec<Match> {
    let Some(fragment) = Fragment::new(document, search, replace) else {
        return Vec::new();
    };
    let file = fragment.file;
    let hits: Vec<Range<usize>> = fragment.hits(Overlaps::Skipped).collect();
    // Hits on one line become one change.
    hits.chunk_by(|a, b| file.line_of(a.end) == file.line_of(b.start))
        .map(|group| fragment.replacing(group))
        .collect()
}

/// The one match of the search text, or enough to show that there are several.
pub fn rival_matches(document: &Document, search: &str, replace: &str) -> Vec<Match> {
    let Some(fragment) = Fragment::new(document, search, replace) else {
        return Vec::new();
    };
    let hits: Vec<Range<usize>> = fragment
        .hits(Overlaps::Counted)
        .take(RIVALS_SHOWN)
        .collect();
    if let [only] = &hits[..]
        && fragment.misquotes_line(only)
    {
        return Vec::new();
    }
    hits.into_iter()
        .map(|hit| fragment.replacing(&[hit]))
        .collect()
}

/// Overlapping hits are rivals too, unless all are to be replaced.
#[derive(Clone, Copy, PartialEq)]
enum Overlaps {
    Counted,
    Skipped,
}

/// A block's halves without their last line ends, and the file to look in.
struct Fragment<'a> {
    file: &'a Joined,
    search: &'a str,
    replace: &'a str,
}

impl<'a> Fragment<'a> {
    fn new(document: &'a Document, search: &'a str, replace: &'a str) -> Option<Self> {
        if is_blank(search) {
            return None;
        }
        Some(Self {
            file: document.joined(),
            search: search.strip_suffix('\n').unwrap_or(search),
            replace: replace.strip_suffix('\n').unwrap_or(replace),
        })
    }

    /// The bytes where the search text stands between token boundaries, from the top.
    fn hits(&self, overlaps: Overlaps) -> impl Iterator<Item = Range<usize>> {
        let text = self.file.text.as_str();
        let length = self.search.len();
        let finder = Finder::new(self.search);
        let mut from = 0;
        std::iter::from_fn(move || {
            loop {
                let start = from + finder.find(text.as_bytes().get(from..)?)?;
                let hit = start..start + length;
                from = start + 1 + length / STEPS_PER_SEARCH_LENGTH;
                if hit.end < text.len() && is_whole_tokens(text, &hit) {
                    if overlaps == Overlaps::Skipped {
                        from = hit.end;
                    }
                    return Some(hit);
                }
            }
        })
    }

    /// Whether the search is meant as a whole line, though the file has more on it: lines are added
    /// below it, and the line's tail would move to them; or it is code, and the file has it only as
    /// a comment.
    fn misquotes_line(&self, hit: &Range<usize>) -> bool {
        let Self {
            file,
            search,
            replace,
        } = *self;
        let line = file.line_of(hit.start);
        let head = &file.text[file.bytes_of(line..line + 1).start..hit.start];
        let tail = file.text[hit.end..].lines().next().unwrap_or_default();

        let added = replace.strip_prefix(search).unwrap_or_default();
        let is_cut_short = is_blank(head)
            && !is_blank(tail)
            && added.starts_with('\n')
            && !search.ends_with([',', '(', '[', '{', ':', ';']);
        let is_commented_out =
            matches!(head.trim(), "#" | "//") && is_blank(tail) && search.contains(['=', ';']);
        is_cut_short || is_commented_out
    }

    /// The lines that hold these hits, with each hit replaced.
    fn replacing(&self, hits: &[Range<usize>]) -> Match {
        let text = self.file.text.as_str();
        let first = &hits[0];
        let last = &hits[hits.len() - 1];
        let lines = self.file.line_of(first.start)..self.file.line_of(last.end) + 1;
        let bytes = self.file.bytes_of(lines.clone());
        let replace = self.replacement_at(indent_of(&text[bytes.start..first.start]));

        let mut new = String::new();
        let mut at = bytes.start;
        for hit in hits {
            if !already_stands(text, hit, &replace) {
                new.push_str(&text[at..hit.start]);
                new.push_str(&replace);
                at = hit.end;
            }
        }
        new.push_str(&text[at..bytes.end]);

        let is_whole_lines = *first == bytes;
        let rung = if is_whole_lines {
            Rung::Exact
        } else {
            Rung::Fragment
        };
        let new = if is_whole_lines && new.is_empty() {
            Vec::new()
        } else {
            new.split('\n').map(str::to_owned).collect()
        };
        Match { lines, new, rung }
    }

    /// A replacement's further lines follow the line that it starts in, unless they already do.
    fn replacement_at(&self, margin: &str) -> String {
        let Self {
            search, replace, ..
        } = *self;
        let is_relative = !search.contains('\n')
            && (!indent_of(search).is_empty() || lacks_margin(replace, margin));
        if !is_relative {
            return replace.to_owned();
        }
        let mut lines = replace.split('\n');
        let mut indented = lines.next().unwrap_or_default().to_owned();
        for line in lines {
            indented.push('\n');
            if !line.is_empty() {
                indented.push_str(margin);
                indented.push_str(line);
            }
        }
        indented
    }
}

fn lacks_margin(replace: &str, margin: &str) -> bool {
    let mut further = replace.lines().skip(1).filter(|line| !is_blank(line));
    further.any(|line| !line.starts_with(margin))
        && !continues_at_margin(margin, &text::lines(replace))
}

/// Whether the hit is part of a copy of the whole replacement, as it is when the edit was made
/// before.
fn already_stands(text: &str, hit: &Range<usize>, replace: &str) -> bool {
    replace
        .match_indices(&text[hit.clone()])
        .take(RIVALS_SHOWN)
        .filter_map(|(offset, _)| hit.start.checked_sub(offset))
        .map(|start| start..start + replace.len())
        .any(|copy| text.get(copy.clone()) == Some(replace) && is_whole_tokens(text, &copy))
}

fn is_whole_tokens(text: &str, bytes: &Range<usize>) -> bool {
    is_token_boundary(text, bytes.start) && is_token_boundary(text, bytes.end)
}

fn is_token_boundary(text: &str, at: usize) -> bool {
    let (before, after) = text.split_at(at);
    let (Some(left), Some(right)) = (before.chars().next_back(), after.chars().next()) else {
        return true;
    };
    let splits_word = is_word_char(left) && is_word_char(right);
    !(splits_word || splits_decimal(before, after) || is_operator(left, right))
}

/// Whether the two meet on either side of the point in a number such as `1.5`.
fn splits_decimal(before: &str, after: &str) -> bool {
    match (before.as_bytes(), after.as_bytes()) {
        ([.., whole], [b'.', fraction, ..]) | ([.., whole, b'.'], [fraction, ..]) => {
            whole.is_ascii_digit() && fraction.is_ascii_digit()
        }
        _ => false,
    }
}

fn is_operator(left: char, right: char) -> bool {
    (right == '=' && "=!<>+-*/%&|^:".contains(left))
        || (left == right && "&|+-*/<>:".contains(left))
        || (right == '>' && "-=".contains(left))
}
