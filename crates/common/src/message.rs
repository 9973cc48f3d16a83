//! A turn of a chat.

use serde::{Deserialize, Serialize};

/// One turn of a chat.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Message {
    /// `system` or `user`.
    pub role: String,
    /// The text.
    pub content: String,
}

impl Message {
    #[doc(hidden)]
    pub fn new(role: &str, content: impl Into<String>) -> Self {
        Self {
            role: role.to_owned(),
            content: content.into(),
        }
    }

    /// A chat as one text.
    #[doc(hidden)]
    pub fn joined(messages: &[Self]) -> String {
        let contents: Vec<&str> = messages.iter().map(|turn| turn.content.as_str()).collect();
        contents.join("\n\n")
    }
}
