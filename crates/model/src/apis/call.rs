//! What the body of a request is made from.

use repobench_common::Message;

use crate::dialogue::Dialogue;
use crate::request::Prompt;
use crate::settings::Settings;

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub settings: &'a Settings,
    pub prompt: &'a Prompt,
    pub dialogue: Option<&'a Dialogue>,
    /// Of output tokens.
    pub limit: Option<u32>,
    /// Summaries of the reasoning keep a stream alive, but not every account may have them.
    pub asks_for_summaries: bool,
    /// Of the run, or of this conversation once it is longer. In bytes.
    pub longest_prompt: usize,
}

/// A chat, for APIs that take the system message apart from the rest.
pub struct SplitChat {
    pub system: Option<String>,
    pub turns: Vec<Message>,
}

impl<'a> Call<'a> {
    pub fn new(settings: &'a Settings, prompt: &'a Prompt) -> Self {
        Self {
            settings,
            prompt,
            dialogue: None,
            limit: Some(settings.api_output_limit()),
            asks_for_summaries: false,
            longest_prompt: prompt.bytes(),
        }
    }

    pub fn with(self, dialogue: &'a Dialogue) -> Self {
        let turns: usize = dialogue.turns.iter().map(|turn| turn.bytes()).sum();
        Self {
            dialogue: Some(dialogue),
            longest_prompt: self.longest_prompt.max(self.prompt.bytes() + turns),
            ..self
        }
    }

    pub fn has_first_limit(&self) -> bool {
        self.limit == Some(self.settings.api_output_limit())
    }

    /// The name without its provider.
    pub fn model(&self) -> &str {
        let parts = self.settings.model.split_once('/');
        parts.map_or("", |(_, name)| name)
    }

    pub fn messages(&self) -> Vec<Message> {
        match self.prompt {
            Prompt::Chat(messages) => messages.clone(),
            other => vec![Message::new("user", other.text())],
        }
    }

    /// The text to continue, and for infill the text to arrive at.
    pub fn prefix_and_suffix(&self) -> (String, Option<&str>) {
        match self.prompt {
            Prompt::Infill(gap) => (gap.prefix.clone(), Some(&gap.suffix)),
            other => (other.text(), None),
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
}
