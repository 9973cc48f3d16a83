//! `local/` models: text from Llama-family weights.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use candle_core::{DType, Device, Tensor};
use candle_transformers::generation::LogitsProcessor;
use candle_transformers::models::llama::{Cache, Config, Llama, LlamaEosToks};
use repobench_common::Ending;
use serde_json::{Value, json};

use super::config;
use super::template::{chat_text, special_token};
use super::weights::load_weights;
use crate::answer::{Answer, Usage};
use crate::fault::Fault;
use crate::hub::models::{json_file, tokenizer_config};
use crate::request::{Prompt, Request};
use crate::settings::Settings;
use crate::tokens::Tokenizer;

/// Attention over a long prompt in one piece is slower, and its memory is quadratic.
const PREFILL_CHUNK: usize = 128;
const DEFAULT_OUTPUT_LIMIT: u32 = 2_048;
const THINK: &str = "<think>";

pub struct LocalModel {
    llama: Llama,
    config: Config,
    tokenizer: Tokenizer,
    tokenizer_config: Value,
    stop_tokens: Vec<u32>,
    settings: Settings,
}

impl LocalModel {
    pub async fn load(name: &str, settings: &Settings) -> Result<Self> {
        let config = llama_config(name).await?;
        let tokenizer_config = tokenizer_config(name).await?;
        let tokenizer = Tokenizer::load(name).await?;
        let mut stop_tokens = match &config.eos_token_id {
            Some(LlamaEosToks::Single(token)) => vec![*token],
            Some(LlamaEosToks::Multiple(tokens)) => tokens.clone(),
            None => Vec::new(),
        };
        if let Some(token) = tokenizer.id_of(special_token(&tokenizer_config, "eos_token")) {
            stop_tokens.push(token);
        }
        Ok(Self {
            llama: Llama::load(load_weights(name).await?, &config)?,
            config,
            tokenizer,
            tokenizer_config,
            stop_tokens,
            settings: settings.clone(),
        })
    }

    pub fn parameters(&self) -> Value {
        json!({
            "max_output_tokens": self.output_limit(),
            "temperature": self.settings.temperature.unwrap_or(0.0),
            "top_p": self.settings.top_p,
            "context": self.config.max_position_embeddings,
        })
    }

    pub async fn ask(self: Arc<Self>, request: Arc<Request>) -> Result<Answer, Fault> {
        let joined = tokio::task::spawn_blocking(move || self.answer(&request)).await;
        let outcome = joined.map_err(anyhow::Error::from).flatten();
        outcome.map_err(|error| Fault::Fatal(format!("the local model failed: {error:#}")))
    }

    fn output_limit(&self) -> u32 {
        self.settings
            .max_output_tokens
            .unwrap_or(DEFAULT_OUTPUT_LIMIT)
    }

    fn answer(&self, request: &Request) -> Result<Answer> {
        let prompt = request.whole_prompt();
        let templated = match &prompt {
            Prompt::Chat(messages) => chat_text(&self.tokenizer_config, messages)?,
            Prompt::Raw(_) | Prompt::Infill(_) => None,
        };
        let prompt = match &templated {
            // The template writes the special tokens itself.
            Some(text) => self.tokenizer.encode(text, false)?,
            None => self.tokenizer.encode(&prompt.text(), true)?,
        };
        let context = self.config.max_position_embeddings;
        if prompt.len() >= context {
            return Ok(Answer::of("", Ending::ContextOverflow));
        }
        let room = (context - prompt.len()).min(self.output_limit() as usize);
        let opening = templated.as_deref().map_or("", reasoning_opened_by);
        let is_enough = |text: &str| (request.is_enough)(&format!("{opening}{text}"));
        let mut answer = self.generate(&prompt, room, is_enough)?;
        answer.reply.insert_str(0, opening);
        Ok(answer)
    }

