//! A model's settings: as flags, as a table of the configuration file, and in a run's manifest.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use clap::value_parser;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};
use strum::{Display, VariantNames};

use crate::claude;
use crate::control::Control;
use crate::prices::{CACHE_WRITE_FACTOR, Prices};
use crate::provider::Provider;

pub const DEFAULT_MODEL: &str = "local/HuggingFaceTB/SmolLM2-135M-Instruct";
const DEFAULT_OUTPUT_LIMIT: u32 = 32_000;
/// What the default limit leaves for the reply, after a budget for reasoning.
const LEAST_ROOM_FOR_REPLY: u32 = 8_000;
/// Where each API's request holds the output limit.
const LIMIT_PLACES: [&str; 6] = [
    "/n_predict",
    "/max_tokens",
    "/max_completion_tokens",
    "/max_output_tokens",
    "/generationConfig/maxOutputTokens",
    "/options/num_predict",
];
const DEFAULT_CONCURRENCY: u16 = 8;
const AGENTS_AT_ONCE: usize = 4;
const AGENT_SECONDS: f64 = 1_800.0;
const DEFAULT_RETRIES: u32 = 7;
const DEFAULT_TIMEOUT_SECONDS: f64 = 600.0;
/// A model that reasons in silence is given this many timeouts.
const TIMEOUTS_TO_REASON: u32 = 10;
/// No real price or timeout comes near it.
const ABSURDLY_LARGE: f64 = 1e9;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Display, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Api {
    /// Chat messages
    Chat,
    /// OpenAI's Responses API
    Responses,
    /// Raw text for a base model to continue
    #[value(alias = "raw")]
    Completions,
    /// What `--infill api` chooses.
    #[value(skip)]
    Infill,
}

impl Api {
    pub fn takes_messages(self) -> bool {
        matches!(self, Self::Chat | Self::Responses)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
#[command(next_help_heading = "Model")]
pub struct Settings {
    #[arg(skip)]
    pub model: String,
    /// The server's address, in place of the provider's usual one
    #[arg(long, value_name = "URL")]
    pub base_url: Option<String>,
    /// The environment variable that holds the key, in place of the provider's usual one
    #[arg(long, value_name = "NAME")]
    pub api_key_env: Option<String>,
    /// A shell command that reads the prompt on stdin. For cmd/ it prints the reply; for agent/ it
    /// edits the files in its folder
    #[arg(long)]
    pub command: Option<String>,
    /// Which of the provider's APIs to use [default: chat; completions for base models]
    #[arg(long)]
    pub api: Option<Api>,
    /// Reasoning effort, in the provider's words (low, medium, high ...) or, for anthropic/,
    /// google/ and openrouter/, as a budget of tokens
    #[arg(long, visible_alias = "reasoning-effort")]
    #[serde(alias = "reasoning_effort", deserialize_with = "word_or_number")]
    pub effort: Option<String>,
    /// The output limit, reasoning included [default: 32000]
    #[arg(long, visible_alias = "max-tokens", value_name = "N")]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    #[serde(alias = "max_tokens")]
    pub max_output_tokens: Option<u32>,
    /// Not sent unless given here or by a preset
    #[arg(long)]
    pub temperature: Option<f64>,
    /// Not sent unless given here or by a preset
    #[arg(long)]
    pub top_p: Option<f64>,
    /// Ollama's context window [default: enough for the longest prompt and the output limit]
    #[arg(long, value_name = "TOKENS")]
    pub context: Option<u32>,
    /// A JSON object to merge into each request's body
    #[arg(long, value_name = "JSON", value_parser = json_object)]
    pub extra_body: Option<Map<String, Value>>,
    /// Requests in flight at once [default: 8; 4 for agent/; 1 for local/ and ollama/]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    pub concurrency: Option<u16>,
    /// Retries of a request after a passing fault [default: 7]
    #[arg(long, value_name = "N")]
    pub retries: Option<u32>,
    /// Seconds of silence after which a request counts as stalled. Pings alone are waited
    /// for ten times as long [default: 600, and 6000 until the reply begins]. For agent/, the time
    /// limit of a task [default: 1800]
    #[arg(long, value_name = "SECONDS", value_parser = non_negative)]
    pub timeout: Option<f64>,
    /// US dollars for a million input tokens
    #[arg(long, value_name = "USD", value_parser = non_negative)]
    pub input_price: Option<f64>,
    /// US dollars for a million cached input tokens [default: the input price]
    #[arg(long, value_name = "USD", value_parser = non_negative)]
    pub cached_price: Option<f64>,
    /// US dollars for a million tokens written to the cache [default: 1.25 times the input price]
    #[arg(long, value_name = "USD", value_parser = non_negative)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cache_write_price: Option<f64>,
    /// US dollars for a million output tokens
    #[arg(long, value_name = "USD", value_parser = non_negative)]
    pub output_price: Option<f64>,
}

fn word_or_number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::Null => Ok(None),
        Value::String(word) => Ok(Some(word)),
        Value::Number(budget) => Ok(Some(budget.to_string())),
        _ => Err(serde::de::Error::custom("expected a word or a number")),
    }
}

