//! An answer while its pieces arrive.

use repobench_common::{Ending, MAX_REPLY_BYTES};
use serde_json::Value;

use super::finish::{Finish, is_unreadable_call, promises_calls};
use super::turns::pieces::{Pieces, Said};
use crate::answer::{Answer, Remark, Usage};
use crate::dialogue::Dialogue;
use crate::errors::diagnosis::Diagnosis;
use crate::errors::evidence::shortened;
use crate::fault::Fault;
use crate::surrogates;

#[derive(Default)]
pub struct Partial {
    pub text: String,
    pub reasoning: String,
    finish: Option<Ending>,
    finish_reason: Option<String>,
    remarks: Vec<Remark>,
    pub usage: Usage,
    /// What earlier requests for the same answer used.
    earlier_usage: Usage,
    /// The response has reached its API's end marker.
    pub is_closed: bool,
    /// Gemini stopped early, and wants to be asked for the rest with its token.
    pub is_paused: bool,
    pub continuation: Option<Value>,
    /// The Responses items that comment on the work, and are no part of the answer.
    pub commentary: Vec<Value>,
    pub repeats: Repeats,
    /// Only a conversation keeps them.
    pub pieces: Option<Pieces>,
}

/// The last token, and how often it has come in a row.
#[derive(Default)]
pub struct Repeats {
    token: String,
    pub count: usize,
}

impl Repeats {
    pub fn note(&mut self, token: &str) {
        if token != self.token {
            token.clone_into(&mut self.token);
            self.count = 0;
        }
        self.count += 1;
    }
}

impl Partial {
    pub fn after(dialogue: Option<&Dialogue>) -> Self {
        Self {
            pieces: dialogue.map(Pieces::after),
            ..Self::default()
        }
    }

    pub fn push_text(&mut self, piece: &Value) {
        push(&mut self.text, piece);
    }

    pub fn push_reasoning(&mut self, piece: &Value) {
        push(&mut self.reasoning, piece);
    }

    /// Of text, reasoning and calls.
    pub fn bytes(&self) -> usize {
        let of_calls = self.pieces.as_ref().map_or(0, |pieces| pieces.bytes);
        self.text.len() + self.reasoning.len() + of_calls
    }

    fn has_tools(&self) -> bool {
        self.pieces.as_ref().is_some_and(|pieces| pieces.has_tools)
    }

    fn has_content(&self) -> bool {
        !self.text.is_empty() || (self.has_tools() && self.remarks.contains(&Remark::CalledTools))
    }

    pub fn remark(&mut self, remark: Remark) {
        if !self.remarks.contains(&remark) {
            self.remarks.push(remark);
        }
    }

    /// Takes the provider's finish reason, if the event holds one.
    pub fn end(&mut self, reason: &Value) -> Result<(), Fault> {
        if reason.is_null() || reason == "" {
            return Ok(());
        }
        let word = reason.as_str().unwrap_or_default();
        let finish = Finish::named(word).ok_or_else(|| unknown_end(reason))?;
        self.finish_as(finish.ending);
        self.finish_reason = Some(word.to_owned());
        if let Some(remark) = finish.remark {
            self.remark(remark);
        }
        Ok(())
    }

    pub fn finish_as(&mut self, ending: Ending) {
        // A refusal or a cut is often followed by an ordinary stop.
        if matches!(self.finish, None | Some(Ending::Stop)) {
            self.finish = Some(ending);
        }
    }

    pub fn has_ended(&self) -> bool {
        self.finish.is_some() || self.is_paused
    }

    /// Whether the provider has said that the model was cut off or refused.
    pub fn has_failed(&self) -> bool {
        self.finish.is_some_and(|finish| finish != Ending::Stop)
    }

