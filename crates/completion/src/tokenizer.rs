//! A hub tokenizer that is fetched only if some row needs it.

use std::sync::OnceLock;

use anyhow::{Result, anyhow};
use repobench_model::block_on;
use repobench_model::tokens::Tokenizer;

pub const DEFAULT_TOKENIZER: &str = "openai-community/gpt2";

pub struct LazyTokenizer {
    name: String,
    loaded: OnceLock<Result<Tokenizer>>,
}

impl LazyTokenizer {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            loaded: OnceLock::new(),
        }
    }

    pub(crate) fn get(&self) -> Result<&Tokenizer> {
        self.loaded
            .get_or_init(|| block_on(Tokenizer::load(&self.name)))
            .as_ref()
            .map_err(|error| anyhow!("{error:#}. --tokenizer names another"))
    }
}
