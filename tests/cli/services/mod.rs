//! The five APIs as mocks that hold a conversation, and reject a history that the service would.

mod histories;
mod streams;

use serde_json::Value;

use crate::mock::{Mock, rejection};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Service {
    Chat,
    Responses,
    Anthropic,
    Gemini,
    Ollama,
}

pub const SERVICES: [Service; 5] = [
    Service::Chat,
    Service::Responses,
    Service::Anthropic,
    Service::Gemini,
    Service::Ollama,
];

/// What the model says in one turn.
#[derive(Default)]
pub struct Move {
    pub text: String,
    /// Each with its name, and its arguments as text.
    pub calls: Vec<(String, String)>,
}

/// A request, as the model sees it.
pub struct History {
    pub prompt: String,
    /// For each turn so far, what the model was told: the calls' results, or one text.
    pub told: Vec<Vec<String>>,
    pub has_built_in_tool: bool,
}

pub fn say(text: &str) -> Move {
    Move {
        text: text.to_owned(),
        ..Move::default()
    }
}

pub fn calling(calls: impl IntoIterator<Item = (&'static str, Value)>) -> Move {
    let calls = calls
        .into_iter()
        .map(|(name, arguments)| (name.to_owned(), arguments.to_string()));
    Move {
        calls: calls.collect(),
        ..Move::default()
    }
}

impl Service {
    pub fn start(self, model: impl Fn(&History) -> Move + Send + Sync + 'static) -> Mock {
        Mock::start(move |request, _| match self.read(&request.body) {
            Ok(history) => self.write(history.told.len(), &model(&history)),
            Err(fault) => rejection(400, &fault),
        })
    }

    pub fn flags(self, mock: &Mock) -> String {
        let model = match self {
            Self::Chat => "openrouter/m",
            Self::Responses => "openai/m --api responses",
            Self::Anthropic => "anthropic/claude-opus-4-7",
            Self::Gemini => "google/m",
            Self::Ollama => "ollama/m",
        };
        format!("--model {model} --base-url {} --retries 0", mock.url)
    }
}

fn thought(turn: usize) -> String {
    format!("Thinking in turn {turn}. ")
}

fn signature(turn: usize) -> String {
    format!("c2lnbmVk+/{turn}==")
}

fn reasoning_item(turn: usize) -> Value {
    let id = format!("rs_{turn}");
    serde_json::json!({
        "type": "reasoning", "id": id, "summary": [], "encrypted_content": signature(turn),
    })
}
