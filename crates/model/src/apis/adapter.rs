//! Chooses the API that a model speaks, and hands each job to that API's module.

use anyhow::{Result, bail};
use serde_json::Value;

use super::call::Call;
use super::json::{drop_unset, merge};
use super::partial::Partial;
use super::turns::pieces::{Pieces, Said};
use super::{anthropic, google, llama_infill, ollama, openai, responses, turns};
use crate::answer::Answer;
use crate::dialogue::Dialogue;
use crate::errors::diagnosis::{Diagnosis, classify_event};
use crate::provider::Provider;
use crate::settings::{Api, Settings};

#[derive(Clone, Copy, PartialEq)]
pub enum Adapter {
    Chat,
    Completions,
    Responses,
    Anthropic,
    Google,
    OllamaChat,
    OllamaRaw,
    LlamaInfill,
}

impl Adapter {
    pub fn of(settings: &Settings) -> Result<Self> {
        let (provider, _) = settings.provider()?;
        let api = settings.api.unwrap_or(Api::Chat);
        Ok(match (provider, api) {
            (Provider::Anthropic, Api::Chat) => {
                anthropic::check_budget(settings)?;
                Self::Anthropic
            }
            (Provider::Google, Api::Chat) => Self::Google,
            (Provider::Ollama, Api::Chat) => Self::OllamaChat,
            (Provider::Ollama, Api::Completions | Api::Infill) => Self::OllamaRaw,
            (Provider::LlamaCpp, Api::Infill) => Self::LlamaInfill,
            (Provider::Anthropic | Provider::Google | Provider::Ollama, _) => {
                bail!("{provider}/ has no `{api}` API. Leave out --api")
            }
            (_, Api::Chat) => Self::Chat,
            (_, Api::Responses) => Self::Responses,
            (_, Api::Completions | Api::Infill) => Self::Completions,
        })
    }

    /// Whether it takes one text to continue, and no messages.
    pub fn is_raw(self) -> bool {
        matches!(
            self,
            Self::Completions | Self::OllamaRaw | Self::LlamaInfill
        )
    }

    /// Without a limit, Anthropic refuses the request and raw completions stop after 16 tokens.
    pub fn needs_limit(self) -> bool {
        matches!(self, Self::Anthropic | Self::Completions)
    }

    pub fn url(self, base: &str, settings: &Settings) -> String {
        let root = base.trim_end_matches("/v1beta").trim_end_matches("/v1");
        let infills_at = |provider| settings.api == Some(Api::Infill) && settings.is(provider);
        match self {
            Self::Chat => format!("{base}/chat/completions"),
            Self::Completions if infills_at(Provider::Mistral) => format!("{base}/fim/completions"),
            Self::Completions if infills_at(Provider::DeepSeek) => {
                format!("{}/beta/completions", root.trim_end_matches("/beta"))
            }
            Self::LlamaInfill => format!("{root}/infill"),
            Self::Completions => format!("{base}/completions"),
            Self::Responses => format!("{base}/responses"),
            Self::Anthropic => format!("{root}/v1/messages"),
            Self::Google => google::url(root, settings),
            Self::OllamaChat => format!("{root}/api/chat"),
            Self::OllamaRaw => format!("{root}/api/generate"),
        }
    }

    pub fn body(self, call: &Call) -> Value {
        let is_raw = self.is_raw();
        let mut body = match self {
            Self::Chat | Self::Completions => openai::body(call, is_raw),
            Self::Responses => responses::body(call),
            Self::Anthropic => anthropic::body(call),
            Self::Google => google::body(call),
            Self::OllamaChat | Self::OllamaRaw => ollama::body(call, is_raw),
            Self::LlamaInfill => llama_infill::body(call),
        };
        if let Some(dialogue) = call.dialogue {
            self.extend(&mut body, dialogue, call);
        }
        if let Some(extra) = &call.settings.extra_body {
            merge(&mut body, Value::Object(extra.clone()));
        }
        drop_unset(&mut body);
        body
    }

