//! How a run puts its tasks to the model.

use std::fmt;

use anyhow::Result;
use repobench_common::Message;
use repobench_common::tools::Toolset;
use repobench_edit::interact::Assignment;
use serde::{Deserialize, Serialize};

use crate::fingerprint::Fingerprint;

const DIGITS_OF_A_PROMPT: usize = 6;
/// Twice what the hardest standard task takes at one call a turn.
pub const TURNS_WITH_TOOLS: u32 = 100;
pub const MOST_TURNS: u32 = 1_000;
/// In a user's system prompt, it stands for ours.
pub const OUR_PROMPT: &str = "{{default}}";

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "name", rename_all = "kebab-case")]
pub enum Mode {
    #[default]
    OneReply,
    /// A reply that cannot be applied is sent back.
    Turns {
        turns: u32,
    },
    Tools {
        toolset: Toolset,
        turns: u32,
    },
    Agent,
}

impl Mode {
    pub fn is_one_reply(&self) -> bool {
        *self == Self::OneReply
    }

    /// Whether the model writes its edits as text, in the task's format.
    pub fn has_format(self) -> bool {
        matches!(self, Self::OneReply | Self::Turns { .. })
    }

    /// Its name in JSON, in CSV and in the names of boards.
    pub fn code(self) -> String {
        match self {
            Self::OneReply => "one-reply".to_owned(),
            Self::Turns { turns } => format!("turns-{turns}"),
            Self::Tools {
                toolset,
                turns: TURNS_WITH_TOOLS,
            } => format!("tools-{toolset}"),
            Self::Tools { toolset, turns } => format!("tools-{toolset}-turns-{turns}"),
            Self::Agent => "agent".to_owned(),
        }
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::OneReply => write!(formatter, "in one reply"),
            Self::Turns { turns } => write!(formatter, "in up to {turns} turns"),
            Self::Tools {
                toolset,
                turns: TURNS_WITH_TOOLS,
            } => write!(formatter, "with {toolset} tools"),
            Self::Tools { toolset, turns } => {
                write!(formatter, "with {toolset} tools, turn limit {turns}")
            }
            Self::Agent => write!(formatter, "as an agent"),
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Setup {
    #[serde(skip_serializing_if = "Mode::is_one_reply")]
    pub mode: Mode,
    /// The user's own, in place of ours.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub system_prompt: Option<String>,
}

impl Setup {
    pub fn is_plain(&self) -> bool {
        *self == Self::default()
    }

    /// A short name for the user's own system prompt.
    pub fn prompt_digest(&self) -> Option<String> {
        let mut fingerprint = Fingerprint::default();
        fingerprint.add("", self.system_prompt.as_ref()?);
        Some(fingerprint.hex()[..DIGITS_OF_A_PROMPT].to_owned())
    }

    /// The messages that open a conversation. `given` are the task's own.
    pub(crate) fn messages(
        &self,
        assignment: Assignment,
        given: &[Message],
    ) -> Result<Vec<Message>> {
        let messages = match self.mode {
            Mode::OneReply | Mode::Turns { .. } => given.to_vec(),
            Mode::Tools { turns, .. } => assignment.prompt_for_tools(turns)?,
            Mode::Agent => assignment.prompt_for_agent()?,
        };
        let Some(own) = &self.system_prompt else {
            return Ok(messages);
        };
        let (ours, mut rest): (Vec<Message>, Vec<Message>) = messages
            .into_iter()
            .partition(|message| message.role == "system");
        // The grader enforces the echo limits, so the model must be told of them somewhere.
        if self.mode.has_format()
            && !own.contains(OUR_PROMPT)
            && let Some((last, rule)) = rest.last_mut().zip(assignment.echo_rule())
        {
            last.content += &format!("\n\n{rule}");
        }
        let system = own.replace(OUR_PROMPT, &Message::joined(&ours));
        rest.insert(0, Message::new("system", system));
        Ok(rest)
    }
}
