//! Encoders that run in process: a text's embedding is the mean of its last layer.

use anyhow::{Result, bail};
use candle_core::{Device, Tensor};
use candle_transformers::models::bert::BertModel;
use candle_transformers::models::xlm_roberta::XLMRobertaModel;

use crate::hub::models::json_file;
use crate::local::gpt::Gpt;
use crate::local::weights::load_weights;
use crate::tokens::Tokenizer;

const MOST_TOKENS: usize = 512;

pub struct Encoder {
    network: Network,
    tokenizer: Tokenizer,
    frame: Frame,
    most_tokens: usize,
}

impl Encoder {
    pub async fn load(name: &str) -> Result<Self> {
        let network = Network::load(name).await?;
        let tokenizer = Tokenizer::load(name).await?;
        let frame = Frame::of(name, &tokenizer)?;
        let most_tokens = network
            .most_tokens()
            .min(trained_length(name).await.unwrap_or(usize::MAX));
        Ok(Self {
            network,
            tokenizer,
            frame,
            most_tokens,
        })
    }

    pub fn embed(&self, text: &str) -> Result<Vec<f32>> {
        let mut tokens = self.tokenizer.encode(text, false)?;
        if tokens.is_empty() {
            return Ok(Vec::new());
        }
        tokens.truncate(self.most_tokens.saturating_sub(self.frame.token_count()));
        let ids = Tensor::new(self.frame.around(&tokens), &Device::Cpu)?.unsqueeze(0)?;
        let states = self.network.last_layer(&ids)?;
        Ok(states.squeeze(0)?.mean(0)?.to_vec1()?)
    }
}

/// The most tokens that a sentence-transformers model saw in training.
async fn trained_length(name: &str) -> Option<usize> {
    let config = json_file(name, "sentence_bert_config.json").await.ok()?;
    Some(config["max_seq_length"].as_u64()? as usize)
}

enum Network {
    Bert(Box<BertModel>),
    Roberta(Box<XLMRobertaModel>),
    Gpt2(Box<Gpt>),
    CodeGen(Box<Gpt>),
}

impl Network {
    async fn load(name: &str) -> Result<Self> {
        let mut config = json_file(name, "config.json").await?;
        let mut weights = load_weights(name).await?;
        match config["model_type"].as_str().unwrap_or_default() {
            "bert" => {
                let model = BertModel::load(weights, &serde_json::from_value(config)?)?;
                Ok(Self::Bert(Box::new(model)))
            }
            "roberta" | "xlm-roberta" => {
                config["position_embedding_type"] = "absolute".into();
                if weights.contains_tensor("roberta.embeddings.word_embeddings.weight") {
                    weights = weights.pp("roberta");
                }
                let model = XLMRobertaModel::new(&serde_json::from_value(config)?, weights)?;
                Ok(Self::Roberta(Box::new(model)))
            }
            "gpt2" => Ok(Self::Gpt2(
                Gpt::load(serde_json::from_value(config)?, weights)?.into(),
            )),
            "codegen" => Ok(Self::CodeGen(
                Gpt::load(serde_json::from_value(config)?, weights)?.into(),
            )),
            other => bail!(
                "{name} is of type `{other}`; only BERT, RoBERTa, GPT-2 and CodeGen run in process. \
                 Serve it behind an embeddings endpoint"
            ),
        }
    }

    /// As in the paper.
    fn most_tokens(&self) -> usize {
        match self {
            Self::Bert(_) | Self::Roberta(_) => MOST_TOKENS,
            Self::Gpt2(model) => model.config.n_positions.min(MOST_TOKENS),
            Self::CodeGen(model) => model.config.n_positions,
        }
    }

    fn last_layer(&self, ids: &Tensor) -> candle_core::Result<Tensor> {
        let token_types = ids.zeros_like()?;
        match self {
            Self::Gpt2(model) | Self::CodeGen(model) => model.last_layer(ids),
            Self::Bert(model) => model.forward(ids, &token_types, None),
            Self::Roberta(model) => {
                let attention_mask = ids.ones_like()?;
                model.forward(ids, &attention_mask, &token_types, None, None, None)
            }
        }
    }
}

/// The special tokens around a text.
#[derive(Default)]
struct Frame {
    before: Vec<u32>,
    after: Vec<u32>,
}

impl Frame {
    /// The paper frames UniXcoder in its own way and CodeBERT not at all.
    fn of(name: &str, tokenizer: &Tokenizer) -> Result<Self> {
        let [open, close] = tokenizer.encode("", true)?[..] else {
            return Ok(Self::default());
        };
        let before = match tokenizer.id_of("<encoder-only>") {
            Some(mode) => vec![open, mode, close],
            None if name.to_lowercase().contains("codebert") => return Ok(Self::default()),
            None => vec![open],
        };
        let after = vec![close];
        Ok(Self { before, after })
    }

    fn token_count(&self) -> usize {
        self.before.len() + self.after.len()
    }

    fn around(&self, tokens: &[u32]) -> Vec<u32> {
        [&self.before, tokens, &self.after].concat()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;
    use crate::block_on;

    /// `make.py` there wrote the models, and what `transformers` makes of a text with each.
    const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/encoders");

    #[test]
    fn the_papers_encoders_embed_as_transformers_does() {
        for name in ["unixcoder", "codebert", "codegpt", "codegen"] {
            let folder = format!("{FIXTURES}/{name}");
            let expected: Value = block_on(json_file(&folder, "expected.json")).unwrap();
            let encoder = block_on(Encoder::load(&folder)).unwrap();
            let found = encoder.embed(expected["text"].as_str().unwrap()).unwrap();
            let wanted: Vec<f32> = serde_json::from_value(expected["embedding"].clone()).unwrap();
            let is_close = found.iter().zip(&wanted).all(|(a, b)| (a - b).abs() < 1e-4);
            assert!(
                found.len() == wanted.len() && is_close,
                "{name}: {found:?} is not {wanted:?}"
            );
        }
    }

    #[test]
    fn weights_that_are_cut_short_are_an_error() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["codebert", "unixcoder"] {
            let whole = std::fs::read(format!("{FIXTURES}/{name}/pytorch_model.bin")).unwrap();
            for length in [0, 20, 400, whole.len() / 2, whole.len() - 30] {
                std::fs::write(folder.path().join("pytorch_model.bin"), &whole[..length]).unwrap();
                let error = block_on(load_weights(folder.path().to_str().unwrap()))
                    .err()
                    .unwrap();
                assert!(
                    error.to_string().starts_with("cannot read the weights"),
                    "{error}"
                );
            }
        }
    }
}
