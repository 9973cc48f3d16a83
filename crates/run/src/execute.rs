//! Carries a run forward from wherever it stands: writes its tasks, then asks what is missing.

use std::rc::Rc;

use anyhow::Result;
use repobench_model::{Model, block_on};

use crate::entry::{Graded, Question};
use crate::folder::RunFolder;
use crate::prepare::prepare;
use crate::progress::Progress;
use crate::scheduler::{Budget, Job, Scheduler};
use crate::stop::Stop;
use crate::task::Task;

/// What holds for this attempt only.
#[derive(Default, Clone, Copy)]
pub struct Attempt {
    pub max_cost: Option<f64>,
    /// Asks again where the output limit or the context cut an answer short.
    pub retries_limited: bool,
}

impl Attempt {
    fn keeps(self, graded: &Graded) -> bool {
        !(self.retries_limited && graded.was_limited())
    }
}

/// Gives the reason if the run stopped early.
pub fn execute(
    folder: &mut RunFolder,
    model: Option<&Model>,
    attempt: Attempt,
) -> Result<Option<Stop>> {
    let kept = folder.state(|_, graded| Ok(attempt.keeps(&graded)))?;
    let is_open = |question: &Question| kept.answer(question) != Some(&true);
    if folder.manifest.prepared.is_none() {
        prepare(folder, &is_open)?;
    }
    let total = folder.manifest.tasks() * folder.manifest.repeats as usize;
    let done = kept.answers().iter().filter(|is_kept| **is_kept).count();
    let mut stop = None;
    if let Some((model, settings)) = model.zip(folder.manifest.settings.as_ref())
        && done < total
    {
        let scheduler = Scheduler::new(
            folder,
            model,
            settings,
            Budget {
                limit: attempt.max_cost,
                spent: kept.spent,
            },
            Progress::start(done, total, folder.manifest.quick),
        );
        let jobs = folder.tasks()?.flat_map(|task| match task {
            Ok(task) => open_jobs(folder, task, &is_open),
            Err(error) => vec![Err(error)],
        });
        stop = block_on(scheduler.run(jobs))?;
    }
    folder.sync()?;
    Ok(stop)
}

fn open_jobs(
    folder: &RunFolder,
    task: Task,
    is_open: &dyn Fn(&Question) -> bool,
) -> Vec<Result<Job>> {
    let task = Rc::new(task);
    let questions = folder.questions(task.id()).filter(is_open);
    questions
        .map(|question| {
            Ok(Job {
                question,
                task: task.clone(),
            })
        })
        .collect()
}
