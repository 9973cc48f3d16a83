//! Grades a run's stored replies again.

use anyhow::{Result, ensure};

use crate::entry::{Entry, Event, Graded};
use crate::folder::RunFolder;
use crate::plan::Benchmark;

/// Logs each verdict that changes, and gives their number.
pub fn regrade(folder: &RunFolder) -> Result<usize> {
    ensure!(
        folder.manifest.plan.benchmark() != Benchmark::Retrieve,
        "a retrieval run has no replies to grade again"
    );
    let state = folder.whole_state()?;
    let mut changed = 0;
    for task in folder.tasks()? {
        let task = task?;
        for question in folder.questions(task.id()) {
            let Some(earlier) = state.answer(&question) else {
                continue;
            };
            let verdict = task.grade(&earlier.answer);
            if verdict != earlier.verdict {
                let event = Event::Regraded(Graded {
                    answer: earlier.answer.clone(),
                    verdict,
                });
                folder.append(&Entry { question, event })?;
                changed += 1;
            }
        }
    }
    Ok(changed)
}
