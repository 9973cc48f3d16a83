//! Where reach tasks come from: the ladder, fixed rungs, or a file.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Result, bail};
use rayon::prelude::*;
use repobench_edit::reach::{Ladder, ReachSelection, ReachSlot, ReachTask};
use serde::{Deserialize, Serialize};

use crate::task::Task;
use crate::task_file::tasks_in_file;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ReachSource {
    Ladder(Ladder),
    Rungs {
        seeds: Range<u64>,
        selection: ReachSelection,
    },
    File(PathBuf),
}

impl ReachSource {
    /// The tasks that are known before any answer: none of a ladder's.
    pub(crate) fn fixed_tasks(&self) -> Result<Box<dyn Iterator<Item = Result<Task>>>> {
        Ok(match self {
            Self::Ladder(_) => Box::new(std::iter::empty()),
            Self::Rungs { seeds, selection } => {
                selection.check().map_err(anyhow::Error::msg)?;
                let tasks = generate_reach(seeds.clone(), selection);
                Box::new(tasks.map(|task| Ok(Task::Reach(task))))
            }
            Self::File(path) => Box::new(tasks_in_file(path)?.map(|task| of_reach(task?))),
        })
    }
}

fn of_reach(task: Task) -> Result<Task> {
    if !matches!(task, Task::Reach(_)) {
        bail!(
            "{} is no reach task. Ask it with `repobench run edit --tasks`",
            task.id()
        );
    }
    Ok(task)
}

/// Generates in parallel, a seed at a time, and yields in order.
pub fn generate_reach(
    seeds: Range<u64>,
    selection: &ReachSelection,
) -> impl Iterator<Item = ReachTask> + use<> {
    let selection = selection.clone();
    seeds.flat_map(move |seed| {
        let slots = selection.slots(seed);
        slots
            .par_iter()
            .map(ReachSlot::generate)
            .collect::<Vec<_>>()
    })
}
