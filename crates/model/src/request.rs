//! What a model is asked.

use repobench_common::Message;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Prompt {
    Chat(Vec<Message>),
    /// Text for a base model to continue.
    Raw(String),
}

impl Prompt {
    pub fn text(&self) -> String {
        match self {
            Self::Chat(messages) => Message::joined(messages),
            Self::Raw(text) => text.clone(),
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Chat(messages) => messages.iter().map(|message| message.content.len()).sum(),
            Self::Raw(text) => text.len(),
        }
    }
}

pub struct Request {
    pub prompt: Prompt,
    /// What `control/reference` answers. No other model sees it.
    pub reference: String,
    /// What `control/slip-P` answers, given P. `None` for a task without steps.
    pub with_slips: Box<dyn Fn(f64) -> Option<String> + Send + Sync>,
    /// Lets an in-process model stop once more text could not change the verdict.
    pub is_enough: Box<dyn Fn(&str) -> bool + Send + Sync>,
}

impl Request {
    pub fn new(prompt: Prompt, reference: &str) -> Self {
        Self {
            prompt,
            reference: reference.to_owned(),
            with_slips: Box::new(|_| None),
            is_enough: Box::new(|_| false),
        }
    }
}