    /// Adds the tools and the turns so far to a request.
    fn extend(self, body: &mut Value, dialogue: &Dialogue, call: &Call) {
        let is_openai = call.settings.is(Provider::OpenAi) || call.settings.is(Provider::Azure);
        match self {
            Self::Chat => turns::chat::extend(body, dialogue),
            Self::Responses => turns::responses::extend(body, dialogue, is_openai),
            Self::Anthropic => turns::anthropic::extend(body, dialogue, call.model()),
            Self::Google => turns::google::extend(body, dialogue),
            Self::OllamaChat => turns::ollama::extend(body, dialogue),
            Self::Completions | Self::OllamaRaw | Self::LlamaInfill => {}
        }
    }

    fn absorb_pieces(self, event: &Value, partial: &mut Partial) {
        let message = openai::message_in(event, partial);
        let Some(pieces) = partial
            .pieces
            .as_mut()
            .filter(|pieces| !pieces.is_flooded())
        else {
            return;
        };
        match self {
            Self::Chat => turns::chat::absorb(message, pieces),
            Self::Responses => turns::responses::absorb(event, pieces),
            Self::Anthropic => turns::anthropic::absorb(event, pieces),
            Self::Google => turns::google::absorb(event, pieces),
            Self::OllamaChat => turns::ollama::absorb(event, pieces),
            Self::Completions | Self::OllamaRaw | Self::LlamaInfill => {}
        }
    }

    /// `reading` is what came of reading the response.
    pub fn conclude(
        self,
        partial: Partial,
        reading: Result<(), Diagnosis>,
    ) -> Result<Answer, Diagnosis> {
        partial.into_answer(reading, |pieces, answer| self.close(pieces, answer))
    }

    fn close(self, pieces: Pieces, answer: &Answer) -> Said {
        match self {
            Self::Chat | Self::Completions | Self::LlamaInfill => {
                turns::chat::close(pieces, answer)
            }
            Self::Responses => turns::responses::close(pieces),
            Self::Anthropic => turns::anthropic::close(pieces),
            Self::Google => turns::google::close(pieces),
            Self::OllamaChat | Self::OllamaRaw => turns::ollama::close(pieces, answer),
        }
    }

    /// Adds a streamed event, or a whole response, to the answer.
    pub fn absorb(self, event: &Value, partial: &mut Partial) -> Result<(), Diagnosis> {
        self.absorb_usage(event, partial);
        if is_error(event) {
            partial.is_closed |= event["type"] == "response.failed";
            return Err(classify_event(&event.to_string()));
        }
        if partial.pieces.is_some() {
            self.absorb_pieces(event, partial);
        }
        let outcome = match self {
            Self::Chat | Self::Completions => openai::absorb(event, partial),
            Self::Responses => responses::absorb(event, partial),
            Self::Anthropic => anthropic::absorb(event, partial),
            Self::Google => google::absorb(event, partial),
            Self::OllamaChat | Self::OllamaRaw => ollama::absorb(event, partial),
            Self::LlamaInfill => llama_infill::absorb(event, partial),
        };
        outcome.map_err(Diagnosis::from)
    }

    /// An error may report usage too.
    pub fn absorb_usage(self, event: &Value, partial: &mut Partial) {
        let usage = match self {
            Self::Chat | Self::Completions => openai::usage(event),
            Self::Responses => responses::usage(event),
            Self::Anthropic => anthropic::usage(event, partial.usage),
            Self::Google => google::usage(event),
            Self::OllamaChat | Self::OllamaRaw => ollama::usage(event),
            Self::LlamaInfill => llama_infill::usage(event),
        };
        partial.usage = usage.unwrap_or(partial.usage);
    }

    /// For a response that ended in order, but before its reply did.
    pub fn explain_end(self, partial: &Partial) -> Result<(), Diagnosis> {
        if ollama::has_looped(partial) && matches!(self, Self::OllamaChat | Self::OllamaRaw) {
            return Err(Diagnosis::Looped);
        }
        Ok(())
    }

    /// Whether summaries of the reasoning must be asked for.
    pub fn has_summaries(self) -> bool {
        matches!(self, Self::Responses | Self::Anthropic | Self::Google)
    }
}

fn is_error(event: &Value) -> bool {
    !event["error"].is_null()
        || !event["choices"][0]["error"].is_null()
        || !event[0]["error"].is_null()
        || !event["response"]["error"].is_null()
        || event["type"] == "error"
        || event["type"] == "response.error"
        || event["type"] == "response.failed"
        || event["object"] == "error"
}
