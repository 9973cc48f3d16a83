//! What a task asks, before any of its long prompt.

use std::sync::Arc;

use maud::{Markup, html};
use repobench_completion::LineTask;
use repobench_completion::retrieve::RankTask;
use repobench_run::{Conversation, Setup, Task};

use super::texts::{folded, verbatim};
use crate::glossary::meaning_of_value;
use crate::wording::counted;

const LINES_BEFORE_THE_HIDDEN: usize = 12;
const TASK_HEADING: &str = "\n# Task\n\n";

/// It is the same in every format and mode.
pub fn asked(task: &Task) -> Markup {
    let message = task.messages().last().map_or("", |last| &last.content);
    let last_part = message
        .rsplit_once(TASK_HEADING)
        .map_or(message, |(_, request)| request);
    html! {
        section.card.asked {
            h2 { "What was asked" }
            @match task {
                Task::Edit(_) | Task::Sealed(_) => {
                    @let request = task.assignment().and_then(|assignment| assignment.request().ok());
                    (verbatim(request.unwrap_or(last_part)))
                }
                Task::Reach(task) => {
                    p { "The prompt lists the files, and a log of " (counted(task.steps as usize, "step")) " that changed them. It ends:" }
                    (verbatim(last_part))
                }
                Task::Line(task) => (line_task(task)),
                Task::Rank { task, .. } => (rank_task(task)),
            }
        }
    }
}

fn line_task(task: &LineTask) -> Markup {
    html! {
        p {
            "Write the next line of " code { (task.file_path) } " in " (task.repo_name) ". "
            (meaning_of_value(&task.setting.to_string()).unwrap_or_default())
        }
        (code_before(&task.prompt.text(), &task.next_line))
    }
}

fn rank_task(task: &RankTask) -> Markup {
    html! {
        p {
            "Of " (counted(task.candidates.len(), "snippet")) " from other files, find the one that the next line of "
            code { (task.file_path) } " needs. The retriever does not see that line. It needs "
            code { (task.candidates.get(task.gold).map_or("", String::as_str)) } "."
        }
        (code_before(&task.query, &task.next_line))
    }
}

fn code_before(prompt: &str, hidden: &str) -> Markup {
    let mut lines = Vec::from_iter(
        prompt
            .trim_end()
            .lines()
            .rev()
            .take(LINES_BEFORE_THE_HIDDEN),
    );
    lines.retain(|line| !line.starts_with("```"));
    html! {
        div.code {
            @for line in lines.iter().rev() { div { span.side {} code { (line) } } }
            div.right { span.side { "hidden" } code { (hidden) } }
        }
    }
}

/// The prompt of the first turn, of which the last `limit` bytes are kept, and the reference reply.
pub fn prompt(task: &Arc<Task>, setup: &Setup, limit: usize) -> Markup {
    let request = Conversation::new(task.clone(), setup).request();
    let text = request
        .map(|request| request.prompt.text())
        .unwrap_or_default();
    let has_reference = task.assignment().is_some() && setup.mode.has_format();
    html! {
        @match text.ceil_char_boundary(text.len().saturating_sub(limit)) {
            0 => (folded("The whole prompt", &text)),
            start => (folded("The end of the prompt (tasks.jsonl has all of it)", &text[start..])),
        }
        @if has_reference { (folded("A reply that passes", task.reference())) }
    }
}

/// For a list: what tells a row from others, whose ids are only numbers.
pub fn note(task: &Task) -> String {
    match task {
        Task::Line(LineTask {
            file_path,
            next_line,
            ..
        })
        | Task::Rank {
            task:
                RankTask {
                    file_path,
                    next_line,
                    ..
                },
            ..
        } => format!("{file_path}: {}", next_line.trim()),
        Task::Edit(_) | Task::Reach(_) | Task::Sealed(_) => String::new(),
    }
}
