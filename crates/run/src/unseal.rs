//! Gives a round's run its whole tasks, once the seeds are revealed.

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use repobench_edit::Slot;

use crate::folder::RunFolder;
use crate::round::{Entrance, sealed_id};
use crate::task::Task;

/// Does nothing to any other run, or to one that has them.
pub fn unseal(folder: &RunFolder) -> Result<()> {
    let Some(entrance) = folder.manifest.plan.round() else {
        return Ok(());
    };
    let asked = folder.tasks()?.collect::<Result<Vec<_>>>()?;
    if !asked.iter().any(|task| matches!(task, Task::Sealed(_))) {
        return Ok(());
    }
    let revealed = revealed_tasks(entrance)?;
    let is_same = |(asked, whole): (&Task, &Task)| {
        asked.id() == whole.id() && asked.messages() == whole.messages()
    };
    ensure!(
        asked.len() == revealed.len() && asked.iter().zip(&revealed).all(is_same),
        "the prompts that the server gave are not those of the seeds that it has revealed"
    );
    folder.replace_tasks(&revealed)?;
    eprintln!("the revealed seeds give the round's hash, and the prompts that were asked");
    Ok(())
}

fn revealed_tasks(
    Entrance {
        address, notice, ..
    }: &Entrance,
) -> Result<Vec<Task>> {
    let secret = (address.notice()?.revealed).with_context(|| {
        format!(
            "the round is sealed until {}. Try again then",
            notice.deadline
        )
    })?;
    let mut tasks = Vec::new();
    for (place, slots) in notice.slots(&secret)?.iter().enumerate() {
        let whole = |slot: &Slot| {
            let mut task = slot.generate().task;
            task.id = sealed_id(notice, place, slot);
            Task::Edit(task)
        };
        tasks.par_extend(slots.par_iter().map(whole));
    }
    Ok(tasks)
}
