//! A conversation as a pure step: from a task and the answers so far comes the next request, or
//! the verdict. Running, resuming, regrading and reports all replay it.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use repobench_common::Ending;
use repobench_common::tools::{ToolError, Toolset};
use repobench_edit::interact::{Assignment, Desk, calls_for, tools_of};
use repobench_edit::{Finding, WorkEnd};
use repobench_model::{Answer, Dialogue, Offer, Prompt, Remark, Request, Response, Turn};
use serde::{Deserialize, Serialize};

use crate::mode::{Mode, Setup};
use crate::task::Task;
use crate::verdict::Verdict;

const UNREADABLE_CALL: &str = "Error: Your tool call could not be read, so no call of that turn \
    was carried out. Make it again, with its arguments as a JSON object.";

/// How a conversation went.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    pub turns: u32,
    pub tool_calls: usize,
    pub tool_errors: BTreeMap<ToolError, usize>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Conclusion {
    pub verdict: Verdict,
    /// `None` where there is only ever one turn.
    pub tally: Option<Tally>,
}

pub struct Conversation<'a> {
    task: Arc<Task>,
    setup: &'a Setup,
    /// The turns that were responded to.
    turns: Vec<Arc<Turn>>,
    desk: Option<Desk>,
    tally: Tally,
}

impl<'a> Conversation<'a> {
    pub fn new(task: Arc<Task>, setup: &'a Setup) -> Self {
        let desk = match (setup.mode, task.assignment()) {
            (Mode::Tools { toolset, .. }, Some(assignment)) => Some(Desk::new(assignment, toolset)),
            _ => None,
        };
        Self {
            task,
            setup,
            turns: Vec::new(),
            desk,
            tally: Tally::default(),
        }
    }

    pub fn task(&self) -> &Task {
        &self.task
    }

    pub fn turns(&self) -> &[Arc<Turn>] {
        &self.turns
    }

    /// What is wrong with the work that ended in this answer, which was taken last.
    pub fn findings(&self, last: &Answer) -> Vec<Finding> {
        let Some(assignment) = self.task.assignment() else {
            return Vec::new();
        };
        match (&self.desk, &last.changes) {
            (Some(desk), _) => assignment.findings_in_files(&desk.changes_from(assignment.files())),
            (None, Some(changes)) if changes.refusal.is_some() => Vec::new(),
            (None, Some(changes)) => assignment.findings_in_files(&changes.files),
            (None, None) => assignment.findings_in_reply(&last.reply),
        }
    }

    /// The number, from 0, that a log gives the answer which was taken last.
    pub(crate) fn last_turn(&self) -> Option<u32> {
        self.has_turns().then(|| self.tally.turns.saturating_sub(1))
    }

    fn has_turns(&self) -> bool {
        matches!(self.setup.mode, Mode::Turns { .. } | Mode::Tools { .. })
    }

    pub fn request(&self) -> Result<Request> {
        let mut request = Task::request(&self.task)
            .context("this run's tasks are for a retriever, not a model")?;
        let Some(assignment) = self.task.assignment().filter(|_| !self.setup.is_plain()) else {
            return Ok(request);
        };
        request.prompt = Prompt::Chat(self.setup.messages(assignment, self.task.messages())?);
        request.dialogue = self.has_turns().then(|| self.dialogue());
        match self.setup.mode {
            Mode::OneReply | Mode::Turns { .. } => {}
            Mode::Tools { toolset, turns } => {
                let task = self.task.clone();
                // With a single turn, there is none to look first.
                let stage = self.turns.len() + usize::from(turns == 1);
                request.acting_out = Box::new(move |reply| act_out(&task, toolset, stage, reply));
            }
            Mode::Agent => request.files = assignment.files().clone(),
        }
        Ok(request)
    }

    fn dialogue(&self) -> Dialogue {
        let offer = match self.setup.mode {
            Mode::Tools { toolset, .. } => Some(Offer {
                toolset,
                tools: tools_of(toolset),
            }),
            Mode::OneReply | Mode::Turns { .. } | Mode::Agent => None,
        };
        Dialogue {
            offer,
            turns: self.turns.clone(),
        }
    }