    /// Ends the answer with an error that is the model's. Any other is given back.
    fn end_with(&mut self, diagnosis: Diagnosis) -> Result<(), Diagnosis> {
        match diagnosis {
            Diagnosis::Refused => self.finish_as(Ending::Refused),
            Diagnosis::CutOff => self.finish_as(Ending::Length),
            Diagnosis::Looped => {
                self.remark(Remark::Looped);
                self.finish_as(Ending::Length);
            }
            // The prompt did fit, for the model began to answer it.
            Diagnosis::TooLong(excess) if self.bytes() > 0 => {
                if !excess.is_context {
                    return Err(Fault::passing(excess.message).into());
                }
                self.finish_as(Ending::Length);
            }
            Diagnosis::UnreadableCall(_) if self.has_tools() => {
                self.remark(Remark::UnreadableCall);
                self.finish_as(Ending::Stop);
            }
            Diagnosis::UnreadableCall(fault) => return Err(fault.into()),
            Diagnosis::TooLong(_) | Diagnosis::Fault(_) => return Err(diagnosis),
        }
        self.is_paused = false;
        Ok(())
    }

    /// Makes ready for the request that continues the answer.
    pub fn begin_next_request(&mut self) {
        self.earlier_usage = self.total_usage();
        self.usage = Usage::default();
        self.is_paused = false;
    }

    pub fn total_usage(&self) -> Usage {
        self.earlier_usage + self.usage
    }

    /// `close` joins the pieces of a conversation's turn, as its API has them.
    pub(super) fn into_answer(
        mut self,
        reading: Result<(), Diagnosis>,
        close: impl FnOnce(Pieces, &Answer) -> Said,
    ) -> Result<Answer, Diagnosis> {
        reading.or_else(|diagnosis| self.end_with(diagnosis))?;
        if self.finish.is_none() && self.is_closed && self.has_content() {
            self.remark(Remark::NoFinishReason);
            self.finish_as(Ending::Stop);
        }
        let Some(finish) = self.finish else {
            return Err(Fault::passing("the response ended before the reply did").into());
        };
        let mut answer = Answer {
            usage: self.total_usage(),
            reasoning: self.reasoning,
            finish_reason: self.finish_reason,
            remarks: self.remarks,
            ..Answer::of(self.text, finish)
        };
        if let Some(pieces) = self.pieces {
            add_turn(&mut answer, pieces, close)?;
        }
        answer.for_each_text(&mut |text| *text = surrogates::rejoined(std::mem::take(text)));
        Ok(answer)
    }
}

fn add_turn(
    answer: &mut Answer,
    pieces: Pieces,
    close: impl FnOnce(Pieces, &Answer) -> Said,
) -> Result<(), Fault> {
    if pieces.is_flooded() {
        answer.finish = Ending::Length;
        return Ok(());
    }
    let has_tools = pieces.has_tools;
    let announced = pieces.announced_calls;
    let Said { calls, native } = close(pieces, answer);
    if !has_tools {
        // A call that no result follows would spoil the history.
        if calls.is_empty() {
            answer.native = native;
        }
        return Ok(());
    }
    answer
        .remarks
        .retain(|remark| *remark != Remark::CalledTools);
    let word = answer.finish_reason.as_deref().unwrap_or_default();
    if is_unreadable_call(word) {
        answer.remarks.push(Remark::UnreadableCall);
    } else if promises_calls(word) && calls.is_empty() {
        return Err(Fault::passing(
            "the reply ended for a tool call, but held none",
        ));
    } else if calls.len() < announced && answer.finish == Ending::Stop {
        return Err(Fault::passing(
            "the reply announced a tool call that never came whole",
        ));
    }
    if !answer.remarks.contains(&Remark::UnreadableCall) {
        answer.calls = calls;
        answer.native = native;
    }
    Ok(())
}

pub fn unknown_end(reason: &Value) -> Fault {
    let reason = reason.to_string();
    Fault::passing(format!(
        "the provider ended the reply with {}",
        shortened(&reason)
    ))
}

fn push(buffer: &mut String, piece: &Value) {
    let piece = piece.as_str().unwrap_or_default();
    // One character over the limit is enough for the grader to refuse it.
    let room = (MAX_REPLY_BYTES + 1).saturating_sub(buffer.len());
    buffer.push_str(&piece[..piece.ceil_char_boundary(room)]);
}