    /// Writes up to `room` tokens.
    fn generate(
        &self,
        prompt: &[u32],
        room: usize,
        is_enough: impl Fn(&str) -> bool,
    ) -> Result<Answer> {
        let last_token = *prompt.last().context("the prompt is empty")?;
        let mut sequence = Sequence::new(&self.llama, &self.config)?;
        let mut logits = sequence.prefill(prompt)?;
        let mut sampler = self.sampler();
        let mut reply = Reply::behind(last_token, &self.tokenizer)?;
        let finish = loop {
            let token = sampler.sample(&logits)?;
            if self.stop_tokens.contains(&token) {
                break Ending::Stop;
            }
            reply.push(token)?;
            if is_enough(&reply.text) {
                break Ending::Stop;
            }
            if reply.token_count() >= room {
                break Ending::Length;
            }
            logits = sequence.extend(&[token])?;
        };
        let usage = Usage {
            input: Some(prompt.len() as u64),
            output: Some(reply.token_count() as u64),
            ..Usage::default()
        };
        Ok(Answer {
            usage,
            output_limit: Some(self.output_limit()),
            ..Answer::of(reply.text, finish)
        })
    }

    fn sampler(&self) -> LogitsProcessor {
        let seed = getrandom::u64().unwrap_or(0);
        LogitsProcessor::new(seed, self.settings.temperature, self.settings.top_p)
    }
}

/// Some templates write the tag themselves. Without it, reasoning would pass for the answer.
fn reasoning_opened_by(prompt: &str) -> &'static str {
    if prompt.trim_end().ends_with(THINK) {
        THINK
    } else {
        ""
    }
}

async fn llama_config(name: &str) -> Result<Config> {
    let config = json_file(name, "config.json").await?;
    config::read(config).map_err(|error| {
        anyhow!(
            "local/ runs only plain Llama-family models, and would misread {name}: {error:#}. \
             Serve it with llama.cpp or vLLM and use openai-compatible/"
        )
    })
}

/// The tokens that the network has read.
struct Sequence<'a> {
    llama: &'a Llama,
    cache: Cache,
    length: usize,
}

impl<'a> Sequence<'a> {
    fn new(llama: &'a Llama, config: &Config) -> Result<Self> {
        Ok(Self {
            llama,
            cache: Cache::new(true, DType::F32, config, &Device::Cpu)?,
            length: 0,
        })
    }

    /// Gives the logits of the token that follows the prompt.
    fn prefill(&mut self, prompt: &[u32]) -> Result<Tensor> {
        let (first, rest) = prompt.split_at(prompt.len().min(PREFILL_CHUNK));
        let mut logits = self.extend(first)?;
        for chunk in rest.chunks(PREFILL_CHUNK) {
            logits = self.extend(chunk)?;
        }
        Ok(logits)
    }

    /// Gives the logits of the token that follows these.
    fn extend(&mut self, tokens: &[u32]) -> Result<Tensor> {
        let input = Tensor::new(tokens, &Device::Cpu)?.unsqueeze(0)?;
        let logits = self.llama.forward(&input, self.length, &mut self.cache)?;
        self.length += tokens.len();
        Ok(logits.squeeze(0)?)
    }
}

/// Some tokenizers drop the space that opens a text, so a reply is decoded behind the prompt's
/// last token.
struct Reply<'a> {
    tokenizer: &'a Tokenizer,
    /// The prompt's last token, then the reply's own.
    tokens: Vec<u32>,
    /// The text of the prompt's last token.
    lead: String,
    text: String,
}

impl<'a> Reply<'a> {
    fn behind(token: u32, tokenizer: &'a Tokenizer) -> Result<Self> {
        Ok(Self {
            tokenizer,
            tokens: vec![token],
            lead: tokenizer.decode(&[token])?,
            text: String::new(),
        })
    }

    fn push(&mut self, token: u32) -> Result<()> {
        self.tokens.push(token);
        let text = self.tokenizer.decode(&self.tokens)?;
        self.text = text.strip_prefix(&self.lead).unwrap_or(&text).to_owned();
        Ok(())
    }

    fn token_count(&self) -> usize {
        self.tokens.len() - 1
    }
}
