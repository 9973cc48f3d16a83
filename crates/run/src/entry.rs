//! One line of a run's log.

use std::borrow::Cow;
use std::sync::Arc;

use anyhow::Result;
use repobench_common::{Ending, Reason, jsonl};
use repobench_model::{Answer, Failure};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize, Serializer};

use crate::conversation::{Conclusion, Conversation, Tally};
use crate::mode::Setup;
use crate::plan::Benchmark;
use crate::task::Task;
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
    /// In a conversation, the last.
    pub answer: Answer,
    pub verdict: Verdict,
    pub tally: Option<Tally>,
    /// The turns before the last. Each has a line of its own in the log.
    pub earlier: Vec<Answer>,
}

impl Graded {
    pub(crate) fn new(answer: Answer, Conclusion { verdict, tally }: Conclusion) -> Self {
        Self {
            answer,
            verdict,
            tally,
            earlier: Vec::new(),
        }
    }

    /// Replays a whole conversation. `None` unless the last of the answers ends it.
    pub fn of_replay(task: Arc<Task>, setup: &Setup, mut earlier: Vec<Answer>) -> Option<Self> {
        let mut conversation = Conversation::new(task, setup);
        let last = earlier.pop()?;
        if conversation.replay(&earlier).is_some() {
            return None;
        }
        let conclusion = conversation.take(&last)?;
        Some(Self {
            earlier,
            ..Self::new(last, conclusion)
        })
    }

    pub fn answers(&self) -> impl Iterator<Item = &Answer> {
        self.earlier.iter().chain([&self.answer])
    }

    /// Whether the output limit, the context or the time limit cut the answer short.
    pub(crate) fn was_limited(&self) -> bool {
        match self.answer.finish {
            Ending::ContextOverflow => true,
            Ending::Length if matches!(self.verdict, Verdict::Sealed(_)) => true,
            Ending::Length => matches!(
                self.verdict.reason(),
                Some(Reason::Truncated | Reason::OutOfTime)
            ),
            Ending::Stop | Ending::Refused => false,
        }
    }
}

#[derive(Debug, Clone)]
pub enum Event {
    Answered(Graded),
    /// A new verdict on an earlier answer, which was not paid for again.
    Regraded(Graded),
    /// An answer after which the conversation goes on.
    Turn(Answer),
    /// An earlier answer, which no longer ends its conversation.
    Reopened(Answer),
    /// What went wrong at the provider, in one attempt or in the last of several.
    Fault(Failure),
}

#[derive(Debug, Clone)]
pub struct Entry {
    pub question: Question,
    /// Of an answer in a conversation. It counts from 0.
    pub turn: Option<u32>,
    pub event: Event,
}

/// The layout of a line. Its event shows in which fields it has.
#[derive(Serialize, Deserialize)]
struct Stored<'a, V> {
    id: Cow<'a, str>,
    #[serde(default)]
    repeat: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    turn: Option<u32>,
    #[serde(flatten)]
    answer: Cow<'a, Answer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict: Option<V>,
    #[serde(skip_serializing_if = "Option::is_none")]
    conversation: Option<Cow<'a, Tally>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Cow<'a, str>>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    regraded: bool,
}

impl Entry {
    pub(crate) fn answered(question: Question, answer: Answer, verdict: Verdict) -> Self {
        let tally = None;
        Self {
            question,
            turn: None,
            event: Event::Answered(Graded::new(answer, Conclusion { verdict, tally })),
        }
    }

    pub(crate) fn fault(question: Question, failure: Failure) -> Self {
        Self {
            question,
            turn: None,
            event: Event::Fault(failure),
        }
    }

    pub fn graded(&self) -> Option<&Graded> {
        match &self.event {
            Event::Answered(graded) | Event::Regraded(graded) => Some(graded),
            Event::Turn(_) | Event::Reopened(_) | Event::Fault(_) => None,
        }
    }

    /// Reads the verdict as its benchmark's, so that a damaged one is named by its field.
    pub(crate) fn read(benchmark: Benchmark, is_round: bool, line: &jsonl::Line) -> Result<Self> {
        match benchmark {
            Benchmark::Edit if is_round => Self::read_as(line, |sealed_or_not| sealed_or_not),
            Benchmark::Edit | Benchmark::Reach => Self::read_as(line, Verdict::Edit),
            Benchmark::Complete | Benchmark::Pipeline => Self::read_as(line, Verdict::Line),
            Benchmark::Retrieve => Self::read_as(line, Verdict::Rank),
        }
    }

    fn read_as<V: DeserializeOwned>(line: &jsonl::Line, wrap: fn(V) -> Verdict) -> Result<Self> {
        let stored: Stored<V> = line.parse()?;
        let answer = stored.answer.into_owned();
        let tally = stored.conversation.map(Cow::into_owned);
        let conclusion = stored
            .verdict
            .map(wrap)
            .map(|verdict| Conclusion { verdict, tally });
        let event = match conclusion {
            Some(conclusion) if stored.regraded => Event::Regraded(Graded::new(answer, conclusion)),
            Some(conclusion) => Event::Answered(Graded::new(answer, conclusion)),
            None if stored.regraded => Event::Reopened(answer),
            None if stored.turn.is_some() => Event::Turn(answer),
            None => Event::Fault(Failure::new(stored.error.unwrap_or_default(), answer.usage)),
        };
        let question = Question {
            id: stored.id.into_owned(),
            repeat: stored.repeat,
        };
        Ok(Self {
            question,
            turn: stored.turn,
            event,
        })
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
            Event::Turn(answer) | Event::Reopened(answer) => (Cow::Borrowed(answer), None),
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
            turn: self.turn,
            answer,
            verdict: graded.map(|graded| &graded.verdict),
            conversation: graded.and_then(|graded| graded.tally.as_ref().map(Cow::Borrowed)),
            error,
            regraded: matches!(self.event, Event::Regraded(_) | Event::Reopened(_)),
        };
        stored.serialize(serializer)
    }
}
