//! One line of a run's log.

use std::borrow::Cow;

use anyhow::Result;
use repobench_common::{Ending, Reason, jsonl};
use repobench_model::{Answer, Failure};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize, Serializer};

use crate::plan::Benchmark;
use crate::verdict::Verdict;

/// One asking of one task.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Question {
    pub id: String,
    /// Counts from 0.
    pub repeat: u32,
}

impl Question {
    pub fn new(id: &str, repeat: u32) -> Self {
        Self {
            id: id.to_owned(),
            repeat,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Graded {
    pub answer: Answer,
    pub verdict: Verdict,
}

impl Graded {
    /// Whether the output limit or the context cut the answer short.
    pub(crate) fn was_limited(&self) -> bool {
        match self.answer.finish {
            Ending::ContextOverflow => true,
            Ending::Length => self.verdict.reason() == Some(Reason::Truncated),
            Ending::Stop | Ending::Refused => false,
        }
    }
}

#[derive(Debug, Clone)]
pub enum Event {
    Answered(Graded),
    /// A new verdict on an earlier answer, which was not paid for again.
    Regraded(Graded),
    /// What went wrong at the provider, in one attempt or in the last of several.
    Fault(Failure),
}

#[derive(Debug, Clone)]
pub struct Entry {
    pub question: Question,
    pub event: Event,
}

/// The layout of a line. Its event shows in which of the last three fields it has.
#[derive(Serialize, Deserialize)]
struct Stored<'a, V> {
    id: Cow<'a, str>,
    #[serde(default)]
    repeat: u32,
    #[serde(flatten)]
    answer: Cow<'a, Answer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict: Option<V>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Cow<'a, str>>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    regraded: bool,
}

impl Entry {
    pub(crate) fn answered(question: Question, answer: Answer, verdict: Verdict) -> Self {
        Self {
            question,
            event: Event::Answered(Graded { answer, verdict }),
        }
    }

    pub(crate) fn fault(question: Question, failure: Failure) -> Self {
        Self {
            question,
            event: Event::Fault(failure),
        }
    }

    pub fn graded(&self) -> Option<&Graded> {
        match &self.event {
            Event::Answered(graded) | Event::Regraded(graded) => Some(graded),
            Event::Fault(_) => None,
        }
    }

    /// Reads the verdict as its benchmark's, so that a damaged one is named by its field.
    pub(crate) fn read(benchmark: Benchmark, line: &jsonl::Line) -> Result<Self> {
        match benchmark {
            Benchmark::Edit | Benchmark::Reach => Self::read_as(line, Verdict::Edit),
            Benchmark::Complete | Benchmark::Pipeline => Self::read_as(line, Verdict::Line),
            Benchmark::Retrieve => Self::read_as(line, Verdict::Rank),
        }
    }

    fn read_as<V: DeserializeOwned>(line: &jsonl::Line, wrap: fn(V) -> Verdict) -> Result<Self> {
        let stored: Stored<V> = line.parse()?;
        let answer = stored.answer.into_owned();
        let event = match stored.verdict.map(wrap) {
            Some(verdict) if stored.regraded => Event::Regraded(Graded { answer, verdict }),
            Some(verdict) => Event::Answered(Graded { answer, verdict }),
            None => Event::Fault(Failure::new(stored.error.unwrap_or_default(), answer.usage)),
        };
        let question = Question {
            id: stored.id.into_owned(),
            repeat: stored.repeat,
        };
        Ok(Self { question, event })
    }

    /// Whether these bytes are an entry that was written to its end.
    pub(crate) fn is_whole(bytes: &[u8]) -> bool {
        serde_json::from_slice::<Stored<IgnoredAny>>(bytes).is_ok()
    }
}

impl Serialize for Entry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let graded = self.graded();
        let (answer, error) = match &self.event {
            Event::Answered(graded) | Event::Regraded(graded) => {
                (Cow::Borrowed(&graded.answer), None)
            }
            Event::Fault(Failure { message, usage }) => {
                let no_answer = Answer {
                    usage: *usage,
                    ..Answer::default()
                };
                (Cow::Owned(no_answer), Some(message.into()))
            }
        };
        let stored = Stored {
            id: Cow::Borrowed(&self.question.id),
            repeat: self.question.repeat,
            answer,
            verdict: graded.map(|graded| &graded.verdict),
            error,
            regraded: matches!(self.event, Event::Regraded(_)),
        };
        stored.serialize(serializer)
    }
}
