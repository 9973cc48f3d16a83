//! A model of any provider, behind one way to ask it.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::answer::Answer;
use crate::command::Command;
use crate::control::Control;
use crate::fault::Fault;
use crate::http::client::Client;
#[cfg(feature = "local")]
use crate::local::llama::LocalModel;
use crate::provider::Provider;
use crate::request::Request;
use crate::retry::Throttle;
use crate::secrets::Secrets;
use crate::settings::Settings;

pub struct Model {
    backend: Backend,
    throttle: Throttle,
    secrets: Secrets,
}

impl Model {
    pub async fn connect(settings: &Settings) -> Result<Self> {
        Ok(Self {
            backend: Backend::connect(settings).await?,
            throttle: Throttle::new(settings.concurrency(), settings.most_retries()),
            secrets: Secrets::of(settings),
        })
    }

    /// What every request carries besides the prompt.
    pub fn parameters(&self) -> Value {
        match &self.backend {
            Backend::Http(client) => client.parameters(),
            #[cfg(feature = "local")]
            Backend::Local(model) => model.parameters(),
            Backend::Control(_) | Backend::Command(_) => json!({}),
        }
    }

    pub async fn ask(&self, request: Request) -> Result<Answer, Fault> {
        let request = Arc::new(request);
        let mut outcome = self.throttle.run(|| self.ask_once(&request)).await;
        match &mut outcome {
            Ok(answer) => {
                self.secrets.hide_in_reply(&mut answer.reply);
                self.secrets.hide_in_reply(&mut answer.reasoning);
            }
            Err(fault) => self.secrets.hide(fault.message_mut()),
        }
        outcome
    }

    async fn ask_once(&self, request: &Arc<Request>) -> Result<Answer, Fault> {
        let start = Instant::now();
        let mut answer = self.backend.ask(request).await?;
        answer.latency_ms = Some(start.elapsed().as_millis() as u64);
        Ok(answer)
    }
}

enum Backend {
    Control(Control),
    Http(Box<Client>),
    Command(Command),
    #[cfg(feature = "local")]
    Local(Arc<LocalModel>),
}

impl Backend {
    async fn connect(settings: &Settings) -> Result<Self> {
        let (provider, name) = settings.provider()?;
        Ok(match provider {
            Provider::Control => Self::Control(Control::named(name).context("unknown control")?),
            Provider::Cmd => Self::Command(Command::new(settings)?),
            #[cfg(feature = "local")]
            Provider::Local => Self::Local(Arc::new(LocalModel::load(name, settings).await?)),
            #[cfg(not(feature = "local"))]
            Provider::Local => anyhow::bail!(
                "this build has no in-process models. Name another with --model, or build with \
                 the feature `local`"
            ),
            _ => Self::Http(Box::new(Client::new(settings)?)),
        })
    }

    async fn ask(&self, request: &Arc<Request>) -> Result<Answer, Fault> {
        match self {
            Self::Control(control) => control.answer(request),
            Self::Http(client) => client.ask(&request.prompt).await,
            Self::Command(command) => command.ask(&request.prompt).await,
            #[cfg(feature = "local")]
            Self::Local(model) => model.clone().ask(request.clone()).await,
        }
    }
}
