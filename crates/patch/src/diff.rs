//! Line differences, and their printing as a unified diff.

use std::fmt::Write;
use std::hash::Hash;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

/// Lines `old` of one text stand where the other has lines `new`.
#[derive(Debug, Clone, PartialEq)]
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// Where the average line recurs more often than this, the search for the shortest diff grows faster than the text.
const REPETITIVE: usize = 128;
const WINDOW: usize = 1_000;

pub fn hunks<T: Hash + Eq + Copy + Default>(old: &[T], new: &[T]) -> Vec<Hunk> {
    let mut input = InternedInput::default();
    input.update_before(old.iter().copied());
    input.update_after(new.iter().copied());
    if old.len().min(new.len()) > WINDOW
        && input.interner.num_tokens() as usize * REPETITIVE < old.len() + new.len()
    {
        return hunks_by_window(old, new);
    }
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_no_heuristic(&input);
    let widen = |range: Range<u32>| range.start as usize..range.end as usize;
    diff.hunks()
        .map(|hunk| Hunk {
            old: widen(hunk.before),
            new: widen(hunk.after),
        })
        .collect()
}

/// A right diff, though perhaps not the shortest, in linear time.
fn hunks_by_window<T: Hash + Eq + Copy + Default>(old: &[T], new: &[T]) -> Vec<Hunk> {
    let (mut all, mut old_at, mut new_at) = (Vec::<Hunk>::new(), 0, 0);
    while old_at < old.len() || new_at < new.len() {
        let same = old[old_at..]
            .iter()
            .zip(&new[new_at..])
            .take_while(|(a, b)| a == b)
            .count();
        (old_at, new_at) = (old_at + same, new_at + same);
        let (old_end, new_end) = (
            old.len().min(old_at + WINDOW),
            new.len().min(new_at + WINDOW),
        );
        for hunk in hunks(&old[old_at..old_end], &new[new_at..new_end]) {
            let old = old_at + hunk.old.start..old_at + hunk.old.end;
            let new = new_at + hunk.new.start..new_at + hunk.new.end;
            match all.last_mut() {
                Some(last) if last.old.end == old.start => {
                    (last.old.end, last.new.end) = (old.end, new.end)
                }
                _ => all.push(Hunk { old, new }),
            }
        }
        (old_at, new_at) = (old_end, new_end);
    }
    all
}

/// Lets a list of lines be allocated once.
pub fn most_lines(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() + 1
}

/// As `str::lines`, which is several times slower on short lines.
pub fn lines(text: &str) -> Vec<&str> {
    let mut lines = Vec::with_capacity(most_lines(text));
    lines.extend(lines_with_ends(text).map(|line| {
        line.strip_suffix('\n')
            .map_or(line, |line| line.strip_suffix('\r').unwrap_or(line))
    }));
    lines
}

pub fn lines_with_ends(text: &str) -> impl Iterator<Item = &str> {
    let ends = memchr::memchr_iter(b'\n', text.as_bytes())
        .map(|at| at + 1)
        .chain([text.len()]);
    ends.scan(0, |start, end| {
        Some(&text[std::mem::replace(start, end)..end])
    })
    .filter(|line| !line.is_empty())
}

/// The hunks of a unified diff. `heading` names the declaration that holds a line of the old text.
pub fn unified(
    old: &[&str],
    new: &[&str],
    hunks: &[Hunk],
    context: usize,
    heading: impl Fn(usize) -> String,
) -> String {
    let mut text = String::new();
    for group in hunks.chunk_by(|a, b| b.old.start - a.old.end <= 2 * context) {
        let (first, last) = (&group[0], &group[group.len() - 1]);
        let above = context.min(first.old.start).min(first.new.start);
        let below = context.min(old.len() - last.old.end);
        let old_range = header_range(first.old.start - above..last.old.end + below);
        let new_range = header_range(first.new.start - above..last.new.end + below);
        let header = format!(
            "@@ -{old_range} +{new_range} @@ {}",
            heading(first.old.start)
        );
        let _ = writeln!(text, "{}", header.trim_end());
        let mut at = first.old.start - above;
        for hunk in group {
            push_marked(&mut text, ' ', &old[at..hunk.old.start]);
            push_marked(&mut text, '-', &old[hunk.old.clone()]);
            push_marked(&mut text, '+', &new[hunk.new.clone()]);
            at = hunk.old.end;
        }
        push_marked(&mut text, ' ', &old[at..at + below]);
    }
    text
}

/// The hunks of a unified diff between two texts.
pub fn between(old: &str, new: &str, context: usize) -> String {
    let (old, new) = (lines(old), lines(new));
    unified(&old, &new, &hunks(&old, &new), context, |_| String::new())
}

pub fn header_range(lines: Range<usize>) -> String {
    format!(
        "{},{}",
        lines.start + usize::from(!lines.is_empty()),
        lines.len()
    )
}

pub fn push_marked(text: &mut String, mark: char, lines: &[&str]) {
    for line in lines {
        text.push(mark);
        text.push_str(line);
        text.push('\n');
    }
}
