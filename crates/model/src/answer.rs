//! What a model answers, and the tokens that it took.

use repobench_common::Ending;
use serde::{Deserialize, Serialize};

/// Tokens as the provider counted them.
/// `input` includes `cached`, and `output` includes `reasoning`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    #[serde(alias = "input_tokens", alias = "prompt_tokens")]
    pub input: Option<u64>,
    pub cached: Option<u64>,
    #[serde(alias = "output_tokens", alias = "completion_tokens")]
    pub output: Option<u64>,
    pub reasoning: Option<u64>,
    /// In US dollars, where the provider says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Answer {
    pub reply: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub reasoning: String,
    pub finish: Ending,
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
}
