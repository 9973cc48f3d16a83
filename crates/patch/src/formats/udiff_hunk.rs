//! The hunks of a unified diff: where each ends, and what it asks for.

use std::ops::Range;

use super::faults::{cut_off, malformed_at};
use super::hunk_body::{block_of, is_body_line, unmarked_line};
use super::source::Source;
use super::udiff_header::is_header;
use crate::edit::{Block, ExactHunk};
use crate::fence::is_unindented_fence;
use crate::refusal::Refusal;
use crate::text::starts_with_any;

/// How the parts of a diff start that may follow a hunk.
const NEXT_PARTS: [&str; 6] = ["@@", "--- ", "-- ", "diff ", "index ", "Index: "];
/// `git format-patch` writes this line above its version.
const SIGNATURE: &str = "-- ";

pub struct Hunk {
    pub block: Block,
    /// `None` unless its counts are right.
    pub exact: Option<ExactHunk>,
}

impl Hunk {
    pub fn has_new_lines(&self) -> bool {
        !self.block.replace.is_empty()
    }

    pub fn into_new_text(self) -> String {
        if let Some(exact) = self.exact {
            return exact.new;
        }
        let mut text = self.block.replace;
        if self.block.final_newline == Some(false) {
            text.pop();
        }
        text
    }
}

#[derive(Clone, Copy)]
pub struct Surroundings {
    pub in_fence: bool,
    /// A `diff --git` line opens this file, and so would open the next.
    pub is_gits: bool,
}

/// Reads the hunks that start `at` a line, and moves past them. `follows_paths`: the `---` and
/// `+++` lines are just above, so the first `@@` line may be left out.
pub fn read_hunks(
    source: &Source,
    at: &mut usize,
    surroundings: Surroundings,
    follows_paths: bool,
) -> Result<Vec<Hunk>, Refusal> {
    let mut hunks = Vec::new();
    let first = source.line(*at);
    let opens_file = is_header(first, source.line(*at + 1)) || first == SIGNATURE;
    if follows_paths && first.starts_with([' ', '+', '-']) && !opens_file {
        hunks.push(HunkHeader::default().read_body(source, at, surroundings)?);
    }
    while let Some(start) = next_hunk(&source.lines, *at) {
        *at = start + 1;
        let header = HunkHeader::parse(source.lines[start]);
        let hunk = header.read_body(source, at, surroundings)?;
        if header.has_lost_its_marks(&hunk) {
            return Err(malformed_at(
                start,
                "no line of this hunk starts with `-` or `+`.",
            ));
        }
        hunks.push(hunk);
    }
    Ok(hunks)
}

fn is_half_a_header(line: &str) -> bool {
    let path = line.strip_prefix("+++ ").or(line.strip_prefix("--- "));
    path.is_some_and(|path| !path.contains(' ') && path.contains(['.', '/']))
}

fn next_hunk(lines: &[&str], start: usize) -> Option<usize> {
    let first = (start..lines.len()).find(|&at| !lines[at].is_empty())?;
    lines[first].starts_with("@@").then_some(first)
}

/// What the `@@` line says. The default is for a hunk that lacks one.
#[derive(Default)]
struct HunkHeader<'a> {
    numbers: Option<Numbers>,
    heading: Option<&'a str>,
}

/// The numbers of `@@ -7,3 +7,4 @@`.
#[derive(Clone, Copy)]
struct Numbers {
    /// From 1.
    old_start: usize,
    counts: LineCounts,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct LineCounts {
    old: usize,
    new: usize,
}

impl LineCounts {
    fn add(&mut self, line: &str) {
        self.old += usize::from(!line.starts_with(['+', '\\']));
        self.new += usize::from(!line.starts_with(['-', '\\']));
    }
}

impl Numbers {
    fn parse(text: &str) -> Option<Self> {
        let mut words = text.split_whitespace();
        let (old_start, old) = start_and_count(words.next()?.strip_prefix('-')?)?;
        let (_, new) = start_and_count(words.next()?.strip_prefix('+')?)?;
        let counts = LineCounts { old, new };
        Some(Self { old_start, counts })
    }
}

fn start_and_count(range: &str) -> Option<(usize, usize)> {
    let (start, count) = range.split_once(',').unwrap_or((range, "1"));
    let start: u32 = start.parse().ok()?;
    let count: u32 = count.parse().ok()?;
    Some((start as usize, count as usize))
}

impl<'a> HunkHeader<'a> {
    fn parse(line: &'a str) -> Self {
        let text = line.trim_start_matches('@');
        let heading = text.split_once("@@").map(|(_, heading)| heading.trim());
        Self {
            numbers: Numbers::parse(text),
            heading: heading.filter(|heading| !heading.is_empty()),
        }
    }

    fn read_body(
        &self,
        source: &Source,
        at: &mut usize,
        surroundings: Surroundings,
    ) -> Result<Hunk, Refusal> {
        let body = *at..self.end_of_body(&source.lines, *at, surroundings)?;
        *at = body.end;
        let mut block = block_of(&source.lines[body.clone()]);
        block.hint.line = self.line_hint(&block);
        block.hint.heading = self.heading.map(str::to_owned);
        let last = source.line(body.end - 1);
        let exact = self
            .numbers
            .and_then(|numbers| exact_hunk(source, body, numbers));
        if exact.is_none() && is_half_a_header(last) && source.line(*at).starts_with("@@") {
            let fault = "a file needs both a `---` and a `+++` line.";
            return Err(malformed_at(*at - 1, fault));
        }
        Ok(Hunk { block, exact })
    }

