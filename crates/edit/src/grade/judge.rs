//! Joins the two steps of grading: reply to files, and files to verdict.

use repobench_common::{Ending, Reason};

use super::failure::Failure;
use super::files::{Comparer, check_files, compare_trees};
use super::refusal::Refusal;
use super::reply::read_reply;
use super::verdict::Verdict;
use crate::task::{Goal, Task};

pub fn grade(task: &Task, reply: &str, ending: Ending) -> Verdict {
    grade_with(&task.goal(), reply, ending, &compare_trees)
}

/// The comparison is a parameter so that tests can show the audit a broken one.
pub fn grade_with(goal: &Goal, reply: &str, ending: Ending, compare: Comparer) -> Verdict {
    if matches!(ending, Ending::ContextOverflow) {
        let message = "The prompt does not fit the model's context.";
        let refusal = Refusal::new(Reason::ContextOverflow, message);
        return Verdict::fail(goal, None, refusal.into());
    }
    let reading = read_reply(goal, reply);
    let outcome = match reading.files {
        Ok(files) => check_files(goal, &files, compare),
        Err(refusal) => Err(Failure::from(refusal)),
    };
    match outcome {
        Ok(()) => Verdict::pass(goal, reading.rung),
        Err(mut failure) => {
            failure.refusal = blame_ending(failure.refusal, ending);
            Verdict::fail(goal, reading.rung, failure)
        }
    }
}

/// A failed reply that was cut off or declined fails for that, whatever else is wrong with it.
pub(super) fn blame_ending(refusal: Refusal, ending: Ending) -> Refusal {
    match ending {
        Ending::Length => Refusal::new(
            Reason::Truncated,
            format!(
                "The reply was cut off at the output limit. {}",
                refusal.message
            ),
        ),
        Ending::Refused => Refusal::new(
            Reason::Refused,
            "The model or its provider declined to answer.",
        ),
        _ => refusal,
    }
}
