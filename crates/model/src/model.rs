//! A model of any provider, behind one way to ask it.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::agent::Agent;
use crate::answer::{Answer, Usage};
use crate::command::Command;
use crate::control::Control;
use crate::fault::{Failure, Fault};
use crate::finish_watch::{FinishWatch, Ruling};
use crate::http::client::Client;
#[cfg(feature = "local")]
use crate::local::llama::LocalModel;
use crate::provider::Provider;
use crate::request::Request;
use crate::retry::Throttle;
use crate::settings::Settings;

pub const NO_FINISH_REASON: &str = "the reply ended with no finish reason, so it may not be whole";

/// Who pays for the attempts.
pub trait Account {
    fn may_spend(&self) -> bool;

    /// An attempt has used tokens, and brought no answer.
    fn waste(&self, failure: Failure);
}

/// Its answers and faults may hold keys. Whoever stores them hides those with `Secrets`.
pub struct Model {
    backend: Backend,
    throttle: Throttle,
    finishes: FinishWatch,
}

impl Model {
    pub async fn connect(settings: &Settings) -> Result<Self> {
        Ok(Self {
            backend: Backend::connect(settings).await?,
            throttle: Throttle::new(settings.concurrency(), settings.most_retries()),
            finishes: FinishWatch::default(),
        })
    }

    /// What every request carries besides the prompt.
    pub fn parameters(&self) -> Value {
        match &self.backend {
            Backend::Http(client) => client.parameters(),
            #[cfg(feature = "local")]
            Backend::Local(model) => model.parameters(),
            Backend::Control(_) | Backend::Command(_) | Backend::Agent(_) => json!({}),
        }
    }

    /// Tells it the length in bytes of the run's longest prompt.
    pub fn expect_prompts_of(&self, bytes: usize) {
        if let Backend::Http(client) = &self.backend {
            client.expect_prompts_of(bytes);
        }
    }

    /// Tells it where the answers lie, which an agent must not be led to.
    pub fn keep_away_from(&self, run_folder: &Path) -> Result<()> {
        match &self.backend {
            Backend::Agent(agent) => agent.keep_away_from(run_folder),
            _ => Ok(()),
        }
    }

    /// Tells it what an answer, of this sitting or an earlier one, shows of the server.
    pub fn learn_from(&self, answer: &Answer) {
        if answer.has_named_stop() {
            self.finishes.note_named_stop();
        }
    }

    pub async fn ask(&self, request: Request, account: &dyn Account) -> Result<Answer, Fault> {
        let request = Arc::new(request);
        self.throttle
            .run(|| self.ask_for_finish(&request, account))
            .await
    }

    /// Asks until an answer has a finish reason, or the server proves never to send one.
    async fn ask_for_finish(
        &self,
        request: &Arc<Request>,
        account: &dyn Account,
    ) -> Result<Answer, Fault> {
        let mut answers = 0;
        loop {
            let answer = self.ask_once(request, account).await?;
            if !answer.lacks_finish() {
                return Ok(answer);
            }
            answers += 1;
            let ruling = self.finishes.rule(answers).await;
            if ruling == Ruling::Accept {
                return Ok(answer);
            }
            waste(account, NO_FINISH_REASON, answer.usage);
            if ruling == Ruling::Fault {
                return Err(Fault::passing(NO_FINISH_REASON));
            }
        }
    }

    async fn ask_once(
        &self,
        request: &Arc<Request>,
        account: &dyn Account,
    ) -> Result<Answer, Fault> {
        let _in_flight = self.finishes.begin_attempt().await;
        if !account.may_spend() {
            return Err(Fault::OverBudget);
        }
        let start = Instant::now();
        let mut wasted = Wasted {
            account,
            cause: "the run stopped before the reply did".into(),
            usage: Usage::default(),
        };
        let outcome = self.backend.ask(request, &mut wasted.usage).await;
        let cause = outcome.as_ref().err().map(Fault::message);
        wasted.cause = cause.unwrap_or("a request was rejected").into();
        let mut answer = outcome?;
        answer.latency_ms = Some(start.elapsed().as_millis() as u64);
        self.learn_from(&answer);
        Ok(answer)
    }
}

/// Goes on the account when it is dropped, so also when the run gives the attempt up.
struct Wasted<'a> {
    account: &'a dyn Account,
    cause: String,
    usage: Usage,
}

impl Drop for Wasted<'_> {
    fn drop(&mut self) {
        waste(self.account, &self.cause, self.usage);
    }
}

fn waste(account: &dyn Account, cause: &str, usage: Usage) {
    if !usage.is_empty() {
        account.waste(Failure::new(cause, usage));
    }
}

enum Backend {
    Control(Control),
    Http(Box<Client>),
    Command(Command),
    Agent(Agent),
    #[cfg(feature = "local")]
    Local(Arc<LocalModel>),
}

impl Backend {
    async fn connect(settings: &Settings) -> Result<Self> {
        let (provider, name) = settings.provider()?;
        Ok(match provider {
            Provider::Control => Self::Control(Control::named(name).context("unknown control")?),
            Provider::Cmd => Self::Command(Command::new(settings)?),
            Provider::Agent => Self::Agent(Agent::new(settings)?),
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

    async fn ask(&self, request: &Arc<Request>, wasted: &mut Usage) -> Result<Answer, Fault> {
        match self {
            Self::Control(control) => control.answer(request),
            Self::Http(client) => client.ask(request, wasted).await,
            Self::Command(command) => command.ask(&request.whole_prompt()).await,
            Self::Agent(agent) => agent.ask(request, wasted).await,
            #[cfg(feature = "local")]
            Self::Local(model) => model.clone().ask(request.clone()).await,
        }
    }
}
