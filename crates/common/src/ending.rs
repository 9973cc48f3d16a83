//! How a reply ended.

use serde::{Deserialize, Serialize};

/// How a reply ended, as its provider reports it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", from = "Option<String>")]
pub enum Ending {
    #[default]
    Stop,
    Length,
    Refused,
    ContextOverflow,
}

impl From<Option<String>> for Ending {
    /// Reads each provider's word for it. An unknown word is an ordinary end.
    fn from(word: Option<String>) -> Self {
        let word = word.unwrap_or_default().to_lowercase().replace('-', "_");
        match word.as_str() {
            "length"
            | "max_tokens"
            | "max_output_tokens"
            | "limit"
            | "truncated"
            | "model_context_window_exceeded" => Self::Length,
            "refused" | "refusal" | "content_filter" | "safety" | "recitation"
            | "prohibited_content" | "blocklist" | "spii" => Self::Refused,
            "context_overflow" => Self::ContextOverflow,
            _ => Self::Stop,
        }
    }
}
