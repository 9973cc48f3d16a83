//! The first step of grading: from a reply to the files that it changes.

use std::collections::BTreeMap;

use repobench_common::Reason;
use repobench_patch::internal::{Action, Edit, Purpose, Request, Workspace};
use repobench_patch::{Applied, Patched, Rung};

use super::refusal::Refusal;
use crate::task::{EchoLimits, Goal};

/// The new text of each file that changes; `None` deletes it.
pub type ChangedFiles = BTreeMap<String, Option<String>>;

pub struct Reading {
    pub files: Result<ChangedFiles, Refusal>,
    /// The loosest matching that any edit needed. A reply that applies has one even if it is then
    /// refused for its echo.
    pub rung: Option<Rung>,
}

pub fn read_reply(goal: &Goal, reply: &str) -> Reading {
    match apply_reply(goal, reply) {
        Ok(patched) => Reading {
            rung: patched.edits.iter().map(|edit| edit.rung).max(),
            files: check_echo(goal, &patched.edits).map(|()| patched.files),
        },
        Err(refusal) => Reading {
            rung: None,
            files: Err(refusal),
        },
    }
}

fn apply_reply(goal: &Goal, reply: &str) -> Result<Patched, Refusal> {
    let expected = goal.expected;
    let request = Request::read(
        goal.files,
        reply,
        Some(goal.format),
        Purpose::Grade { expected },
    )?;
    if goal.echo_limits.is_some()
        && let Some(edit) = request
            .edits
            .iter()
            .find(|edit| gives_whole_file(goal, edit))
    {
        let message = format!("{} is given whole instead of being edited.", edit.path);
        return Err(Refusal::new(Reason::TooMuchEcho, message));
    }
    Ok(request.plan()?)
}

fn gives_whole_file(goal: &Goal, edit: &Edit) -> bool {
    let is_whole = match &edit.action {
        Action::Replace(block) => block.search.is_empty() && !block.whole_lines,
        Action::Create(_) | Action::Rewrite(_) => true,
        Action::Delete(_)
        | Action::Rename(_)
        | Action::SetAside { .. }
        | Action::Restore { .. }
        | Action::Diff(_)
        | Action::SetMode(_) => false,
    };
    is_whole && names_existing_file(goal, &edit.path)
}

fn names_existing_file(goal: &Goal, path: &str) -> bool {
    let resolved = goal.files.resolve(path);
    resolved.is_ok_and(|path| goal.files.contains_key(&path))
}

fn check_echo(goal: &Goal, edits: &[Applied]) -> Result<(), Refusal> {
    let Some(EchoLimits { block, reply }) = goal.echo_limits else {
        return Ok(());
    };
    if let Some(edit) = edits.iter().find(|edit| edit.echoed > block) {
        let line = edit.lines.map_or(1, |[first, _]| first);
        let message = format!(
            "The edit at {}:{line} leaves {} quoted lines unchanged; the limit is {block}.",
            edit.file, edit.echoed
        );
        return Err(Refusal::new(Reason::TooMuchEcho, message));
    }
    let echoed: usize = edits.iter().map(|edit| edit.echoed).sum();
    if echoed > reply {
        let message =
            format!("The reply leaves {echoed} quoted lines unchanged; the limit is {reply}.");
        return Err(Refusal::new(Reason::TooMuchEcho, message));
    }
    Ok(())
}

/// Every file as the reply leaves it, if the reply applies.
pub fn files_after(goal: &Goal, reply: &str) -> Option<BTreeMap<String, String>> {
    let mut files = goal.files.clone();
    for (path, text) in read_reply(goal, reply).files.ok()? {
        match text {
            Some(text) => files.insert(path, text),
            None => files.remove(&path),
        };
    }
    Some(files)
}
