//! Works out how far a fence reaches, although models nest fences of one length.

use super::names::path_line;
use super::project::Project;
use crate::fence::{self, Opening, is_fence};
use crate::file_types::is_markdown_label;
use crate::text::{indent_of, is_blank, join_lines, non_blank};

/// The line that closes the fence at `open`, past any fenced blocks that it holds.
pub fn closing_fence(
    lines: &[&str],
    open: usize,
    holds_markdown: bool,
    project: &Project,
) -> Option<usize> {
    let opening = Opening::of(lines[open]);
    let mut fences = (open + 1..lines.len())
        .filter(|&at| opening.is_matched_by(lines[at]))
        .peekable();
    let mut in_inner_block = false;
    while let Some(at) = fences.next() {
        if !opening.is_bare(lines[at]) {
            in_inner_block = true;
        } else if in_inner_block {
            in_inner_block = false;
        } else if holds_markdown
            && let Some(&next) = fences.peek()
            && opening.is_bare(lines[next])
            && !leads_into_listing(&lines[at + 1..next], project)
        {
            // A bare fence opens an inner block if another follows, with code between them.
            in_inner_block = true;
        } else {
            return Some(at);
        }
    }
    None
}

/// Whether the lines between two fences are prose that introduces the second.
fn leads_into_listing(between: &[&str], project: &Project) -> bool {
    let Some(last) = non_blank(between).next_back() else {
        return false;
    };
    path_line(last, project).is_some() || (is_blank(between[0]) && last.ends_with(':'))
}

/// Whether the fence at `open` wraps a reply: it holds another fence. One that could close it
/// counts only under a path.
pub fn is_outer_fence(lines: &[&str], open: usize, project: &Project) -> bool {
    let Some(inner) = (open + 1..lines.len()).find(|&at| is_fence(lines[at])) else {
        return false;
    };
    let opening = Opening::of(lines[open]);
    let may_close = opening.is_matched_by(lines[inner]) && opening.is_bare(lines[inner]);
    let above = non_blank(&lines[open + 1..inner]).next_back();
    let has_path = above.is_some_and(|line| path_line(line, project).is_some());
    let label = fence::language(lines[open]);
    let is_markdown = is_markdown_label(label);
    let is_shorter = !opening.is_matched_by(lines[inner]);
    (is_shorter && (is_markdown || label.is_empty())) || (has_path && (!may_close || is_markdown))
}

/// A fence in a list item is indented with all that it holds.
pub fn fenced_text(fence: &str, lines: &[&str]) -> String {
    let margin = indent_of(fence);
    join_lines(
        lines
            .iter()
            .map(|line| line.strip_prefix(margin).unwrap_or(line)),
    )
}
