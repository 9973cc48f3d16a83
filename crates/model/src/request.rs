//! What a model is asked.

use std::collections::BTreeMap;

use repobench_common::{Ending, Message};
use serde::{Deserialize, Serialize};

use crate::answer::Answer;
use crate::dialogue::Dialogue;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Prompt {
    Chat(Vec<Message>),
    /// Text for a base model to continue.
    Raw(String),
    Infill(Gap),
}

/// A gap for a provider's infill API to fill.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Gap {
    pub prefix: String,
    pub suffix: String,
    /// For an API that takes other files apart from the prefix.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<OtherFile>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct OtherFile {
    pub filename: String,
    pub text: String,
}

impl Gap {
    /// For a reader: no API is sent this.
    fn shown(&self) -> String {
        let file = |file: &OtherFile| format!("[{}]\n{}\n", file.filename, file.text);
        let files: String = self.files.iter().map(file).collect();
        format!("{files}{}[the gap]{}", self.prefix, self.suffix)
    }
}

impl Prompt {
    pub fn text(&self) -> String {
        match self {
            Self::Chat(messages) => Message::joined(messages),
            Self::Raw(text) => text.clone(),
            Self::Infill(gap) => gap.shown(),
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Chat(messages) => messages.iter().map(|message| message.content.len()).sum(),
            Self::Raw(text) => text.len(),
            Self::Infill(gap) => gap.shown().len(),
        }
    }
}

pub struct Request {
    pub prompt: Prompt,
    /// `None` if one reply is all that is asked for.
    pub dialogue: Option<Dialogue>,
    /// What an agent finds in its folder.
    pub files: BTreeMap<String, String>,
    /// What `control/reference` answers. No other model sees it.
    pub reference: String,
    /// What `control/slip-P` answers, given P. `None` for a task without steps.
    pub with_slips: Box<dyn Fn(f64) -> Option<String> + Send + Sync>,
    /// What a control says in this turn, given the reply that it has in mind.
    pub acting_out: Box<dyn Fn(String) -> Answer + Send + Sync>,
    /// Lets an in-process model stop once more text could not change the verdict.
    pub is_enough: Box<dyn Fn(&str) -> bool + Send + Sync>,
}

impl Request {
    pub fn new(prompt: Prompt, reference: &str) -> Self {
        Self {
            prompt,
            dialogue: None,
            files: BTreeMap::new(),
            acting_out: Box::new(|reply| Answer::of(reply, Ending::Stop)),
            reference: reference.to_owned(),
            with_slips: Box::new(|_| None),
            is_enough: Box::new(|_| false),
        }
    }

    /// The prompt with the turns so far, as plain text.
    pub fn whole_prompt(&self) -> Prompt {
        let mut prompt = self.prompt.clone();
        if let (Prompt::Chat(messages), Some(dialogue)) = (&mut prompt, &self.dialogue) {
            messages.extend(dialogue.turns.iter().flat_map(|turn| turn.messages()));
        }
        prompt
    }
}
