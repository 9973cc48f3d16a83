//! Grades a run's stored replies again, by replaying each conversation.

use std::sync::Arc;

use anyhow::{Result, ensure};

use crate::conversation::Conversation;
use crate::entry::{Entry, Event, Graded};
use crate::folder::RunFolder;
use crate::plan::Benchmark;
use crate::unseal::unseal;

/// Logs each verdict that changes, and gives their number.
pub fn regrade(folder: &RunFolder) -> Result<usize> {
    ensure!(
        folder.manifest.plan.benchmark() != Benchmark::Retrieve,
        "a retrieval run has no replies to grade again"
    );
    unseal(folder)?;
    let state = folder.whole_state()?;
    let mut changed = 0;
    for task in folder.tasks()? {
        let task = Arc::new(task?);
        for question in folder.questions(task.id()) {
            let mut conversation = Conversation::new(task.clone(), &folder.manifest.setup);
            if let Some(logged) = state.answer(&question)
                && let Some(event) = change_to(logged, &mut conversation)
            {
                let turn = conversation.last_turn();
                folder.append(&Entry {
                    question,
                    turn,
                    event,
                })?;
                changed += 1;
            }
        }
    }
    Ok(changed)
}

/// A conversation may now end sooner, or have a turn left to ask.
fn change_to(logged: &Graded, conversation: &mut Conversation) -> Option<Event> {
    let Some((last, conclusion)) = conversation.replay(logged.answers()) else {
        return Some(Event::Reopened(logged.answer.clone()));
    };
    let is_same = conclusion.verdict == logged.verdict && conclusion.tally == logged.tally;
    (!is_same).then(|| Event::Regraded(Graded::new(last.clone(), conclusion)))
}
