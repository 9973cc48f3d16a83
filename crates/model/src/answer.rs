//! What a model answers, and the tokens that it took.

use std::ops::Add;

use repobench_common::tools::ToolCall;
use repobench_common::{Ending, FolderChanges};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Tokens as the provider counted them.
/// `input` includes `cached` and `cache_writes`, and `output` includes `reasoning`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    #[serde(alias = "input_tokens", alias = "prompt_tokens")]
    pub input: Option<u64>,
    pub cached: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cache_writes: Option<u64>,
    /// Those of the writes that are kept for an hour, which costs more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub long_cache_writes: Option<u64>,
    #[serde(alias = "output_tokens", alias = "completion_tokens")]
    pub output: Option<u64>,
    pub reasoning: Option<u64>,
    /// In US dollars, where the provider says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
}

impl Usage {
    /// Whether there is nothing to pay for.
    pub fn is_empty(&self) -> bool {
        self.input.unwrap_or(0) == 0
            && self.output.unwrap_or(0) == 0
            && self.cost.unwrap_or(0.0) == 0.0
    }
}

impl Add for Usage {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let sum = |first: Option<u64>, second| {
            first.into_iter().chain(second).reduce(u64::saturating_add)
        };
        Self {
            input: sum(self.input, other.input),
            cached: sum(self.cached, other.cached),
            cache_writes: sum(self.cache_writes, other.cache_writes),
            long_cache_writes: sum(self.long_cache_writes, other.long_cache_writes),
            output: sum(self.output, other.output),
            reasoning: sum(self.reasoning, other.reasoning),
            cost: self.cost.into_iter().chain(other.cost).reduce(f64::add),
        }
    }
}

/// Something about an answer's end that a reader of the score should know.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Remark {
    NoFinishReason,
    /// Although it was offered none.
    CalledTools,
    /// The server stopped it for repeating itself.
    Looped,
    /// The provider could not read the model's tool call.
    UnreadableCall,
    /// The agent was ended at its time limit.
    TimedOut,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Answer {
    pub reply: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub reasoning: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<ToolCall>,
    /// In a conversation: the answer in its API's own items, as they go back with the next turn.
    /// They hold the signed or encrypted reasoning.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub native: Vec<Value>,
    /// Of an agent, whose `reply` is only what it printed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<FolderChanges>,
    pub finish: Ending,
    /// The provider's own word.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finish_reason: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<Remark>,
    pub usage: Usage,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latency_ms: Option<u64>,
    /// The output limit that this request carried.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_limit: Option<u32>,
}

impl Answer {
    pub fn of(reply: impl Into<String>, finish: Ending) -> Self {
        Self {
            reply: reply.into(),
            finish,
            ..Self::default()
        }
    }

    /// Whether the provider said that the model had finished.
    pub fn has_named_stop(&self) -> bool {
        self.finish == Ending::Stop && self.finish_reason.is_some()
    }

    pub fn lacks_finish(&self) -> bool {
        self.remarks.contains(&Remark::NoFinishReason)
    }

    /// Every text in it that the model may have written.
    pub fn for_each_text(&mut self, visit: &mut dyn FnMut(&mut String)) {
        visit(&mut self.reply);
        visit(&mut self.reasoning);
        for call in &mut self.calls {
            visit(&mut call.name);
            visit(&mut call.arguments);
        }
        for item in &mut self.native {
            for_each_string(item, visit);
        }
        if let Some(changes) = &mut self.changes {
            let texts = changes.files.values_mut().flatten();
            texts.chain(&mut changes.refusal).for_each(visit);
        }
    }

    pub fn is_blank(&self) -> bool {
        self.reply.is_empty() && self.calls.is_empty() && self.changes.is_none()
    }

    /// A prompt that was turned away has no usage, and costs nothing.
    pub fn is_free(&self) -> bool {
        matches!(self.finish, Ending::ContextOverflow | Ending::Refused)
            && self.is_blank()
            && self.usage.is_empty()
    }
}

fn for_each_string(value: &mut Value, visit: &mut dyn FnMut(&mut String)) {
    match value {
        Value::String(text) => visit(text),
        Value::Array(items) => items
            .iter_mut()
            .for_each(|item| for_each_string(item, visit)),
        Value::Object(fields) => fields
            .values_mut()
            .for_each(|field| for_each_string(field, visit)),
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}
