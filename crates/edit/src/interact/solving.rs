//! Turns a reply into tool calls that do the same, for the controls and for estimates.

use repobench_common::tools::{APPLY_PATCH, ToolCall, Toolset};
use repobench_patch::Format;
use repobench_patch::internal::diff::{self, Hunk};
use serde_json::json;

use super::assignment::Assignment;
use super::desk::places;
use super::toolbox::{STR_REPLACE, VIEW};
use crate::grade::files_after;
use crate::task::changes_between;

/// The calls of two turns: one views the files that the reply changes, and one edits them.
pub fn calls_for(assignment: Assignment, toolset: Toolset, reply: &str) -> [Vec<ToolCall>; 2] {
    let before = assignment.files();
    let after = files_after(&assignment.goal(), reply).unwrap_or_default();
    let changes = changes_between(before, &after);
    if changes.is_empty() {
        return Default::default();
    }
    let paths = changes.iter().map(|change| change.path);
    let views = paths
        .clone()
        .map(|path| ToolCall::of(VIEW, &json!({ "path": path })));
    let edits = match toolset {
        Toolset::StrReplace => paths
            .flat_map(|path| replacements(path, &before[path], &after[path]))
            .collect(),
        Toolset::ApplyPatch => {
            let patch = Format::Patch.render(&changes);
            vec![ToolCall::of(APPLY_PATCH, &json!({ "input": patch }))]
        }
    };
    [views.collect(), edits]
}

/// From the bottom up, so that the lines above a hunk keep their numbers.
fn replacements(path: &str, before: &str, after: &str) -> Vec<ToolCall> {
    let mut lines: Vec<&str> = diff::lines_with_ends(before).collect();
    let wanted: Vec<&str> = diff::lines_with_ends(after).collect();
    let mut calls = Vec::new();
    for Hunk { old, new } in diff::hunks(&lines, &wanted).into_iter().rev() {
        let (above, below) = context_of(&lines, old.start, old.end);
        let old_str = [above, &lines[old.clone()], below].concat().concat();
        let new_str = [above, &wanted[new.clone()], below].concat().concat();
        let arguments = json!({ "path": path, "old_str": old_str, "new_str": new_str });
        calls.push(ToolCall::of(STR_REPLACE, &arguments));
        lines.splice(old, wanted[new].iter().copied());
    }
    calls
}

/// The lines round a range that make its text occur once.
fn context_of<'a>(
    lines: &'a [&'a str],
    start: usize,
    end: usize,
) -> (&'a [&'a str], &'a [&'a str]) {
    let text = lines.concat();
    let mut width = 0;
    loop {
        let quoted = start.saturating_sub(width)..lines.len().min(end + width);
        let quote = lines[quoted.clone()].concat();
        if quoted.len() == lines.len() || places(&text, &quote).nth(1).is_none() {
            return (&lines[quoted.start..start], &lines[end..quoted.end]);
        }
        width += 1 + width / 2;
    }
}
