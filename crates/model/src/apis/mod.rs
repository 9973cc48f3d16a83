//! The request and response shapes of each API. One reader takes both a streamed event and a whole response.

mod anthropic;
mod google;
mod ollama;
mod openai;
mod responses;

use anyhow::{Result, bail};
use repobench_common::{Ending, MAX_REPLY_BYTES, Message};
use reqwest::header::HeaderMap;
use serde_json::{Value, json};

use super::faults::{Trouble, classify};
use super::{Answer, Api, Fault, Prompt, Provider, Settings, Usage};

#[derive(Clone, Copy, PartialEq)]
pub enum Adapter {
    Chat,
    Completions,
    Responses,
    Anthropic,
    Google,
    OllamaChat,
    OllamaRaw,
}

pub struct Call<'a> {
    pub settings: &'a Settings,
    pub prompt: &'a Prompt,
    pub limit: Option<u32>,
}

impl Call<'_> {
    fn model(&self) -> &str {
        self.settings
            .model
            .split_once('/')
            .map_or("", |(_, name)| name)
    }

    fn messages(&self) -> Vec<Message> {
        match self.prompt {
            Prompt::Chat(messages) => messages.clone(),
            Prompt::Raw(text) => vec![Message::new("user", text)],
        }
    }

    /// For APIs that take the system message apart from the rest.
    fn system_and_turns(&self) -> (Option<String>, Vec<Message>) {
        let (system, turns): (Vec<Message>, _) = self
            .messages()
            .into_iter()
            .partition(|message| message.role == "system");
        (
            system
                .into_iter()
                .map(|message| message.content)
                .reduce(|all, next| format!("{all}\n\n{next}")),
            turns,
        )
    }

    fn thinking_budget(&self) -> Option<i64> {
        self.settings.effort.as_ref()?.parse().ok()
    }
}

/// Finish reasons by which a server says that it gave up.
const ABORTS: [&str; 6] = [
    "abort",
    "cancelled",
    "insufficient_system_resource",
    "OTHER",
    "load",
    "unload",
];

/// What has arrived of an answer.
#[derive(Default)]
pub struct Partial {
    pub text: String,
    reasoning: String,
    pub finish: Option<Ending>,
    usage: Usage,
    /// What earlier requests for the same answer used.
    earlier: Option<Usage>,
    pub continuation: Option<Value>,
}

impl Partial {
    fn push(&mut self, text: &Value, reasoning: &Value) {
        // One byte over the limit is enough for the grader to refuse it.
        for (buffer, piece) in [(&mut self.text, text), (&mut self.reasoning, reasoning)] {
            if buffer.len() <= MAX_REPLY_BYTES {
                buffer.push_str(piece.as_str().unwrap_or_default());
            }
        }
    }

    fn end(&mut self, reason: &Value) -> Result<(), Trouble> {
        match reason.as_str().filter(|reason| !reason.is_empty()) {
            Some(word) if ABORTS.contains(&word) || word.contains("error") => {
                return Err(
                    Fault::passing(format!("the provider ended the reply with `{word}`")).into(),
                );
            }
            // A refusal is often followed by an ordinary stop.
            Some(word) if self.finish != Some(Ending::Refused) => {
                self.finish = Some(Some(word.to_owned()).into())
            }
            _ => {}
        }
        Ok(())
    }

    pub fn has_ended(&self) -> bool {
        self.finish.is_some()
    }

    fn total_usage(&self) -> Usage {
        let Some(earlier) = self.earlier else {
            return self.usage;
        };
        let sum = |count: fn(Usage) -> Option<u64>| {
            [count(earlier), count(self.usage)]
                .into_iter()
                .flatten()
                .reduce(u64::saturating_add)
        };
        Usage {
            input: sum(|u| u.input),
            cached: sum(|u| u.cached),
            output: sum(|u| u.output),
            reasoning: sum(|u| u.reasoning),
            cost: None,
        }
    }

    pub fn next_leg(&mut self) {
        (self.earlier, self.usage) = (Some(self.total_usage()), Usage::default());
    }

