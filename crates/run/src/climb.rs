//! A ladder as an agenda: each task is drawn, and stored, when the verdicts so far settle it.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::sync::Arc;

use anyhow::{Context, Result};
use repobench_common::jsonl;
use repobench_edit::reach::{Ladder, ReachSlot};

use crate::agenda::{Agenda, Job};
use crate::entry::Question;
use crate::folder::RunFolder;
use crate::prepare::check_edition;
use crate::task::Task;

pub struct Climb<'a> {
    ladder: &'a Ladder,
    tasks_file: File,
    stored: HashSet<String>,
    verdicts: HashMap<String, bool>,
    /// In this attempt. A task that met a fault waits for the next.
    asked: HashSet<String>,
}

impl<'a> Climb<'a> {
    pub fn resume(folder: &RunFolder, ladder: &'a Ladder) -> Result<Self> {
        check_edition(&folder.manifest.plan)?;
        let verdict = |question: &Question, passed| (question.id.clone(), passed);
        let state =
            folder.state(|question, graded| Ok(verdict(question, graded.verdict.passed())))?;
        let stored = folder.tasks()?.map(|task| Ok(task?.id().to_owned()));
        Ok(Self {
            ladder,
            stored: stored.collect::<Result<_>>()?,
            tasks_file: folder.tasks_appender()?,
            verdicts: state.into_answers().into_iter().collect(),
            asked: HashSet::new(),
        })
    }

    fn slots(&self) -> Vec<ReachSlot> {
        self.ladder
            .slots(|slot| self.verdicts.get(&slot.id()).copied())
    }

    /// How many of the ladder's tasks have a verdict.
    pub fn answered(&self) -> usize {
        self.slots()
            .iter()
            .filter(|slot| self.verdicts.contains_key(&slot.id()))
            .count()
    }

    fn is_open(&self, id: &str) -> bool {
        !self.verdicts.contains_key(id) && !self.asked.contains(id)
    }
}

impl Agenda for Climb<'_> {
    fn next_job(&mut self) -> Result<Option<Job>> {
        let Some(slot) = self
            .slots()
            .into_iter()
            .find(|slot| self.is_open(&slot.id()))
        else {
            return Ok(None);
        };
        let task = slot.generate();
        if self.stored.insert(task.id.clone()) {
            jsonl::write(&mut self.tasks_file, &task).context("cannot write the run's tasks")?;
        }
        self.asked.insert(task.id.clone());
        let question = Question::new(&task.id, 0);
        Ok(Some(Job {
            question,
            task: Arc::new(Task::Reach(task)),
        }))
    }

    fn note_verdict(&mut self, question: &Question, passed: bool) {
        self.verdicts.insert(question.id.clone(), passed);
    }
}
