//! BERT and RoBERTa encoders, run in this process: a text's embedding is the mean of its last layer.

use anyhow::{Result, bail};
use candle_core::{Device, Tensor};
use candle_transformers::models::bert::BertModel;
use candle_transformers::models::xlm_roberta::XLMRobertaModel;

use super::hub::json_file;
use super::local::weights;
use super::tokens::Tokenizer;

const MOST_TOKENS: usize = 512;

enum Network {
    Bert(Box<BertModel>),
    Roberta(Box<XLMRobertaModel>),
}

pub struct Encoder {
    network: Network,
    tokenizer: Tokenizer,
    /// The special tokens before and after a text.
    frame: (Vec<u32>, Vec<u32>),
    most_tokens: usize,
}

impl Encoder {
    pub async fn load(name: &str) -> Result<Self> {
        let mut config = json_file(name, "config.json").await?;
        let weights = weights(name).await?;
        let network = match config["model_type"].as_str().unwrap_or_default() {
            "bert" => {
                Network::Bert(BertModel::load(weights, &serde_json::from_value(config)?)?.into())
            }
            "roberta" | "xlm-roberta" => {
                config["position_embedding_type"] = "absolute".into();
                let is_prefixed =
                    weights.contains_tensor("roberta.embeddings.word_embeddings.weight");
                let weights = if is_prefixed {
                    weights.pp("roberta")
                } else {
                    weights
                };
                Network::Roberta(
                    XLMRobertaModel::new(&serde_json::from_value(config)?, weights)?.into(),
                )
            }
            other => bail!(
                "{name} is of type `{other}`; only BERT and RoBERTa encoders run in process. Serve it behind an embeddings endpoint"
            ),
        };
        let tokenizer = Tokenizer::load(name).await?;
        let specials = tokenizer.encode("", true)?;
        // The paper frames UniXcoder in its own way and CodeBERT not at all.
        let frame = match (&specials[..], tokenizer.id_of("<encoder-only>")) {
            (&[open, close], Some(mode)) => (vec![open, mode, close], vec![close]),
            (&[open, close], None) if !name.to_lowercase().contains("codebert") => {
                (vec![open], vec![close])
            }
            _ => Default::default(),
        };
        let trained_length = json_file(name, "sentence_bert_config.json")
            .await
            .ok()
            .and_then(|config| config["max_seq_length"].as_u64());
        Ok(Self {
            network,
            tokenizer,
            frame,
            most_tokens: trained_length
                .map_or(MOST_TOKENS, |length| MOST_TOKENS.min(length as usize)),
        })
    }

    pub fn embed(&self, text: &str) -> Result<Vec<f32>> {
        let (before, after) = &self.frame;
        let mut tokens = self.tokenizer.encode(text, false)?;
        if tokens.is_empty() {
            return Ok(Vec::new());
        }
        tokens.truncate(self.most_tokens.saturating_sub(before.len() + after.len()));
        let ids = Tensor::new(
            [before, &tokens, after].map(Vec::as_slice).concat(),
            &Device::Cpu,
        )?
        .unsqueeze(0)?;
        let states = match &self.network {
            Network::Bert(model) => model.forward(&ids, &ids.zeros_like()?, None)?,
            Network::Roberta(model) => model.forward(
                &ids,
                &ids.ones_like()?,
                &ids.zeros_like()?,
                None,
                None,
                None,
            )?,
        };
        Ok(states.squeeze(0)?.mean(0)?.to_vec1()?)
    }
}
