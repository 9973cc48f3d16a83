//! Models: who answers a prompt, and how a provider's faults are told from a model's answers.

mod apis;
pub mod batch;
mod command;
mod embeddings;
#[cfg(feature = "local")]
pub mod encoder;
mod faults;
mod http;
pub mod hub;
#[cfg(feature = "local")]
mod local;
mod network;
mod provider;
mod retry;
mod secrets;
mod settings;
pub mod tokens;

use std::time::{Duration, Instant};

use anyhow::Result;
pub use embeddings::Embeddings;
pub use network::{block_on, client_builder};
pub use provider::Provider;
use repobench_common::{Ending, Message};
use retry::Throttle;
pub use secrets::Secrets;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
pub use settings::{Api, DEFAULT_MODEL, Prices, Settings};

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
    /// Lets an in-process model stop once more text could not change the verdict.
    #[cfg_attr(not(feature = "local"), allow(dead_code))]
    pub is_enough: Box<dyn Fn(&str) -> bool + Send + Sync>,
}

/// Tokens as the provider counted them. `input` includes `cached`, and `output` includes `reasoning`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    #[serde(alias = "input_tokens", alias = "prompt_tokens")]
    pub input: Option<u64>,
    pub cached: Option<u64>,
    #[serde(alias = "output_tokens", alias = "completion_tokens")]
    pub output: Option<u64>,
    pub reasoning: Option<u64>,
    /// In US dollars, where the provider says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Answer {
    pub reply: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub reasoning: String,
    pub finish: Ending,
    pub usage: Usage,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latency_ms: Option<u64>,
    /// The output limit that this request carried.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_limit: Option<u32>,
}

impl Answer {
    pub fn of(reply: impl Into<String>, finish: Ending) -> Self {
        Self {
            reply: reply.into(),
            finish,
            ..Self::default()
        }
    }
}

/// A failure that is not the model's. It is never scored.
#[derive(Debug)]
pub enum Fault {
    Passing {
        message: String,
        retry_after: Option<Duration>,
        is_rate_limit: bool,
    },
    Unreachable(String),
    /// This request will never work; others may.
    Rejected(String),
    /// No request will work until the user acts.
    Fatal(String),
}

impl Fault {
    fn passing(message: impl Into<String>) -> Self {
        Self::Passing {
            message: message.into(),
            retry_after: None,
            is_rate_limit: false,
        }
    }

    fn message_mut(&mut self) -> &mut String {
        let (Self::Passing { message, .. }
        | Self::Unreachable(message)
        | Self::Rejected(message)
        | Self::Fatal(message)) = self;
        message
    }

    pub fn into_message(mut self) -> String {
        std::mem::take(self.message_mut())
    }
}

enum Backend {
    Reference,
    Empty,
    Http(Box<http::Client>),
    Command(command::Command),
    #[cfg(feature = "local")]
    Local(std::sync::Arc<local::LocalModel>),
}

pub struct Model {
    backend: Backend,
    throttle: Throttle,
    secrets: Secrets,
}

impl Model {
    pub async fn connect(settings: &Settings) -> Result<Self> {
        let (provider, name) = settings.provider()?;
        let backend = match provider {
            Provider::Control if name == "reference" => Backend::Reference,
            Provider::Control => Backend::Empty,
            Provider::Cmd => Backend::Command(command::Command::new(settings)?),
            #[cfg(feature = "local")]
            Provider::Local => {
                Backend::Local(local::LocalModel::load(name, settings).await?.into())
            }
            #[cfg(not(feature = "local"))]
            Provider::Local => anyhow::bail!(
                "this build has no in-process models. Name another with --model, or build with the feature `local`"
            ),
            _ => Backend::Http(http::Client::new(settings)?.into()),
        };
        let throttle = Throttle::new(
            settings.concurrency(),
            settings.retries.unwrap_or(retry::DEFAULT_RETRIES),
        );
        Ok(Self {
            backend,
            throttle,
            secrets: Secrets::of(settings),
        })
    }

    /// What every request carries besides the prompt.
    pub fn parameters(&self) -> Value {
        match &self.backend {
            Backend::Http(client) => client.parameters(),
            #[cfg(feature = "local")]
            Backend::Local(model) => model.parameters(),
            _ => json!({}),
        }
    }

    pub async fn ask(&self, request: Request) -> Result<Answer, Fault> {
        let request = std::sync::Arc::new(request);
        let attempt = || async {
            let start = Instant::now();
            let answer = match &self.backend {
                Backend::Reference => Answer::of(&request.reference, Ending::Stop),
                Backend::Empty => Answer::default(),
                Backend::Http(client) => client.ask(&request.prompt).await?,
                Backend::Command(command) => command.ask(&request.prompt).await?,
                #[cfg(feature = "local")]
                Backend::Local(model) => model.clone().ask(request.clone()).await?,
            };
            Ok(Answer {
                latency_ms: Some(start.elapsed().as_millis() as u64),
                ..answer
            })
        };
        let mut outcome = self.throttle.run(attempt).await;
        match &mut outcome {
            Ok(answer) => [&mut answer.reply, &mut answer.reasoning]
                .into_iter()
                .for_each(|text| self.secrets.hide_in_reply(text)),
            Err(fault) => self.secrets.hide(fault.message_mut()),
        }
        outcome
    }
}
