//! Where one asking of a task stands, and the word for it.

use maud::{Markup, Render, html};
use repobench_model::Answer;
use repobench_run::{Graded, Question, State, Verdict};
use serde::Serialize;
use strum::Display;

use crate::glossary::{meaning_of, reason_label};

#[derive(Clone, Copy)]
pub enum Standing<'a> {
    Graded(&'a Graded),
    Unanswered {
        /// The last, if it was asked.
        fault: Option<&'a str>,
        turns: &'a [Answer],
    },
}

#[derive(Clone, Copy, PartialEq, Serialize, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Tone {
    Passed,
    Failed,
    /// There is no verdict.
    Open,
}

#[derive(Serialize)]
pub struct Tag {
    #[serde(rename = "result")]
    pub label: String,
    pub tone: Tone,
    #[serde(skip)]
    pub meaning: &'static str,
}

impl<'a> Standing<'a> {
    pub fn of(state: &'a State<Graded>, question: &Question) -> Self {
        match state.answer(question) {
            Some(graded) => Self::Graded(graded),
            None => Self::Unanswered {
                fault: state.faults.get(question).map(String::as_str),
                turns: state.turns(question),
            },
        }
    }

    pub fn tag(self) -> Tag {
        match self {
            Self::Graded(graded) => Tag::of(&graded.verdict),
            Self::Unanswered { fault: Some(_), .. } => Tag::new(
                "fault",
                Tone::Open,
                "The provider or the agent failed, so there is no answer. This is not counted against the model.",
            ),
            Self::Unanswered { .. } => Tag::new(
                "not-asked",
                Tone::Open,
                "The run stopped before it had an answer.",
            ),
        }
    }

    pub(super) fn answers(self) -> Vec<&'a Answer> {
        match self {
            Self::Graded(graded) => graded.answers().collect(),
            Self::Unanswered { turns, .. } => turns.iter().collect(),
        }
    }
}

impl Tag {
    fn new(label: &str, tone: Tone, meaning: &'static str) -> Self {
        Self {
            label: label.to_owned(),
            tone,
            meaning,
        }
    }

    pub fn of(verdict: &Verdict) -> Self {
        match (verdict, verdict.reason()) {
            (Verdict::Sealed(_), _) => Self::new(
                "sealed",
                Tone::Open,
                "It is graded after the round's deadline.",
            ),
            (Verdict::Edit(_), _) if verdict.passed() => {
                Self::new("passed", Tone::Passed, "Every file is right.")
            }
            (Verdict::Line(_), _) if verdict.passed() => {
                Self::new("passed", Tone::Passed, "The line is exactly right.")
            }
            (Verdict::Rank(_), _) if verdict.passed() => Self::new(
                "passed",
                Tone::Passed,
                "The needed snippet is ranked first.",
            ),
            (_, Some(reason)) => Self::new(&reason_label(reason), Tone::Failed, meaning_of(reason)),
            (Verdict::Rank(_), None) => Self::new(
                "wrong-snippet",
                Tone::Failed,
                "Another snippet than the needed one is ranked first.",
            ),
            (_, None) => Self::new(
                "wrong-line",
                Tone::Failed,
                "The line is not the hidden one.",
            ),
        }
    }
}

impl Render for Tag {
    fn render(&self) -> Markup {
        html! { span class={ "tag " (self.tone) } { (self.label) } }
    }
}