fn json_object(text: &str) -> serde_json::Result<Map<String, Value>> {
    serde_json::from_str(text)
}

fn non_negative(text: &str) -> Result<f64, &'static str> {
    match text.parse() {
        Ok(number) if (0.0..ABSURDLY_LARGE).contains(&number) => Ok(number),
        _ => Err("expected a number, 0 or more"),
    }
}

fn naming_advice() -> String {
    let providers = Provider::VARIANTS.join(", ");
    format!("Write provider/model, where the provider is one of: {providers}")
}

impl Settings {
    pub fn named(model: &str) -> Self {
        Self {
            model: model.to_owned(),
            ..Self::default()
        }
    }

    /// These settings, with what they leave open taken from `defaults`.
    pub fn or(&self, defaults: &Self) -> Result<Self> {
        let mut merged = serde_json::to_value(defaults)?;
        let own = serde_json::to_value(self)?;
        for (name, value) in own.as_object().into_iter().flatten() {
            let is_open = value.is_null() || *value == "";
            if !is_open {
                merged[name] = value.clone();
            }
        }
        Ok(serde_json::from_value(merged)?)
    }

    /// The provider, and the model's name there.
    pub fn provider(&self) -> Result<(Provider, &str)> {
        let model = &self.model;
        let Some((provider, name)) = model.split_once('/') else {
            bail!("unknown model `{model}`. {}", naming_advice());
        };
        let Ok(provider) = provider.parse() else {
            let advice = naming_advice();
            bail!("unknown provider in the model `{model}`. {advice}");
        };
        match provider {
            Provider::Control => ensure!(
                Control::named(name).is_some(),
                "unknown model `{model}`. The controls are control/reference, control/empty and, \
                 for reach, control/slip-P with P from 0 to 1"
            ),
            Provider::Cmd => {}
            _ => ensure!(
                !name.is_empty(),
                "`{model}` names no model. Write its name after the slash"
            ),
        }
        Ok((provider, name))
    }

    pub fn is(&self, provider: Provider) -> bool {
        self.provider().is_ok_and(|(own, _)| own == provider)
    }

    pub fn concurrency(&self) -> usize {
        match self.concurrency {
            _ if self.is(Provider::Local) => 1,
            None if self.is(Provider::Ollama) => 1,
            None if self.is(Provider::Agent) => AGENTS_AT_ONCE,
            chosen => chosen.unwrap_or(DEFAULT_CONCURRENCY).into(),
        }
    }

    pub(crate) fn most_retries(&self) -> u32 {
        self.retries.unwrap_or(DEFAULT_RETRIES)
    }

    /// For a model behind an API. An in-process model has a lower default.
    pub(crate) fn api_output_limit(&self) -> u32 {
        let budget = self
            .thinking_budget()
            .and_then(|budget| budget.try_into().ok());
        let needed = LEAST_ROOM_FOR_REPLY.saturating_add(budget.unwrap_or(0));
        self.limit_in_extra_body()
            .or(self.max_output_tokens)
            .unwrap_or(DEFAULT_OUTPUT_LIMIT.max(needed))
    }

    /// The effort, if it is given as a number of tokens.
    pub(crate) fn thinking_budget(&self) -> Option<i64> {
        self.effort.as_ref()?.parse().ok()
    }

