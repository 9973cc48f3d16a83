//! Tokenizers: GPT-4's, built in, for estimates; any from the hub, for official cuts and rankings.

use std::path::Path;

use anyhow::{Result, anyhow};

use crate::hub::models::model_file;
use crate::older_tokenizer;

/// The count of GPT-4's tokenizer. Other models differ by up to a third.
pub fn estimate(text: &str) -> usize {
    bpe_openai::cl100k_base().count(text)
}

pub struct Tokenizer(tokenizers::Tokenizer);

impl Tokenizer {
    /// From a hub name, a folder, or a `tokenizer.json`.
    pub async fn load(name: &str) -> Result<Self> {
        let path = if Path::new(name).is_file() {
            name.into()
        } else if let Some(description) = older_tokenizer::description(name).await? {
            let tokenizer = description.to_string().parse();
            return tokenizer
                .map(Self)
                .map_err(|error| anyhow!("{name} has no usable tokenizer: {error}"));
        } else {
            model_file(name, "tokenizer.json").await?
        };
        Self::read(&path).map_err(|error| anyhow!("{} is not a tokenizer: {error}", path.display()))
    }

    fn read(path: &Path) -> tokenizers::Result<Self> {
        let mut tokenizer = tokenizers::Tokenizer::from_file(path)?;
        tokenizer.with_padding(None).with_truncation(None)?;
        Ok(Self(tokenizer))
    }

    /// `framed` adds the tokens, such as a BOS, that the model's own `encode` would.
    pub fn encode(&self, text: &str, framed: bool) -> Result<Vec<u32>> {
        let encoding = self.0.encode_fast(text, framed).map_err(cannot_tokenize)?;
        Ok(encoding.get_ids().to_vec())
    }

    /// The offset at which each token starts.
    pub fn starts(&self, text: &str) -> Result<Vec<usize>> {
        let encoding = self.0.encode(text, false).map_err(cannot_tokenize)?;
        let offsets = encoding.get_offsets();
        Ok(offsets.iter().map(|(start, _)| *start).collect())
    }

    #[cfg(feature = "local")]
    pub(crate) fn decode(&self, tokens: &[u32]) -> Result<String> {
        self.0
            .decode(tokens, true)
            .map_err(|error| anyhow!("cannot decode: {error}"))
    }

    #[cfg(feature = "local")]
    pub(crate) fn id_of(&self, token: &str) -> Option<u32> {
        self.0.token_to_id(token)
    }
}

fn cannot_tokenize(error: tokenizers::Error) -> anyhow::Error {
    anyhow!("cannot tokenize: {error}")
}
