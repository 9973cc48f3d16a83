//! A file of tasks, as `generate` writes it.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use repobench_common::jsonl;
use repobench_edit as edit;
use repobench_edit::reach::ReachTask;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::task::Task;

const NO_TASK: &str = "not a task as `repobench generate` writes it, without --prompts-only";

/// The field that only a reach task has.
#[derive(Deserialize)]
struct Telltale {
    steps: Option<IgnoredAny>,
}

/// The tasks of a file, checked, with no id twice.
pub fn tasks_in_file(path: &Path) -> Result<impl Iterator<Item = Result<Task>> + use<>> {
    let mut ids = HashSet::new();
    Ok(jsonl::lines(path)?.map(move |line| read_new_task(&line?, &mut ids)))
}

fn read_new_task(line: &jsonl::Line, ids: &mut HashSet<String>) -> Result<Task> {
    let task = read_task(line)?;
    ensure!(
        ids.insert(task.id().to_owned()),
        "{}: the id {} is used twice. Remove one of the two tasks",
        line.place,
        task.id()
    );
    Ok(task)
}

fn read_task(line: &jsonl::Line) -> Result<Task> {
    // No reach task parses as an edit task, so the usual line is read only once.
    let checked = match line.parse::<edit::Task>() {
        Ok(task) => task.check().map(|()| Task::Edit(task)),
        Err(_) if has_steps(line) => {
            let task: ReachTask = line.parse().context(NO_TASK)?;
            task.check().map(|()| Task::Reach(task))
        }
        Err(error) => return Err(error.context(NO_TASK)),
    };
    checked
        .map_err(anyhow::Error::msg)
        .with_context(|| line.place.clone())
}

fn has_steps(line: &jsonl::Line) -> bool {
    line.parse()
        .is_ok_and(|telltale: Telltale| telltale.steps.is_some())
}

/// Sees that the tasks of a run are all of `reach`, or none is.
#[derive(Default)]
pub struct OneBenchmark {
    is_reach: Option<bool>,
}

impl OneBenchmark {
    pub fn admit(&mut self, task: &Task) -> Result<()> {
        let is_reach = matches!(task, Task::Reach(_));
        ensure!(
            *self.is_reach.get_or_insert(is_reach) == is_reach,
            "a run is of one benchmark, and {} is of another than the tasks before it. \
             Put the edit tasks and the reach tasks in two files",
            task.id()
        );
        Ok(())
    }

    pub fn is_reach(&self) -> bool {
        self.is_reach == Some(true)
    }
}
