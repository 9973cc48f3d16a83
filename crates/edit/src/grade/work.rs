//! Grades files that were edited by other means than one reply: through tools, or by an agent.

use repobench_common::{Ending, FolderChanges, Reason};

use super::failure::Failure;
use super::files::{check_files, compare_trees};
use super::judge::blame_ending;
use super::refusal::Refusal;
use super::reply::ChangedFiles;
use super::verdict::Verdict;
use crate::task::Goal;

/// Why the work stopped.
#[derive(Clone, Copy)]
pub enum WorkEnd {
    /// As the last turn ended.
    Turn(Ending),
    /// After this many.
    OutOfTurns(usize),
    OutOfTime,
}

/// Right files pass, however the work stopped.
pub fn grade_files(goal: &Goal, changed: &ChangedFiles, end: WorkEnd) -> Verdict {
    let outcome = if changed.is_empty() {
        Err(Refusal::new(Reason::NoEdits, "No file was changed.").into())
    } else {
        check_files(goal, changed, &compare_trees)
    };
    verdict(goal, outcome, end)
}

pub fn grade_folder(goal: &Goal, changes: &FolderChanges, end: WorkEnd) -> Verdict {
    match &changes.refusal {
        Some(message) => verdict(
            goal,
            Err(Refusal::new(Reason::WrongFile, message).into()),
            end,
        ),
        None => grade_files(goal, &changes.files, end),
    }
}

fn verdict(goal: &Goal, outcome: Result<(), Failure>, end: WorkEnd) -> Verdict {
    let Err(mut failure) = outcome else {
        return Verdict::pass(goal, None);
    };
    failure.refusal = blame_end(failure.refusal, end);
    Verdict::fail(goal, None, failure)
}

fn blame_end(refusal: Refusal, end: WorkEnd) -> Refusal {
    let (reason, cause) = match end {
        WorkEnd::Turn(Ending::ContextOverflow) => (
            Reason::ContextOverflow,
            "The conversation does not fit the model's context.".to_owned(),
        ),
        WorkEnd::Turn(ending) => return blame_ending(refusal, ending),
        WorkEnd::OutOfTurns(turns) => (
            Reason::OutOfTurns,
            format!("The model was still calling tools in turn {turns}, its last."),
        ),
        WorkEnd::OutOfTime => (
            Reason::OutOfTime,
            "The agent was ended at its time limit.".to_owned(),
        ),
    };
    Refusal::new(reason, format!("{cause} {}", refusal.message))
}
