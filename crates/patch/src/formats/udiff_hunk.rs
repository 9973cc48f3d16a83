//! One hunk of a unified diff: where it ends, and the edit that it asks for.

use super::faults::cut_off;
use super::hunk_body::{block_of, is_body_line, unmarked_line};
use super::udiff_header::{Header, is_header};
use crate::edit::{Action, Block, Edit};
use crate::fence::is_unindented_fence;
use crate::refusal::Refusal;
use crate::text::starts_with_any;

/// How the parts of a diff start that may follow a hunk.
const NEXT_PARTS: [&str; 6] = ["@@", "--- ", "-- ", "diff ", "index ", "Index: "];
/// `git format-patch` writes this line above its version.
const SIGNATURE: &str = "-- ";

/// What the `@@` line says. The default is for a hunk that lacks one.
#[derive(Default)]
pub struct HunkHeader<'a> {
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
    pub fn parse(line: &'a str) -> Self {
        let text = line.trim_start_matches('@');
        let heading = text.split_once("@@").map(|(_, heading)| heading.trim());
        Self {
            numbers: Numbers::parse(text),
            heading: heading.filter(|heading| !heading.is_empty()),
        }
    }

    /// The end of the hunk whose lines begin at `start`. The counts may be wrong, so they only
    /// settle lines that could be read either way.
    pub fn end_of_body(
        &self,
        lines: &[&str],
        start: usize,
        in_fence: bool,
    ) -> Result<usize, Refusal> {
        let stated = self.numbers.map(|numbers| numbers.counts);
        let mut seen = LineCounts::default();
        for (at, &line) in lines.iter().enumerate().skip(start) {
            let is_complete = stated == Some(seen);
            // Outside a fence, a list in the prose below would read as removed lines.
            let ends_in_prose = is_complete && !in_fence && line.is_empty();
            let is_signature = is_complete && line == SIGNATURE;
            let may_end = is_complete || stated.is_none();
            if ends_in_prose || is_signature || opens_file(&lines[at..], may_end) {
                return Ok(at);
            }
            if !is_body_line(line) {
                check_line_after_body(lines, at, in_fence)?;
                return Ok(at);
            }
            seen.old += usize::from(!line.starts_with(['+', '\\']));
            seen.new += usize::from(!line.starts_with(['-', '\\']));
        }
        // Unfenced, only a hunk that stops on a changed line can be told from a miscounted one.
        let is_short = stated.is_some_and(|stated| seen.old < stated.old || seen.new < stated.new);
        let stops_on_context = lines.last().is_some_and(|line| line.starts_with(' '));
        if in_fence || (is_short && !stops_on_context) {
            return Err(cut_off("a hunk"));
        }
        Ok(lines.len())
    }

    pub fn edit(&self, file: Header, body: &[&str]) -> Edit {
        let mut block = block_of(body);
        if file.creates() {
            return Edit::new(file.new, Action::Create(text_of_new_file(block)));
        }
        if file.deletes() {
            let quoted = Some(block.search).filter(|text| !text.is_empty());
            return Edit::new(file.old, Action::Delete(quoted));
        }
        block.hint.line = self.line_hint(&block);
        block.hint.heading = self.heading.map(str::to_owned);
        Edit::new(file.edited_path(), Action::Replace(block))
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

fn text_of_new_file(block: Block) -> String {
    if block.final_newline == Some(false) {
        block.replace.trim_end_matches('\n').to_owned()
    } else {
        block.replace
    }
}
