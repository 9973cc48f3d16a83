//! The finish reasons that we know. Any other is a fault.

use repobench_common::Ending;

use crate::answer::Remark;

pub struct Finish {
    pub ending: Ending,
    pub remark: Option<Remark>,
}

impl Finish {
    pub fn named(word: &str) -> Option<Self> {
        let (ending, remark) = match word.to_lowercase().as_str() {
            "stop" | "end_turn" | "stop_sequence" | "eos" | "eos_token" => (Ending::Stop, None),
            word if promises_calls(word) || is_unreadable_call(word) => {
                (Ending::Stop, Some(Remark::CalledTools))
            }
            "length"
            | "max_tokens"
            | "max_output_tokens"
            | "model_length"
            | "model_context_window_exceeded" => (Ending::Length, None),
            "repetition" => (Ending::Length, Some(Remark::Looped)),
            "refusal" | "content_filter" | "safety" | "recitation" | "prohibited_content"
            | "blocklist" | "spii" | "language" | "escalation" => (Ending::Refused, None),
            _ => return None,
        };
        Some(Self { ending, remark })
    }
}

pub fn promises_calls(word: &str) -> bool {
    matches!(
        word.to_lowercase().as_str(),
        "tool_calls" | "tool_use" | "function_call"
    )
}

/// Gemini keeps back a call that it cannot read.
pub fn is_unreadable_call(word: &str) -> bool {
    matches!(
        word.to_lowercase().as_str(),
        "unexpected_tool_call" | "malformed_function_call"
    )
}