    /// As `--word-diff` writes it: the counts are wrong, and nothing changes.
    fn has_lost_its_marks(&self, Hunk { block, exact }: &Hunk) -> bool {
        let is_miscounted = self.numbers.is_some() && exact.is_none();
        let shows_words = block.search.contains("{+") || block.search.contains("[-");
        let is_idle = block.search == block.replace && block.final_newline.is_none();
        is_idle && is_miscounted && (block.search.is_empty() || shows_words)
    }

    /// The end of the hunk whose lines begin at `start`. The counts may be wrong, so they only
    /// settle lines that could be read either way.
    fn end_of_body(
        &self,
        lines: &[&str],
        start: usize,
        Surroundings { in_fence, is_gits }: Surroundings,
    ) -> Result<usize, Refusal> {
        let stated = self.numbers.map(|numbers| numbers.counts);
        let mut seen = LineCounts::default();
        for (at, &line) in lines.iter().enumerate().skip(start) {
            let is_complete = stated == Some(seen);
            // Outside a fence, a list in the prose below would read as removed lines.
            let ends_in_prose = is_complete && !in_fence && line.is_empty();
            let is_signature = is_complete && line == SIGNATURE;
            let may_end = is_complete || stated.is_none();
            let meets_file = (may_end || !is_gits) && opens_file(&lines[at..], may_end);
            if ends_in_prose || is_signature || meets_file {
                return Ok(at);
            }
            if !is_body_line(line) {
                check_line_after_body(lines, at, in_fence)?;
                return Ok(at);
            }
            seen.add(line);
        }
        // Unfenced, only a hunk that stops on a changed line can be told from a miscounted one.
        let is_short = stated.is_some_and(|stated| seen.old < stated.old || seen.new < stated.new);
        let stops_on_context = lines.last().is_some_and(|line| line.starts_with(' '));
        if in_fence || (is_short && !stops_on_context) {
            return Err(cut_off("a hunk"));
        }
        Ok(lines.len())
    }

    fn line_hint(&self, block: &Block) -> Option<usize> {
        let Numbers { old_start, counts } = self.numbers?;
        if !block.search.is_empty() {
            return Some(old_start.saturating_sub(1));
        }
        // A header that promises context which the hunk lacks cannot be trusted with the place.
        (counts.old == 0).then_some(old_start)
    }
}

/// A removed `-- ` line above an added `++ ` line looks like a header too. So unless the hunk
/// `may_end` here, a hunk must follow them, or nothing.
fn opens_file(lines: &[&str], may_end: bool) -> bool {
    let [line, next, rest @ ..] = lines else {
        return false;
    };
    is_header(line, next) && (may_end || rest.first().is_none_or(|third| third.starts_with("@@")))
}

/// Refuses a line without a mark that seems to lie inside the hunk.
fn check_line_after_body(lines: &[&str], at: usize, in_fence: bool) -> Result<(), Refusal> {
    if is_unindented_fence(lines[at]) || starts_with_any(lines[at], &NEXT_PARTS) {
        return Ok(());
    }
    let marks_go_on = lines
        .get(at + 1)
        .is_some_and(|next| next.starts_with(['+', '-', ' ']));
    let follows_gap = lines[at - 1].is_empty();
    if in_fence || (marks_go_on && !follows_gap) {
        return Err(unmarked_line(at));
    }
    Ok(())
}

/// The hunk's bytes. A `\r` is content unless the header above the `body` has one too.
fn exact_hunk(source: &Source, body: Range<usize>, numbers: Numbers) -> Option<ExactHunk> {
    let in_transit = source.carriage_returns(body.start - 1);
    let mut hunk = ExactHunk {
        // An empty range is named by the line above it.
        start: numbers
            .old_start
            .checked_sub(usize::from(numbers.counts.old > 0))?,
        old: String::new(),
        new: String::new(),
    };
    let mut seen = LineCounts::default();
    let mut mark = " ";
    for at in body {
        let line = source.lines[at].trim_end_matches('\r');
        if line.is_empty() && seen == numbers.counts {
            continue;
        }
        seen.add(line);
        if line.starts_with('\\') {
            for side in hunk.sides_marked(mark) {
                side.pop();
            }
            continue;
        }
        let text;
        (mark, text) = line.split_at_checked(1).unwrap_or((" ", ""));
        let carriage_returns = source.carriage_returns(at).saturating_sub(in_transit);
        for side in hunk.sides_marked(mark) {
            side.push_str(text);
            side.extend(std::iter::repeat_n('\r', carriage_returns));
            side.push('\n');
        }
    }
    (seen == numbers.counts).then_some(hunk)
}

impl ExactHunk {
    fn sides_marked(&mut self, mark: &str) -> impl Iterator<Item = &mut String> {
        let old = (mark != "+").then_some(&mut self.old);
        let new = (mark != "-").then_some(&mut self.new);
        old.into_iter().chain(new)
    }
}
