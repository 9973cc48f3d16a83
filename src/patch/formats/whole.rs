//! Whole files: a path line, then the file in a fence.

use super::path_line::{path_after_verb, path_in, path_on_fence};
use super::{cut_off, fence_for, is_fence};
use crate::patch::render::FileChange;
use crate::patch::{Action, Edit, Reason, Refusal, diff, is_blank, join_lines};

pub const RULES: &str = "\
For each file that you change, write its path on a line of its own and then its entire new text inside a code fence. \
Leave nothing out.";

pub fn parse(reply: &str) -> Result<Vec<Edit>, Refusal> {
    let lines = diff::lines(reply);
    let mut edits = Vec::new();
    let (mut prose_start, mut at, mut after_file) = (0, 0, false);
    while at < lines.len() {
        if is_fence(lines[at]) {
            let above = lines[prose_start..at].iter().rev().find(|line| !is_blank(line));
            let path = path_on_fence(lines[at]).or_else(|| path_in(above?)).or_else(|| path_after_verb(above?));
            let continues_a_file =
                after_file && !is_blank(lines[prose_start]) && lines[at].trim().trim_matches(['`', '~']).is_empty();
            if path.is_none() && continues_a_file {
                return Err(inner_fence());
            }
            after_file = path.is_some();
            let end = match (closing_fence(&lines, at, path), path) {
                (Some(end), _) => end,
                (None, Some(path)) => return Err(cut_off(path)),
                (None, None) if edits.is_empty() => break,
                (None, None) => return Err(inner_fence()),
            };
            edits.extend(path.map(|path| Edit::new(path, Action::Rewrite(join_lines(&lines[at + 1..end])))));
            (prose_start, at) = (end + 1, end);
        }
        at += 1;
    }
    Ok(edits)
}

fn inner_fence() -> Refusal {
    Reason::Malformed.because("It is unclear where a file ends. Fence a file that holds fences with more backticks.")
}

/// A snippet under a file's name looks just like a whole file, so a guess at this format is checked against the file.
pub fn parse_if_sure(reply: &str) -> Result<Vec<Edit>, Refusal> {
    let edits = parse(reply)?;
    let guarded = |edit: Edit| match edit.action {
        Action::Rewrite(text) => Edit { action: Action::RewriteIfWhole(text), ..edit },
        _ => edit,
    };
    Ok(edits.into_iter().map(guarded).collect())
}

fn closing_fence(lines: &[&str], opener: usize, path: Option<&str>) -> Option<usize> {
    let sign = lines[opener].trim_start().chars().next()?;
    let length = |line: &str| line.trim_start().chars().take_while(|&c| c == sign).count();
    let margin = crate::patch::indent_of(lines[opener]).len();
    let is_rival =
        |at: &usize| length(lines[*at]) >= length(lines[opener]) && crate::patch::indent_of(lines[*at]).len() <= margin;
    let is_bare = |at: usize| lines[at].trim().chars().all(|c| c == sign);
    let is_markdown = path.is_some_and(|path| path.ends_with(".md"));
    let mut rivals = (opener + 1..lines.len()).filter(is_rival).peekable();
    let mut inside = false;
    while let Some(at) = rivals.next() {
        // In Markdown, a bare fence opens an inner block if another follows before the next file's path.
        let opens_inner = |next: &usize| is_markdown && is_bare(*next) && path_in(lines[next - 1]).is_none();
        if !inside && is_bare(at) && !rivals.peek().is_some_and(opens_inner) {
            return Some(at);
        }
        inside = !is_bare(at) || !inside;
    }
    None
}

pub fn render(changes: &[&FileChange]) -> String {
    let file = |change: &&FileChange| {
        let text = join_lines(&change.new);
        let fence = fence_for(&text);
        format!("{}\n{fence}\n{text}{fence}\n", change.path)
    };
    changes.iter().map(file).collect::<Vec<_>>().join("\n")
}
