//! What the body of a request is made from.

use repobench_common::Message;

use crate::request::Prompt;
use crate::settings::Settings;

pub struct Call<'a> {
    pub settings: &'a Settings,
    pub prompt: &'a Prompt,
    /// Of output tokens.
    pub limit: Option<u32>,
}

/// A chat, for APIs that take the system message apart from the rest.
pub struct SplitChat {
    pub system: Option<String>,
    pub turns: Vec<Message>,
}

impl Call<'_> {
    /// The name without its provider.
    pub fn model(&self) -> &str {
        let parts = self.settings.model.split_once('/');
        parts.map_or("", |(_, name)| name)
    }

    pub fn messages(&self) -> Vec<Message> {
        match self.prompt {
            Prompt::Chat(messages) => messages.clone(),
            Prompt::Raw(text) => vec![Message::new("user", text)],
        }
    }

    pub fn split_chat(&self) -> SplitChat {
        let (system, turns): (Vec<Message>, Vec<Message>) = self
            .messages()
            .into_iter()
            .partition(|message| message.role == "system");
        SplitChat {
            system: (!system.is_empty()).then(|| Message::joined(&system)),
            turns,
        }
    }

    /// The effort, if it is given as a number of tokens.
    pub fn thinking_budget(&self) -> Option<i64> {
        self.settings.effort.as_ref()?.parse().ok()
    }
}
