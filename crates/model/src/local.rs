//! `local/` models: Llama-family weights, run in this process on the CPU.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::generation::LogitsProcessor;
use candle_transformers::models::llama::{Cache, Config, Llama, LlamaConfig, LlamaEosToks};
use repobench_common::{Ending, Message};
use serde_json::{Value, json};

use super::hub::json_file;
use super::tokens::Tokenizer;
use super::{Answer, Fault, Prompt, Request, Settings, Usage, hub};

/// Attention over a long prompt in one piece is slower, and its memory is quadratic.
const PREFILL_CHUNK: usize = 128;
const DEFAULT_OUTPUT_LIMIT: u32 = 2_048;

pub struct LocalModel {
    llama: Llama,
    config: Config,
    tokenizer: Tokenizer,
    tokenizer_config: Value,
    stops: Vec<u32>,
    settings: Settings,
}

pub(super) async fn weights(model: &str) -> Result<VarBuilder<'static>> {
    let mut files: Vec<PathBuf> = hub::optional_model_file(model, "model.safetensors")
        .await?
        .into_iter()
        .collect();
    if files.is_empty() {
        let index = json_file(model, "model.safetensors.index.json")
            .await
            .with_context(|| format!("{model} has no weights in safetensors"))?;
        let shards: BTreeSet<&str> = index["weight_map"]
            .as_object()
            .into_iter()
            .flat_map(|map| map.values())
            .filter_map(Value::as_str)
            .collect();
        for shard in shards {
            files.push(hub::model_file(model, shard).await?);
        }
    }
    // SAFETY: the files are only read, and the hub's cache never rewrites one in place.
    Ok(unsafe { VarBuilder::from_mmaped_safetensors(&files, DType::F32, &Device::Cpu) }?)
}

impl LocalModel {
    pub async fn load(name: &str, settings: &Settings) -> Result<Self> {
        let config = json_file(name, "config.json").await?;
        let kind = &config["model_type"];
        ensure!(
            kind == "llama",
            "{name} is of type {kind}, and local/ runs only Llama-family models. Serve it with llama.cpp or vLLM and use openai-compatible/"
        );
        let config = serde_json::from_value::<LlamaConfig>(config)
            .context("cannot read the model's config.json")?
            .into_config(false);
        let tokenizer_config = hub::tokenizer_config(name).await?;
        let tokenizer = Tokenizer::load(name).await?;
        let mut stops = match &config.eos_token_id {
            Some(LlamaEosToks::Single(token)) => vec![*token],
            Some(LlamaEosToks::Multiple(tokens)) => tokens.clone(),
            None => Vec::new(),
        };
        stops.extend(tokenizer.id_of(special_token(&tokenizer_config, "eos_token")));
        let llama = Llama::load(weights(name).await?, &config)?;
        Ok(Self {
            llama,
            config,
            tokenizer,
            tokenizer_config,
            stops,
            settings: settings.clone(),
        })
    }

    fn limit(&self) -> u32 {
        self.settings
            .max_output_tokens
            .unwrap_or(DEFAULT_OUTPUT_LIMIT)
    }

    pub fn parameters(&self) -> Value {
        let Settings {
            temperature, top_p, ..
        } = self.settings;
        json!({ "max_output_tokens": self.limit(), "temperature": temperature.unwrap_or(0.0), "top_p": top_p, "context": self.config.max_position_embeddings })
    }

    pub async fn ask(self: Arc<Self>, request: Arc<Request>) -> Result<Answer, Fault> {
        let outcome = tokio::task::spawn_blocking(move || self.generate(&request))
            .await
            .map_err(anyhow::Error::from)
            .flatten();
        outcome.map_err(|error| Fault::Fatal(format!("the local model failed: {error:#}")))
    }

    fn chat_text(&self, messages: &[Message]) -> Result<Option<String>> {
        let Some(template) = self.tokenizer_config["chat_template"].as_str() else {
            return Ok(None);
        };
        let mut environment = minijinja::Environment::new();
        environment.set_syntax(
            minijinja::syntax::SyntaxConfig::builder()
                .trim_blocks(true)
                .lstrip_blocks(true)
                .build()?,
        );
        environment
            .set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
        let turn = |message: &Message| minijinja::context! { role => message.role.clone(), content => message.content.clone() };
        let context = minijinja::context! {
            messages => messages.iter().map(turn).collect::<Vec<_>>(),
            add_generation_prompt => true,
            bos_token => special_token(&self.tokenizer_config, "bos_token"),
            eos_token => special_token(&self.tokenizer_config, "eos_token"),
        };
        Ok(Some(
            environment
                .render_str(template, context)
                .context("cannot render the chat template")?,
        ))
    }

    fn generate(&self, request: &Request) -> Result<Answer> {
        let templated = if let Prompt::Chat(messages) = &request.prompt {
            self.chat_text(messages)?
        } else {
            None
        };
        let prompt = match templated {
            Some(text) => self.tokenizer.encode(&text, false)?,
            None => self.tokenizer.encode(&request.prompt.text(), true)?,
        };
        let room = self
            .config
            .max_position_embeddings
            .saturating_sub(prompt.len());
        if room == 0 {
            return Ok(Answer::of("", Ending::ContextOverflow));
        }
        let mut cache = Cache::new(true, DType::F32, &self.config, &Device::Cpu)?;
        let mut forward = |tokens: &[u32], at: usize| {
            self.llama
                .forward(
                    &Tensor::new(tokens, &Device::Cpu)?.unsqueeze(0)?,
                    at,
                    &mut cache,
                )?
                .squeeze(0)
        };
        let mut logits = None;
        for (index, chunk) in prompt.chunks(PREFILL_CHUNK).enumerate() {
            logits = Some(forward(chunk, index * PREFILL_CHUNK)?);
        }
        let mut logits = logits.context("the prompt is empty")?;
        let mut sampler = LogitsProcessor::new(
            getrandom::u64().unwrap_or(0),
            self.settings.temperature,
            self.settings.top_p,
        );
        // Some tokenizers drop the space that opens a text, so the output is decoded behind the prompt's last token.
        let mut tokens = prompt[prompt.len() - 1..].to_vec();
        let lead = self.tokenizer.decode(&tokens)?;
        let mut reply = String::new();
        let finish = loop {
            let token = sampler.sample(&logits)?;
            if self.stops.contains(&token) {
                break Ending::Stop;
            }
            tokens.push(token);
            let text = self.tokenizer.decode(&tokens)?;
            reply = text.strip_prefix(&lead).unwrap_or(&text).to_owned();
            if (request.is_enough)(&reply) {
                break Ending::Stop;
            }
            if tokens.len() > room.min(self.limit() as usize) {
                break Ending::Length;
            }
            logits = forward(&[token], prompt.len() + tokens.len() - 2)?;
        };
        let usage = Usage {
            input: Some(prompt.len() as u64),
            output: Some(tokens.len() as u64 - 1),
            ..Usage::default()
        };
        Ok(Answer {
            usage,
            output_limit: Some(self.limit()),
            ..Answer::of(reply, finish)
        })
    }
}

fn special_token<'a>(config: &'a Value, name: &str) -> &'a str {
    config[name]
        .as_str()
        .or(config[name]["content"].as_str())
        .unwrap_or_default()
}
