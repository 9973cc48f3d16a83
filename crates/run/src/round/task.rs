//! A task of which only the prompt is known, and how it is asked for.

use repobench_common::Message;
use repobench_edit::{Difficulty, Family, Slot};
use repobench_patch::Format;
use repobench_syntax::Language;
use serde::{Deserialize, Serialize};

use super::notice::Notice;

const DIGITS_OF_A_ROUND: usize = 8;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SealedTask {
    pub id: String,
    pub edition: u32,
    pub family: Family,
    pub language: Language,
    pub difficulty: Difficulty,
    pub format: Format,
    pub messages: Vec<Message>,
}

/// It stands in the log until the seeds are revealed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SealedVerdict {
    pub id: String,
    pub sealed: bool,
}

#[derive(Serialize, Deserialize)]
pub struct AttemptRequest {
    pub model: String,
    /// Drawn by the client. With the same one, it may fetch the prompts again.
    pub attempt: String,
}

#[derive(Serialize, Deserialize)]
pub struct Prompts {
    pub tasks: Vec<SealedTask>,
}

/// The seed's place in the round, from 0, stands for the seed.
pub fn sealed_id(notice: &Notice, place: usize, slot: &Slot) -> String {
    let Slot {
        family,
        difficulty,
        language,
        format,
        ..
    } = slot;
    let round = &notice.commitment;
    format!(
        "r{round:.DIGITS_OF_A_ROUND$}-{}-{family}-{difficulty}-{language}-{format}",
        place + 1
    )
}

impl SealedTask {
    pub fn of(notice: &Notice, place: usize, slot: &Slot) -> Self {
        Self {
            id: sealed_id(notice, place, slot),
            edition: notice.edition,
            family: slot.family,
            language: slot.language,
            difficulty: slot.difficulty,
            format: slot.format,
            messages: slot.generate().task.messages,
        }
    }

    pub(crate) fn verdict(&self) -> SealedVerdict {
        SealedVerdict {
            id: self.id.clone(),
            sealed: true,
        }
    }
}
