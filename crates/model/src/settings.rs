//! A model's settings, as flags, as a table of the configuration file, and as a run's manifest keeps them.

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use strum::{Display, VariantNames};

use super::{Provider, Usage};

pub const DEFAULT_MODEL: &str = "local/HuggingFaceTB/SmolLM2-135M-Instruct";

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
    /// For cmd/ models: a shell command that reads the prompt and prints the reply
    #[arg(long)]
    pub command: Option<String>,
    /// Which of the provider's APIs to use [default: chat; completions for base models]
    #[arg(long)]
    pub api: Option<Api>,
    /// Reasoning effort, in the provider's words (low, medium, high ...) or, for anthropic/, google/ and openrouter/, as a budget of tokens
    #[arg(long, visible_alias = "reasoning-effort")]
    #[serde(alias = "reasoning_effort", deserialize_with = "word_or_number")]
    pub effort: Option<String>,
    /// The output limit, reasoning included [default: 32000]
    #[arg(long, visible_alias = "max-tokens", value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    #[serde(alias = "max_tokens")]
    pub max_output_tokens: Option<u32>,
    /// Not sent unless given here or by a preset
    #[arg(long)]
    pub temperature: Option<f64>,
    /// Not sent unless given here or by a preset
    #[arg(long)]
    pub top_p: Option<f64>,
    /// Ollama's context window [default: enough for the prompt and the output limit]
    #[arg(long, value_name = "TOKENS")]
    pub context: Option<u32>,
    /// A JSON object to merge into each request's body
    #[arg(long, value_name = "JSON", value_parser = |text: &str| serde_json::from_str::<Map<String, Value>>(text))]
    pub extra_body: Option<Map<String, Value>>,
    /// Requests in flight at once [default: 8; 1 for local/ and ollama/]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    pub concurrency: Option<u16>,
    /// Retries of a request after a passing fault [default: 7]
    #[arg(long, value_name = "N")]
    pub retries: Option<u32>,
    /// Seconds of silence after which a request counts as stalled [default: 600]
    #[arg(long, value_name = "SECONDS", value_parser = non_negative)]
    pub timeout: Option<f64>,
    /// US dollars for a million input tokens
    #[arg(long, value_name = "USD", value_parser = non_negative)]
    pub input_price: Option<f64>,
    /// US dollars for a million cached input tokens [default: the input price]
    #[arg(long, value_name = "USD", value_parser = non_negative)]
    pub cached_price: Option<f64>,
    /// US dollars for a million output tokens
    #[arg(long, value_name = "USD", value_parser = non_negative)]
    pub output_price: Option<f64>,
}

fn word_or_number<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<String>, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::Null => Ok(None),
        Value::String(word) => Ok(Some(word)),
        Value::Number(budget) => Ok(Some(budget.to_string())),
        _ => Err(serde::de::Error::custom("expected a word or a number")),
    }
}

fn non_negative(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|number: &f64| (0.0..1e9).contains(number))
        .ok_or("expected a number, 0 or more")
}

/// US dollars for a million tokens.
#[derive(Clone, Copy)]
pub struct Prices {
    input: f64,
    cached: f64,
    output: f64,
}

impl Prices {
    /// `None` if the provider did not say how many tokens it counted.
    pub fn of(self, usage: Usage) -> Option<f64> {
        let (input, output) = (usage.input?, usage.output?);
        let cached = usage.cached.unwrap_or(0).min(input);
        Some(
            ((input - cached) as f64 * self.input
                + cached as f64 * self.cached
                + output as f64 * self.output)
                / 1e6,
        )
    }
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
        let (mut merged, own) = (serde_json::to_value(defaults)?, serde_json::to_value(self)?);
        for (name, value) in own
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(_, value)| !value.is_null() && **value != "")
        {
            merged[name] = value.clone();
        }
        Ok(serde_json::from_value(merged)?)
    }

    /// The provider, and the model's name there.
    pub fn provider(&self) -> Result<(Provider, &str)> {
        let known = || {
            format!(
                "Write provider/model, where the provider is one of: {}",
                Provider::VARIANTS.join(", ")
            )
        };
        let (provider, name) = self
            .model
            .split_once('/')
            .with_context(|| format!("unknown model `{}`. {}", self.model, known()))?;
        let provider: Provider = provider.parse().ok().with_context(|| {
            format!(
                "unknown provider in the model `{}`. {}",
                self.model,
                known()
            )
        })?;
        match provider {
            Provider::Control if !["reference", "empty"].contains(&name) => {
                bail!(
                    "unknown model `{}`. The controls are control/reference and control/empty",
                    self.model
                )
            }
            Provider::Cmd => {}
            _ => ensure!(
                !name.is_empty(),
                "`{}` names no model. Write its name after the slash",
                self.model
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
            chosen => chosen.unwrap_or(8).into(),
        }
    }

    pub fn stall_timeout(&self) -> std::time::Duration {
        std::time::Duration::try_from_secs_f64(self.timeout.unwrap_or(600.0)).unwrap_or_default()
    }

    pub fn prices(&self) -> Option<Prices> {
        let (input, output) = (self.input_price?, self.output_price?);
        Some(Prices {
            input,
            cached: self.cached_price.unwrap_or(input),
            output,
        })
    }

    pub fn check_cost_is_known(&self, max_cost: Option<f64>) -> Result<()> {
        let is_known = self.prices().is_some() || self.is(Provider::OpenRouter);
        ensure!(
            max_cost.is_none() || is_known,
            "--max-cost needs the prices of {}. Give --input-price and --output-price",
            self.model
        );
        Ok(())
    }

    /// The name on a leaderboard: the model with its provider and reasoning settings.
    pub fn label(&self) -> String {
        self.effort.as_ref().map_or_else(
            || self.model.clone(),
            |effort| format!("{} ({effort})", self.model),
        )
    }
}