    /// Whether an effort is given, and does not turn reasoning off.
    pub(crate) fn asks_for_reasoning(&self) -> bool {
        let effort = self.effort.as_deref();
        effort.is_some_and(|effort| effort != "0" && !effort.eq_ignore_ascii_case("none"))
    }

    /// It overrides any other.
    pub(crate) fn limit_in_extra_body(&self) -> Option<u32> {
        let body = Value::Object(self.extra_body.clone()?);
        let mut limits = LIMIT_PLACES.iter().filter_map(|place| body.pointer(place));
        limits.find_map(|limit| limit.as_u64()?.try_into().ok())
    }

    /// Fills in a preset's sampling, as far as the model takes it.
    pub fn sample_by_default(&mut self, temperature: f64, top_p: f64) {
        if !self.is(Provider::Anthropic) {
            self.temperature.get_or_insert(temperature);
            self.top_p.get_or_insert(top_p);
            return;
        }
        // Claude takes one of the two at most, and no temperature while it reasons.
        let takes_one = claude::takes_sampling(&self.model) && !self.asks_for_reasoning();
        if takes_one && self.top_p.is_none() {
            self.temperature.get_or_insert(temperature);
        }
    }

    /// Whether every request must carry the same context window, which the longest prompt decides.
    pub fn needs_longest_prompt(&self) -> bool {
        self.is(Provider::Ollama) && self.context.is_none()
    }

    /// The output limit that requests carry, where the settings alone say so.
    pub fn output_limit(&self) -> Option<u32> {
        match self.provider().ok()?.0 {
            Provider::Control | Provider::Cmd | Provider::Agent => None,
            Provider::Local => self.max_output_tokens,
            _ => Some(self.api_output_limit()),
        }
    }

    pub fn takes_tools(&self) -> bool {
        let has_no_api = [Provider::Local, Provider::Cmd, Provider::Agent];
        self.api.is_none_or(Api::takes_messages) && !has_no_api.iter().any(|one| self.is(*one))
    }

    /// Whether its provider has an API that takes a suffix. A control needs none.
    pub fn may_have_infill_api(&self) -> bool {
        use Provider::{Agent, Anthropic, Cmd, Google, Local};
        ![Anthropic, Google, Local, Cmd, Agent]
            .iter()
            .any(|one| self.is(*one))
    }

    pub fn needs_reach_tasks(&self) -> bool {
        let Ok((Provider::Control, name)) = self.provider() else {
            return false;
        };
        matches!(Control::named(name), Some(Control::Slip(_)))
    }

    pub fn stall_timeout(&self) -> Duration {
        let usual = if self.is(Provider::Agent) {
            AGENT_SECONDS
        } else {
            DEFAULT_TIMEOUT_SECONDS
        };
        let seconds = self.timeout.unwrap_or(usual);
        Duration::try_from_secs_f64(seconds.min(ABSURDLY_LARGE)).unwrap_or_default()
    }

    /// For a stream that lives, but brings no text.
    pub(crate) fn ping_timeout(&self) -> Duration {
        self.stall_timeout() * TIMEOUTS_TO_REASON
    }

    /// For silence before the reply begins, in which a model may be reasoning.
    pub(crate) fn first_text_timeout(&self) -> Duration {
        match self.timeout {
            Some(_) => self.stall_timeout(),
            None => self.ping_timeout(),
        }
    }

    pub fn prices(&self) -> Option<Prices> {
        let input = self.input_price?;
        Some(Prices {
            input,
            cached: self.cached_price.unwrap_or(input),
            cache_write: self.cache_write_price.unwrap_or(input * CACHE_WRITE_FACTOR),
            output: self.output_price?,
        })
    }

    pub fn check_cost_is_known(&self, max_cost: Option<f64>) -> Result<()> {
        let may_report_it = [Provider::OpenRouter, Provider::Xai, Provider::Agent];
        let is_known = self.prices().is_some() || may_report_it.iter().any(|one| self.is(*one));
        ensure!(
            max_cost.is_none() || is_known,
            "--max-cost needs the prices of {}. Give --input-price and --output-price",
            self.model
        );
        Ok(())
    }

    /// The name on a leaderboard: the model with its provider and reasoning settings.
    pub fn label(&self) -> String {
        match &self.effort {
            Some(effort) => format!("{} ({effort})", self.model),
            None => self.model.clone(),
        }
    }
}
