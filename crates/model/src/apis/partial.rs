//! An answer while its pieces arrive.

use repobench_common::{Ending, MAX_REPLY_BYTES};
use serde_json::Value;

use crate::answer::{Answer, Usage};
use crate::fault::Fault;

/// Finish reasons by which a server says that it gave up.
const ABORTS: [&str; 6] = [
    "abort",
    "cancelled",
    "insufficient_system_resource",
    "OTHER",
    "load",
    "unload",
];

#[derive(Default)]
pub struct Partial {
    pub text: String,
    reasoning: String,
    pub finish: Option<Ending>,
    pub usage: Usage,
    /// What earlier requests for the same answer used.
    earlier_usage: Option<Usage>,
    /// The token with which to ask for the rest.
    pub continuation: Option<Value>,
}

impl Partial {
    pub fn push_text(&mut self, piece: &Value) {
        push(&mut self.text, piece);
    }

    pub fn push_reasoning(&mut self, piece: &Value) {
        push(&mut self.reasoning, piece);
    }

    /// Takes the provider's finish reason, if the event holds one.
    pub fn end(&mut self, reason: Option<&str>) -> Result<(), Fault> {
        let Some(word) = reason.filter(|word| !word.is_empty()) else {
            return Ok(());
        };
        if ABORTS.contains(&word) || word.contains("error") {
            let message = format!("the provider ended the reply with `{word}`");
            return Err(Fault::passing(message));
        }
        // A refusal is often followed by an ordinary stop.
        if self.finish != Some(Ending::Refused) {
            self.finish = Some(Ending::from(Some(word.to_owned())));
        }
        Ok(())
    }

    /// For a response that is known to be whole, but may name no finish reason.
    pub fn stop_if_answered(&mut self) {
        if !self.text.is_empty() {
            self.finish.get_or_insert(Ending::Stop);
        }
    }

    pub fn has_ended(&self) -> bool {
        self.finish.is_some()
    }

    /// Makes room for the usage of the request that continues the answer.
    pub fn begin_next_request(&mut self) {
        self.earlier_usage = Some(self.total_usage());
        self.usage = Usage::default();
    }

    pub fn into_answer(self) -> Result<Answer, Fault> {
        let Some(finish) = self.finish else {
            return Err(Fault::passing("the response ended before the reply did"));
        };
        Ok(Answer {
            usage: self.total_usage(),
            reasoning: self.reasoning,
            ..Answer::of(self.text, finish)
        })
    }

    fn total_usage(&self) -> Usage {
        let Some(earlier) = self.earlier_usage else {
            return self.usage;
        };
        Usage {
            input: sum(earlier.input, self.usage.input),
            cached: sum(earlier.cached, self.usage.cached),
            output: sum(earlier.output, self.usage.output),
            reasoning: sum(earlier.reasoning, self.usage.reasoning),
            cost: None,
        }
    }
}

fn push(buffer: &mut String, piece: &Value) {
    // One byte over the limit is enough for the grader to refuse it.
    if buffer.len() <= MAX_REPLY_BYTES {
        buffer.push_str(piece.as_str().unwrap_or_default());
    }
}

fn sum(first: Option<u64>, second: Option<u64>) -> Option<u64> {
    match (first, second) {
        (Some(first), Some(second)) => Some(first.saturating_add(second)),
        _ => first.or(second),
    }
}
