//! What follows the prompt in a conversation.

use std::sync::Arc;

use repobench_common::Message;
use repobench_common::tools::{Tool, ToolCall, ToolResult, Toolset};

use crate::answer::Answer;

/// Several APIs reject a turn without content.
pub const NO_TEXT: &str = "(no reply)";

#[derive(Clone, Default)]
pub struct Dialogue {
    pub offer: Option<Offer>,
    pub turns: Vec<Arc<Turn>>,
}

/// The tools that the model may call.
#[derive(Clone)]
pub struct Offer {
    /// It says which of a provider's built-in tools fits.
    pub toolset: Toolset,
    pub tools: Vec<Tool>,
}

/// What the model said, and what it was told.
pub struct Turn {
    pub answer: Answer,
    pub response: Response,
}

pub enum Response {
    Text(String),
    /// One for each call, in order.
    Results(Vec<ToolResult>),
}

impl Turn {
    pub fn results(&self) -> impl Iterator<Item = (&ToolCall, &ToolResult)> {
        let results = match &self.response {
            Response::Results(results) => results.as_slice(),
            Response::Text(_) => &[],
        };
        self.answer.calls.iter().zip(results)
    }

    pub(crate) fn reply_or_stand_in(&self) -> &str {
        let reply = self.answer.reply.as_str();
        if reply.trim().is_empty() {
            NO_TEXT
        } else {
            reply
        }
    }

    /// The turn as plain text, for a model that takes nothing else.
    pub(crate) fn messages(&self) -> [Message; 2] {
        [
            Message::new("assistant", self.reply_or_stand_in()),
            Message::new("user", self.response.text()),
        ]
    }

    pub(crate) fn bytes(&self) -> usize {
        let calls = self.answer.calls.iter().map(|call| call.arguments.len());
        let said = self.answer.reply.len() + self.answer.reasoning.len() + calls.sum::<usize>();
        said + self.response.text().len()
    }
}

impl Response {
    pub fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Results(results) => results.iter().map(|result| result.text.as_str()).collect(),
        }
    }
}