    /// Takes answers until one ends the conversation, and gives that one too.
    pub fn replay<'b>(
        &mut self,
        answers: impl IntoIterator<Item = &'b Answer>,
    ) -> Option<(&'b Answer, Conclusion)> {
        answers
            .into_iter()
            .find_map(|answer| Some((answer, self.take(answer)?)))
    }

    /// `None` if there is more to ask.
    pub fn take(&mut self, answer: &Answer) -> Option<Conclusion> {
        self.tally.turns += 1;
        let task = self.task.clone();
        let verdict = match (self.setup.mode, task.assignment()) {
            (Mode::Turns { turns }, Some(assignment)) => {
                self.take_reply(assignment, answer, turns)?
            }
            (Mode::Tools { turns, .. }, Some(assignment)) => {
                self.take_calls(assignment, answer, turns)?
            }
            (Mode::Agent, Some(assignment)) => grade_agent(assignment, answer),
            (Mode::OneReply, _) | (_, None) => task.grade(answer),
        };
        let tally = self.has_turns().then(|| self.tally.clone());
        Some(Conclusion { verdict, tally })
    }

    /// A reply that applies is the last, right or wrong: a second try would say that it was wrong.
    fn take_reply(
        &mut self,
        assignment: Assignment,
        answer: &Answer,
        limit: u32,
    ) -> Option<Verdict> {
        let verdict = self.task.grade(answer);
        if !verdict.passed()
            && answer.finish == Ending::Stop
            && self.tally.turns < limit
            && let Some(objection) = assignment.objection(&answer.reply)
        {
            self.respond(answer, Response::Text(objection));
            return None;
        }
        Some(verdict)
    }

    /// The calls of a turn that was cut off are not carried out, for the last may not be whole.
    fn take_calls(
        &mut self,
        assignment: Assignment,
        answer: &Answer,
        limit: u32,
    ) -> Option<Verdict> {
        let is_unreadable = answer.remarks.contains(&Remark::UnreadableCall);
        let mut end = WorkEnd::Turn(answer.finish);
        if answer.finish == Ending::Stop && (is_unreadable || !answer.calls.is_empty()) {
            let response = self.carry_out(answer)?;
            self.respond(answer, response);
            if self.tally.turns < limit {
                return None;
            }
            end = WorkEnd::OutOfTurns(self.turns.len());
        }
        let changed = self.desk.as_ref()?.changes_from(assignment.files());
        Some(Verdict::Edit(assignment.grade_files(&changed, end)))
    }

    fn carry_out(&mut self, answer: &Answer) -> Option<Response> {
        if answer.calls.is_empty() {
            self.tally.count(Some(ToolError::BadArguments));
            return Some(Response::Text(UNREADABLE_CALL.to_owned()));
        }
        let results = self.desk.as_mut()?.work(&answer.calls);
        results
            .iter()
            .for_each(|result| self.tally.count(result.error));
        Some(Response::Results(results))
    }

    fn respond(&mut self, answer: &Answer, response: Response) {
        let answer = answer.clone();
        self.turns.push(Arc::new(Turn { answer, response }));
    }
}

impl Tally {
    fn count(&mut self, error_of_call: Option<ToolError>) {
        self.tool_calls += 1;
        if let Some(error) = error_of_call {
            *self.tool_errors.entry(error).or_default() += 1;
        }
    }
}

fn grade_agent(assignment: Assignment, answer: &Answer) -> Verdict {
    let end = if answer.remarks.contains(&Remark::TimedOut) {
        WorkEnd::OutOfTime
    } else {
        WorkEnd::Turn(answer.finish)
    };
    let changes = answer.changes.clone().unwrap_or_default();
    Verdict::Edit(assignment.grade_folder(&changes, end))
}

/// A control views the files that it will change, edits them, and then says no more.
fn act_out(task: &Task, toolset: Toolset, stage: usize, reply: String) -> Answer {
    let stages = task
        .assignment()
        .map(|assignment| calls_for(assignment, toolset, &reply));
    Answer {
        calls: stages.into_iter().flatten().nth(stage).unwrap_or_default(),
        ..Answer::default()
    }
}
