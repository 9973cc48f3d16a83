//! The texts that a task shows when it is opened.

use std::sync::Arc;

use repobench_completion::retrieve::RankTask;
use repobench_edit::reach::Slip;
use repobench_model::Answer;
use repobench_patch::internal::diff;
use repobench_run::{Conversation, Graded, Mode, Question, Setup, State, Task, Verdict};

use super::transcript::{self, Section};

const DIFF_TITLE: &str = "Diff, from the expected text to the reply's result";

/// Where one question stands.
pub enum Standing<'a> {
    Graded(&'a Graded),
    Unanswered { why: &'a str, turns: &'a [Answer] },
}

impl<'a> Standing<'a> {
    pub fn of(state: &'a State<Graded>, question: &Question) -> Self {
        if let Some(graded) = state.answer(question) {
            return Self::Graded(graded);
        }
        let turns = state.turns(question);
        let unasked = if turns.is_empty() {
            "Not asked yet."
        } else {
            "Its next turn is not asked yet."
        };
        let why = state.faults.get(question).map_or(unasked, String::as_str);
        Self::Unanswered { why, turns }
    }

    pub fn label(&self) -> String {
        match self {
            Self::Graded(graded) => graded.verdict.label(),
            Self::Unanswered { .. } => "unanswered".to_owned(),
        }
    }

    fn answers(&self) -> Vec<&'a Answer> {
        match *self {
            Self::Graded(graded) => graded.answers().collect(),
            Self::Unanswered { turns, .. } => turns.iter().collect(),
        }
    }
}

pub fn sections(
    task: &Arc<Task>,
    setup: &Setup,
    standing: &Standing,
    prompt_limit: usize,
) -> Vec<Section> {
    let mut conversation = Conversation::new(task.clone(), setup);
    let mut sections = match standing {
        Standing::Unanswered { why, .. } => vec![section("Verdict", *why)],
        Standing::Graded(graded) => explanation(task, graded),
    };
    sections.push(prompt(&conversation, prompt_limit));
    let answers = standing.answers();
    if matches!(setup.mode, Mode::Turns { .. } | Mode::Tools { .. }) {
        conversation.replay(answers.iter().copied());
        sections.extend(transcript::turns(&conversation, &answers));
    } else {
        sections.extend(only_answer(task, answers.first().copied()));
    }
    sections.push(reference(task));
    sections.retain(|(_, text)| !text.is_empty());
    sections
}

fn section(title: &str, text: impl Into<String>) -> Section {
    (title.to_owned(), text.into())
}

fn only_answer(task: &Task, answer: Option<&Answer>) -> Vec<Section> {
    let Some(answer) = answer else {
        return vec![reply_section(String::new())];
    };
    if let Some((changes, assignment)) = answer.changes.as_ref().zip(task.assignment()) {
        return transcript::agent_work(assignment.files(), changes, &answer.reply);
    }
    vec![
        section("Reasoning", &answer.reasoning),
        reply_section(shown_reply(task, &answer.reply)),
    ]
}

fn explanation(
    task: &Task,
    Graded {
        answer, verdict, ..
    }: &Graded,
) -> Vec<Section> {
    let mut sections = match verdict {
        Verdict::Edit(verdict) => vec![
            section("Verdict", verdict.detail.clone().unwrap_or_default()),
            section(DIFF_TITLE, verdict.diff.clone().unwrap_or_default()),
        ],
        Verdict::Line(verdict) => {
            vec![section(
                DIFF_TITLE,
                diff::between(task.reference(), &verdict.prediction, 0),
            )]
        }
        Verdict::Rank(_) => Vec::new(),
    };
    if let Task::Reach(task) = task
        && !verdict.passed()
    {
        sections.extend(task.explain(&answer.reply).as_ref().map(slip_section));
    }
    sections
}

fn prompt(conversation: &Conversation, limit: usize) -> Section {
    let text = match (conversation.task(), conversation.request()) {
        (Task::Rank { task, .. }, _) => task.query.clone(),
        (_, Ok(request)) => request.prompt.text(),
        (_, Err(error)) => error.to_string(),
    };
    match text.ceil_char_boundary(text.len().saturating_sub(limit)) {
        0 => section("Prompt", text),
        start => section(
            "Prompt (its end only; tasks.jsonl has all of it)",
            &text[start..],
        ),
    }
}

fn reply_section(reply: String) -> Section {
    section("Reply", if reply.is_empty() { "(empty)" } else { &reply })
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
    section(title, task.reference())
}

fn slip_section(Slip { step, text, how }: &Slip) -> Section {
    let explanation =
        format!("Entry {step} of the log, `{text}`, {how}, gives exactly this result.");
    section("The first step that explains it", explanation)
}
