//! What a run has yet to ask.

use std::sync::Arc;

use anyhow::Result;

use crate::entry::Question;
use crate::folder::RunFolder;
use crate::task::Task;

pub struct Job {
    pub question: Question,
    pub task: Arc<Task>,
}

pub trait Agenda {
    /// `None` if there is nothing to ask now. A verdict may bring more.
    fn next_job(&mut self) -> Result<Option<Job>>;

    fn note_verdict(&mut self, _question: &Question, _passed: bool) {}
}

/// The open questions of a run whose tasks are all written before it starts.
pub struct Fixed<'a>(Box<dyn Iterator<Item = Result<Job>> + 'a>);

impl<'a> Fixed<'a> {
    pub fn of(folder: &'a RunFolder, is_open: &'a dyn Fn(&Question) -> bool) -> Result<Self> {
        let jobs = folder.tasks()?.flat_map(move |task| match task {
            Ok(task) => open_jobs(folder, task, is_open),
            Err(error) => vec![Err(error)],
        });
        Ok(Self(Box::new(jobs)))
    }
}

impl Agenda for Fixed<'_> {
    fn next_job(&mut self) -> Result<Option<Job>> {
        self.0.next().transpose()
    }
}

fn open_jobs(
    folder: &RunFolder,
    task: Task,
    is_open: &dyn Fn(&Question) -> bool,
) -> Vec<Result<Job>> {
    let task = Arc::new(task);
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
