//! A task of any benchmark.

use std::io::{self, Write};
use std::sync::Arc;

use repobench_common::{Message, jsonl};
use repobench_completion::LineTask;
use repobench_completion::retrieve::{Method, RankTask};
use repobench_edit as edit;
use repobench_edit::interact::Assignment;
use repobench_edit::reach::ReachTask;
use repobench_model::{Answer, Prompt, Remark, Request};
use serde::Serialize;

use crate::round::SealedTask;
use crate::verdict::Verdict;

const CALLED_TOOLS: &str = "The model called a tool, although it was offered none.";

/// It is stored without a tag, for the run's manifest names the benchmark.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Task {
    Edit(edit::Task),
    Reach(ReachTask),
    Sealed(SealedTask),
    Line(LineTask),
    Rank {
        #[serde(flatten)]
        task: RankTask,
        #[serde(skip)]
        method: Method,
    },
}

impl Task {
    /// Writes it as a line of JSON. The command line is optimised less, so the work is done here.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        jsonl::write(out, self)
    }

    pub fn id(&self) -> &str {
        match self {
            Self::Edit(task) => &task.id,
            Self::Reach(task) => &task.id,
            Self::Sealed(task) => &task.id,
            Self::Line(task) => &task.id,
            Self::Rank { task, .. } => &task.id,
        }
    }

    /// Its chat prompt. A raw prompt or a retriever's query has no messages.
    pub fn messages(&self) -> &[Message] {
        match self {
            Self::Edit(task) => &task.messages,
            Self::Reach(task) => &task.messages,
            Self::Sealed(task) => &task.messages,
            Self::Line(LineTask {
                prompt: Prompt::Chat(messages),
                ..
            }) => messages,
            Self::Line(_) | Self::Rank { .. } => &[],
        }
    }

    /// The reference reply, or the hidden line.
    pub fn reference(&self) -> &str {
        match self {
            Self::Edit(task) => &task.solution,
            Self::Reach(task) => &task.solution,
            Self::Sealed(_) => "",
            Self::Line(task) => &task.next_line,
            Self::Rank { task, .. } => &task.next_line,
        }
    }

    /// What to ask a model. `None` for a task that a retriever answers.
    pub(crate) fn request(self: &Arc<Self>) -> Option<Request> {
        let task = self.clone();
        match &**self {
            Self::Edit(_) | Self::Reach(_) | Self::Sealed(_) => Some(Request {
                with_slips: Box::new(move |chance| task.reply_with_slips(chance)),
                ..Request::new(Prompt::Chat(self.messages().to_vec()), self.reference())
            }),
            Self::Line(task) => Some(task.request()),
            Self::Rank { .. } => None,
        }
    }

    fn reply_with_slips(&self, chance: f64) -> Option<String> {
        match self {
            Self::Reach(task) => task.reply_with_slips(chance),
            Self::Edit(_) | Self::Sealed(_) | Self::Line(_) | Self::Rank { .. } => None,
        }
    }

    /// `None` for a task that has no files to edit.
    pub fn assignment(&self) -> Option<Assignment<'_>> {
        match self {
            Self::Edit(task) => Some(Assignment::Edit(task)),
            Self::Reach(task) => Some(Assignment::Reach(task)),
            Self::Sealed(_) | Self::Line(_) | Self::Rank { .. } => None,
        }
    }

    /// Whether this text is anywhere in the task.
    pub(crate) fn holds(&self, text: &str) -> bool {
        let escaped = serde_json::Value::from(text).to_string();
        let escaped = &escaped[1..escaped.len() - 1];
        serde_json::to_string(self).is_ok_and(|task| task.contains(escaped))
    }

    pub fn grade(&self, answer: &Answer) -> Verdict {
        match self {
            Self::Edit(task) => remarked(edit::grade(task, &answer.reply, answer.finish), answer),
            Self::Reach(task) => remarked(task.grade(&answer.reply, answer.finish), answer),
            Self::Sealed(task) => Verdict::Sealed(task.verdict()),
            Self::Line(task) => Verdict::Line(task.grade(answer)),
            Self::Rank { task, method } => Verdict::Rank(task.grade(&answer.reply, *method)),
        }
    }
}

fn remarked(mut verdict: edit::Verdict, answer: &Answer) -> Verdict {
    if let Some(detail) = &mut verdict.detail
        && answer.remarks.contains(&Remark::CalledTools)
    {
        *detail = format!("{CALLED_TOOLS} {detail}");
    }
    Verdict::Edit(verdict)
}
