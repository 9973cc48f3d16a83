//! One answer to a task: its verdict in words, the evidence, and then what was said.

use std::sync::Arc;

use maud::{Markup, html};
use repobench_completion::retrieve::{Method, RankTask};
use repobench_completion::{LineTask, LineVerdict};
use repobench_edit::reach::Slip;
use repobench_edit::{Contrast, Finding};
use repobench_model::Answer;
use repobench_run::{Conversation, Graded, Mode, Setup, Task, Verdict};

use super::contrast::{OF_A_SEARCH, OF_AN_ANSWER, contrast};
use super::standing::Standing;
use super::texts::{folded, unfolded_if_short, verbatim};
use super::transcript;
use crate::wording::counted;

pub fn answer(task: &Arc<Task>, setup: &Setup, standing: Standing) -> Markup {
    let answers = standing.answers();
    let mut conversation = Conversation::new(task.clone(), setup);
    let has_turns = matches!(setup.mode, Mode::Turns { .. } | Mode::Tools { .. });
    if has_turns {
        conversation.replay(answers.iter().copied());
    }
    let tag = standing.tag();
    html! {
        p.verdict { (tag) " " (tag.meaning) }
        @match standing {
            Standing::Graded(graded) => (evidence(&conversation, graded)),
            Standing::Unanswered { fault, .. } => @if let Some(fault) = fault { (verbatim(fault)) },
        }
        @if has_turns {
            (transcript::turns(&conversation, &answers))
        } @else if let Some(only) = answers.first() {
            (only_answer(task, only))
        }
    }
}

fn evidence(conversation: &Conversation, graded: &Graded) -> Markup {
    match (conversation.task(), &graded.verdict) {
        (Task::Line(task), Verdict::Line(verdict)) => of_line(task, verdict),
        (Task::Rank { task, method }, _) => of_ranking(task, *method, &graded.answer.reply),
        (task, Verdict::Edit(verdict)) if !verdict.passed => {
            let findings = conversation.findings(&graded.answer);
            html! {
                @if let Task::Reach(task) = task && let Some(Slip { step, text, how }) = task.explain(&graded.answer.reply) {
                    p { "One slip gives exactly this result: entry " (step) " of the log, " code { (text) } ", " (how) "." }
                }
                @if findings.is_empty() { (verbatim(verdict.detail.as_deref().unwrap_or_default())) }
                (of_edits(&findings))
            }
        }
        _ => html! {},
    }
}

fn of_edits(findings: &[Finding]) -> Markup {
    html! {
        @match findings.first() {
            Some(Finding::File { .. }) if findings.len() > 1 => p { (findings.len()) " files are wrong." },
            Some(Finding::Edit { .. }) => p { (counted(findings.len(), "edit")) " could not be placed, so nothing of the reply was applied." },
            _ => {},
        }
        @for finding in findings { div.finding { (of_finding(finding)) } }
    }
}

fn of_finding(finding: &Finding) -> Markup {
    match finding {
        Finding::File {
            path,
            flaw,
            contrast: texts,
        } => html! {
            p { code { (path) } " " (flaw) "." }
            (contrast(texts, OF_AN_ANSWER, true))
        },
        Finding::Edit {
            number,
            path,
            complaint,
            search,
            contrast: texts,
        } => html! {
            p.lines { "Edit " (number) ", in " code { (path) } ": " (complaint) }
            @if let Some(texts) = texts {
                p.muted { "The model's text, beside the most alike in the file:" }
                (contrast(texts, OF_A_SEARCH, true))
            }
            (unfolded_if_short("The text that the model searched for", search))
        },
    }
}

fn of_line(task: &LineTask, verdict: &LineVerdict) -> Markup {
    html! {
        @if !verdict.passed {
            (contrast(&Contrast::exact(&verdict.prediction, &task.next_line), OF_AN_ANSWER, false))
            p.muted {
                @if verdict.prediction.is_empty() { "The reply holds no line. " }
                "Edit Similarity (ES) is " (format!("{:.0}", verdict.es)) ", where 100 is the same text and 0 is nothing alike."
            }
        }
    }
}

/// A retriever's reply is its ranking, as a JSON list.
fn of_ranking(task: &RankTask, method: Method, reply: &str) -> Markup {
    let ranking: Vec<usize> = serde_json::from_str(reply).unwrap_or_default();
    html! {
        @match ranking.iter().position(|index| *index == task.gold) {
            Some(0) => {},
            Some(place) => p { "The needed one is in place " (place + 1) " of " (task.candidates.len()) "." },
            None => { p { "The needed one is not in the ranking, which was sent as:" } (verbatim(reply)) },
        }
        @if method == Method::Random { p.muted { "This is one shuffle. The score is the mean of a hundred." } }
        ol.ranking {
            @for index in ranking.iter().take(task.candidates.len()) {
                li.right[*index == task.gold] {
                    code { (task.candidates.get(*index).map_or("no such snippet", String::as_str)) }
                    @if *index == task.gold { " (needed)" }
                }
            }
        }
    }
}

fn only_answer(task: &Task, answer: &Answer) -> Markup {
    if let Some((changes, assignment)) = answer.changes.as_ref().zip(task.assignment()) {
        return transcript::agent_work(assignment.files(), changes, &answer.reply);
    }
    html! {
        @if !matches!(task, Task::Rank { .. }) {
            (folded("The model's reasoning", &answer.reasoning))
            (unfolded_if_short("The model's reply", &answer.reply))
            @if answer.reply.is_empty() { p.muted { "The model wrote no reply." } }
        }
    }
}
