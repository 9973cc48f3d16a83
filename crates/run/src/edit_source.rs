//! Where edit tasks come from: seeds, repositories, a file, or a sealed round.

use std::ops::Range;
use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;
use repobench_edit::{Generated, Repository, Selection, Slot};
use serde::{Deserialize, Serialize};

use crate::round::Entrance;
use crate::task::Task;
use crate::task_file::tasks_in_file;

/// Enough to keep each core busy, and few enough to keep memory small.
const TASKS_FOR_EACH_THREAD: usize = 8;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EditSource {
    Seeds {
        seeds: Range<u64>,
        selection: Selection,
        repository: Option<PathBuf>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        more_repositories: Vec<PathBuf>,
    },
    File(PathBuf),
    Round(Box<Entrance>),
}

impl EditSource {
    /// Without a repository, the code is generated.
    pub fn of_seeds(seeds: Range<u64>, selection: Selection, repositories: &[PathBuf]) -> Self {
        Self::Seeds {
            seeds,
            selection,
            repository: repositories.first().cloned(),
            more_repositories: repositories.iter().skip(1).cloned().collect(),
        }
    }

    pub(crate) fn repositories(&self) -> Vec<PathBuf> {
        match self {
            Self::Seeds {
                repository,
                more_repositories,
                ..
            } => repository
                .iter()
                .chain(more_repositories)
                .cloned()
                .collect(),
            Self::File(_) | Self::Round(_) => Vec::new(),
        }
    }

    pub(crate) fn tasks(&self) -> Result<Box<dyn Iterator<Item = Result<Task>>>> {
        match self {
            Self::File(path) => Ok(Box::new(tasks_in_file(path)?)),
            Self::Round(entrance) => {
                let tasks = entrance.prompts()?.into_iter();
                Ok(Box::new(tasks.map(|task| Ok(Task::Sealed(task)))))
            }
            Self::Seeds {
                seeds, selection, ..
            } => {
                let generated = generate_edits(seeds.clone(), selection, &self.repositories())?;
                Ok(Box::new(
                    generated.map(|generated| Ok(Task::Edit(generated.task))),
                ))
            }
        }
    }
}

/// Generates in parallel, a few at a time, and yields in order.
pub fn generate_edits(
    seeds: Range<u64>,
    selection: &Selection,
    repositories: &[PathBuf],
) -> Result<Box<dyn Iterator<Item = Generated>>> {
    let selection = selection.clone();
    if repositories.is_empty() {
        return Ok(Box::new(
            seeds.flat_map(move |seed| generate_slots(selection.slots(seed))),
        ));
    }
    let repositories = Repository::read_all(repositories)?;
    Ok(Box::new(seeds.flat_map(move |seed| {
        let each = repositories.iter();
        each.flat_map(|repository| repository.tasks(seed, &selection))
            .collect::<Vec<_>>()
    })))
}

fn generate_slots(slots: Vec<Slot>) -> impl Iterator<Item = Generated> {
    let size = TASKS_FOR_EACH_THREAD * rayon::current_num_threads();
    (0..slots.len()).step_by(size).flat_map(move |first| {
        let batch = slots[first..].par_iter().take(size);
        batch.map(Slot::generate).collect::<Vec<_>>()
    })
}
