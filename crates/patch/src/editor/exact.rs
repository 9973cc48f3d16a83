//! Applies a program's diff as git does: byte for byte, at the lines that it states.

use super::file_editor::Edited;
use super::placement::Placement;
use crate::blob;
use crate::diff::{self, Hunk};
use crate::edit::{ExactHunk, FileDiff};
use crate::refusal::{Reason, Refusal};
use crate::rung::Rung;
use crate::text::{self, lines_with_ends, without_spacing};

/// `None` if the diff does not fit exactly, or a model may have written it. Its blocks are then
/// located like any others.
pub fn apply_exactly(
    text: &str,
    diff: &FileDiff,
) -> Result<Option<(Edited, Vec<Placement>)>, Refusal> {
    let Some(new_text) = spliced(text, &diff.exact) else {
        return check_line_ends_stay(diff).map(|()| None);
    };
    let has_id = |id: &String| blob::has_id(&new_text, id);
    if !diff.has_invisible_bytes() && !diff.new_id.as_ref().is_some_and(has_id) {
        return Ok(None);
    }
    let edited = Edited {
        text: new_text,
        hunks: changed_lines(&diff.exact),
    };
    Ok(Some((edited, diff.exact.iter().map(placement).collect())))
}

fn spliced(text: &str, hunks: &[ExactHunk]) -> Option<String> {
    let mut result = String::with_capacity(text.len());
    let mut rest = text;
    let mut line = 0;
    for hunk in hunks {
        let mut lines = lines_with_ends(rest);
        let mut length = 0;
        for _ in 0..hunk.start.checked_sub(line)? {
            length += lines.next()?.len();
        }
        result.push_str(&rest[..length]);
        let starts_a_line = result.is_empty() || result.ends_with('\n');
        rest = rest[length..].strip_prefix(&hunk.old)?;
        let ends_file = lacks_newline(&hunk.old) || lacks_newline(&hunk.new);
        if !starts_a_line || (ends_file && !rest.is_empty()) {
            return None;
        }
        result.push_str(&hunk.new);
        line = hunk.start + lines_with_ends(&hunk.old).count();
    }
    Some(result + rest)
}

fn lacks_newline(side: &str) -> bool {
    !side.is_empty() && !side.ends_with('\n')
}

/// Blocks keep the file's line ends, and so would drop such a change.
fn check_line_ends_stay(diff: &FileDiff) -> Result<(), Refusal> {
    let has_crlf = |side: &str| side.contains("\r\n");
    let has_lf = |side: &str| side.matches('\n').count() > side.matches("\r\n").count();
    let converts = |ExactHunk { old, new, .. }: &ExactHunk| {
        (has_crlf(old) && !has_lf(old) && has_lf(new))
            || (has_lf(old) && !has_crlf(old) && has_crlf(new))
    };
    if diff.exact.iter().any(converts) {
        let message = "the diff changes line ends, and does not fit the file byte for byte.";
        return Err(Reason::NotFound.because(message));
    }
    Ok(())
}

fn changed_lines(hunks: &[ExactHunk]) -> Vec<Hunk> {
    let mut changes = Vec::new();
    let mut gained = 0;
    for hunk in hunks {
        let old: Vec<&str> = lines_with_ends(&hunk.old).collect();
        let new: Vec<&str> = lines_with_ends(&hunk.new).collect();
        let new_start = hunk.start.saturating_add_signed(gained);
        changes.extend(diff::hunks(&old, &new).into_iter().map(|change| Hunk {
            old: hunk.start + change.old.start..hunk.start + change.old.end,
            new: new_start + change.new.start..new_start + change.new.end,
        }));
        gained += new.len() as isize - old.len() as isize;
    }
    changes
}

fn placement(hunk: &ExactHunk) -> Placement {
    let quoted = text::lines(&hunk.old);
    let old = without_spacing(quoted.iter().copied());
    let new = without_spacing(hunk.new.lines());
    let removed: usize = diff::hunks(&old, &new)
        .iter()
        .map(|hunk| hunk.old.len())
        .sum();
    Placement {
        lines: hunk.start..hunk.start + quoted.len(),
        rung: Rung::Exact,
        echoed: old.len() - removed,
        already_applied: false,
    }
}