    pub fn into_answer(self) -> Result<Answer, Fault> {
        let finish = self
            .finish
            .ok_or_else(|| Fault::passing("the response ended before the reply did"))?;
        let usage = self.total_usage();
        Ok(Answer {
            reasoning: self.reasoning,
            usage,
            ..Answer::of(self.text, finish)
        })
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

impl Adapter {
    pub fn of(settings: &Settings) -> Result<Self> {
        Ok(
            match (settings.provider()?.0, settings.api.unwrap_or(Api::Chat)) {
                (Provider::Anthropic, Api::Chat) => Self::Anthropic,
                (Provider::Google, Api::Chat) => Self::Google,
                (Provider::Ollama, Api::Chat) => Self::OllamaChat,
                (Provider::Ollama, Api::Completions) => Self::OllamaRaw,
                (provider @ (Provider::Anthropic | Provider::Google | Provider::Ollama), api) => {
                    bail!("{provider}/ has no `{api}` API. Leave out --api")
                }
                (_, Api::Chat) => Self::Chat,
                (_, Api::Responses) => Self::Responses,
                (_, Api::Completions) => Self::Completions,
            },
        )
    }

    /// Without a limit, Anthropic refuses the request and raw completions stop after 16 tokens.
    pub fn needs_limit(self) -> bool {
        matches!(self, Self::Anthropic | Self::Completions)
    }

    pub fn url(self, base: &str, settings: &Settings) -> String {
        let root = base.trim_end_matches("/v1beta").trim_end_matches("/v1");
        match self {
            Self::Chat => format!("{base}/chat/completions"),
            Self::Completions => format!("{base}/completions"),
            Self::Responses => format!("{base}/responses"),
            Self::Anthropic => format!("{root}/v1/messages"),
            Self::Google => google::url(root, settings),
            Self::OllamaChat => format!("{root}/api/chat"),
            Self::OllamaRaw => format!("{root}/api/generate"),
        }
    }

    pub fn body(self, call: &Call) -> Value {
        let mut body = match self {
            Self::Chat | Self::Completions => openai::body(call, self == Self::Completions),
            Self::Responses => responses::body(call),
            Self::Anthropic => anthropic::body(call),
            Self::Google => google::body(call),
            Self::OllamaChat | Self::OllamaRaw => ollama::body(call, self == Self::OllamaRaw),
        };
        merge(
            &mut body,
            json!(call.settings.extra_body.clone().unwrap_or_default()),
        );
        drop_unset(&mut body);
        body
    }

    pub fn absorb(self, event: &Value, partial: &mut Partial) -> Result<(), Trouble> {
        let has_error = !event["error"].is_null() || !event["choices"][0]["error"].is_null();
        if has_error
            || event["type"] == "error"
            || event["type"] == "response.failed"
            || event["object"] == "error"
        {
            return Err(classify(None, &HeaderMap::new(), &event.to_string()));
        }
        match self {
            Self::Chat | Self::Completions => openai::absorb(event, partial),
            Self::Responses => responses::absorb(event, partial),
            Self::Anthropic => anthropic::absorb(event, partial),
            Self::Google => google::absorb(event, partial),
            Self::OllamaChat | Self::OllamaRaw => ollama::absorb(event, partial),
        }
    }
}

fn merge(body: &mut Value, extra: Value) {
    match (body, extra) {
        (Value::Object(fields), Value::Object(extra)) => extra
            .into_iter()
            .for_each(|(name, value)| merge(fields.entry(name).or_insert(Value::Null), value)),
        (body, extra) => *body = extra,
    }
}

/// A setting that nobody chose is not sent, and neither is an object that held nothing else.
fn drop_unset(body: &mut Value) {
    if let Value::Object(fields) = body {
        fields.retain(|_, value| {
            let had_fields = value.as_object().is_some_and(|inner| !inner.is_empty());
            drop_unset(value);
            !(value.is_null() || (had_fields && *value == json!({})))
        });
    }
}
