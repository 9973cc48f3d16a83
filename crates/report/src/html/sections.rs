//! The texts that a task shows when it is opened.

use repobench_common::Message;
use repobench_completion::retrieve::RankTask;
use repobench_edit::reach::Slip;
use repobench_patch::internal::diff;
use repobench_run::{Graded, Question, State, Task, Verdict};

const DIFF_TITLE: &str = "Diff, from the expected text to the reply's result";

/// A title and its text.
pub type Section = (&'static str, String);

/// Where one question stands.
pub enum Standing<'a> {
    Graded(&'a Graded),
    Unanswered { why: &'a str },
}

impl<'a> Standing<'a> {
    pub fn of(state: &'a State<Graded>, question: &Question) -> Self {
        match (state.answer(question), state.faults.get(question)) {
            (Some(graded), _) => Self::Graded(graded),
            (None, Some(fault)) => Self::Unanswered { why: fault },
            (None, None) => Self::Unanswered {
                why: "Not asked yet.",
            },
        }
    }

    pub fn label(&self) -> String {
        match self {
            Self::Graded(graded) => graded.verdict.label(),
            Self::Unanswered { .. } => "unanswered".to_owned(),
        }
    }
}

pub fn sections(task: &Task, standing: &Standing, prompt_limit: usize) -> Vec<Section> {
    let prompt = prompt(task, prompt_limit);
    let mut sections = match standing {
        Standing::Unanswered { why } => {
            vec![
                ("Verdict", (*why).to_owned()),
                prompt,
                reply_section(String::new()),
            ]
        }
        Standing::Graded(Graded { answer, verdict }) => {
            let mut sections = explanation(task, verdict);
            if let Task::Reach(task) = task
                && !verdict.passed()
            {
                sections.extend(task.explain(&answer.reply).as_ref().map(slip_section));
            }
            sections.push(prompt);
            sections.push(("Reasoning", answer.reasoning.clone()));
            sections.push(reply_section(shown_reply(task, &answer.reply)));
            sections
        }
    };
    sections.push(reference(task));
    sections.retain(|(_, text)| !text.is_empty());
    sections
}

fn explanation(task: &Task, verdict: &Verdict) -> Vec<Section> {
    match verdict {
        Verdict::Edit(verdict) => vec![
            ("Verdict", verdict.detail.clone().unwrap_or_default()),
            (DIFF_TITLE, verdict.diff.clone().unwrap_or_default()),
        ],
        Verdict::Line(verdict) => {
            vec![(
                DIFF_TITLE,
                diff::between(task.reference(), &verdict.prediction, 0),
            )]
        }
        Verdict::Rank(_) => Vec::new(),
    }
}

fn prompt(task: &Task, limit: usize) -> Section {
    let text = match task {
        Task::Edit(task) => Message::joined(&task.messages),
        Task::Reach(task) => Message::joined(&task.messages),
        Task::Line(task) => task.prompt.text(),
        Task::Rank { task, .. } => task.query.clone(),
    };
    match text.ceil_char_boundary(text.len().saturating_sub(limit)) {
        0 => ("Prompt", text),
        start => (
            "Prompt (its end only; tasks.jsonl has all of it)",
            text[start..].to_owned(),
        ),
    }
}

fn reply_section(reply: String) -> Section {
    (
        "Reply",
        if reply.is_empty() {
            "(empty)".to_owned()
        } else {
            reply
        },
    )
}

fn shown_reply(task: &Task, reply: &str) -> String {
    if let Task::Rank { task, .. } = task
        && let Ok(ranking) = serde_json::from_str::<Vec<usize>>(reply)
    {
        return (1..)
            .zip(ranking)
            .map(|(rank, index)| ranked_line(task, rank, index))
            .collect();
    }
    reply.to_owned()
}

fn ranked_line(task: &RankTask, rank: usize, index: usize) -> String {
    let name = task.candidates.get(index).map_or("", String::as_str);
    let mark = if index == task.gold { "   <- gold" } else { "" };
    format!("{rank}. {name}{mark}\n")
}

fn reference(task: &Task) -> Section {
    let title = match task {
        Task::Edit(_) | Task::Reach(_) => "Reference reply",
        Task::Line(_) | Task::Rank { .. } => "Expected line",
    };
    (title, task.reference().to_owned())
}

fn slip_section(Slip { step, text, how }: &Slip) -> Section {
    let explanation =
        format!("Entry {step} of the log, `{text}`, {how}, gives exactly this result.");
    ("The first step that explains it", explanation)
}
