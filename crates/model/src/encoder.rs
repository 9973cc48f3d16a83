//! BERT and RoBERTa encoders, run in process: a text's embedding is the mean of its last layer.

use anyhow::{Result, bail};
use candle_core::{Device, Tensor};
use candle_transformers::models::bert::BertModel;
use candle_transformers::models::xlm_roberta::XLMRobertaModel;

use crate::hub::models::json_file;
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
        let trained_length = trained_length(name).await.unwrap_or(MOST_TOKENS);
        Ok(Self {
            network,
            tokenizer,
            frame,
            most_tokens: trained_length.min(MOST_TOKENS),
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
            other => bail!(
                "{name} is of type `{other}`; only BERT and RoBERTa encoders run in process. \
                 Serve it behind an embeddings endpoint"
            ),
        }
    }

    fn last_layer(&self, ids: &Tensor) -> candle_core::Result<Tensor> {
        let token_types = ids.zeros_like()?;
        match self {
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
