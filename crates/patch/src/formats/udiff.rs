//! Unified diffs, as git and as models write them.
//!
//! ```text
//! diff  = [ a commit's message ] { file } | { hunk }
//! file  = [ git's lines ] [ "--- " old path, "+++ " new path ] { hunk }
//! hunk  = "@@" [ "-7,3 +7,4" ] [ "@@" heading ], { (" " | "-" | "+" | "\") line }
//! ```
//!
//! The numbers may be right, wrong or missing, and so may a file's first `@@` line.

use std::fmt::Write;

use super::faults::{cut_off, malformed_at};
use super::git_header::{GIT_HEADER, impossible_change, opens_commit, start_of_diff};
use super::source::{Content, Parsed, Source};
use super::udiff_header::is_header;
use super::udiff_hunk::{Surroundings, read_hunks};
use super::udiff_section::{Section, edits_of_commit};
use crate::fence;
use crate::file_change::FileChange;
use crate::refusal::Refusal;
use crate::text::starts_with_any;
use crate::unified;

pub const RULES: &str = "\
Write a unified diff inside a code fence. Each file opens with a `--- a/path` and a `+++ b/path` \
line, and each hunk with a line that starts with `@@`; line numbers are optional. Lead each line \
of a hunk with a space (context), `-` (removed) or `+` (added). A hunk's context and removed lines \
together are its search text.";

pub const FILE_RULES: &str =
    "To create a file, give /dev/null as the old path; to delete one, as the new path.";

/// What other programs write between two files.
const FILLERS: [&str; 4] = ["diff -", "index ", "Index: ", "====="];

pub fn opens_at(source: &Source, at: usize) -> bool {
    let line = source.lines[at];
    opens_file(source, at)
        || opens_hunk(line)
        || impossible_change(line).is_some()
        || (opens_commit(line) && start_of_diff(&source.lines, at).is_some())
}

fn opens_file(source: &Source, at: usize) -> bool {
    let line = source.line(at);
    line.starts_with(GIT_HEADER) || is_header(line, source.line(at + 1))
}

/// In Ruby, `@@` may lead a name.
fn opens_hunk(line: &str) -> bool {
    let rest = line.strip_prefix("@@");
    rest.is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
}

pub fn parse(source: &Source, mut at: usize, in_fence: bool) -> Result<Parsed, Refusal> {
    if opens_hunk(source.lines[at]) {
        let surroundings = Surroundings {
            in_fence,
            is_gits: false,
        };
        let hunks = read_hunks(source, &mut at, surroundings, false)?;
        let content = Content::Blocks(hunks.into_iter().map(|hunk| hunk.block).collect());
        return Ok(Parsed { content, end: at });
    }
    if opens_commit(source.lines[at]) {
        at = start_of_diff(&source.lines, at).unwrap_or(at);
    }
    let mut sections = Vec::new();
    while let Some(start) = next_file(source, at)? {
        at = start;
        sections.push(Section::read(source, &mut at, in_fence)?);
    }
    let is_last = at + 1 == source.lines.len();
    if in_fence && is_last && source.lines[at].starts_with(['-', 'd']) {
        return Err(cut_off("a file's header"));
    }
    let content = Content::Edits(edits_of_commit(sections));
    Ok(Parsed { content, end: at })
}

/// Where the next file opens, if the diff goes on.
fn next_file(source: &Source, start: usize) -> Result<Option<usize>, Refusal> {
    for (at, line) in source.lines.iter().enumerate().skip(start) {
        if let Some(fault) = impossible_change(line) {
            return Err(malformed_at(at, fault));
        }
        if opens_file(source, at) {
            return Ok(Some(at));
        }
        if !line.is_empty() && !starts_with_any(line, &FILLERS) {
            break;
        }
    }
    Ok(None)
}

pub fn render(changes: &[&FileChange]) -> String {
    let mut diff = String::new();
    for change in changes {
        let _ = writeln!(diff, "--- a/{0}\n+++ b/{0}", change.path);
        for span in &change.spans {
            let _ = writeln!(diff, "{}", unified::header(span));
            diff += &change.marked_lines(span);
        }
    }
    fence::enclose("diff", &diff)
}
