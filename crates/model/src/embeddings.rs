//! An OpenAI-style `/embeddings` endpoint.

use anyhow::Result;
use serde_json::{Value, json};

use super::http::{Client, broken};
use super::retry::{DEFAULT_RETRIES, Throttle};
use super::{Fault, Secrets, Settings};

pub struct Embeddings {
    client: Client,
    throttle: Throttle,
}

impl Embeddings {
    pub fn new(settings: &Settings) -> Result<Self> {
        Ok(Self {
            client: Client::new(settings)?,
            throttle: Throttle::new(1, settings.retries.unwrap_or(DEFAULT_RETRIES)),
        })
    }

    pub async fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        #[derive(serde::Deserialize)]
        struct Embedding {
            #[serde(default)]
            index: usize,
            embedding: Vec<f32>,
        }
        let client = &self.client;
        let body = json!({ "model": client.settings.provider()?.1, "input": texts });
        let attempt = || async {
            let response = client
                .post(&format!("{}/embeddings", client.base_url), &body)
                .await
                .map_err(|trouble| {
                    trouble.outcome.err().unwrap_or_else(|| {
                        Fault::Rejected(
                            "the endpoint rejects a snippet, probably for its length".into(),
                        )
                    })
                })?;
            let mut reply: Value = response.json().await.map_err(|error| broken(&error))?;
            let data = reply
                .get_mut("data")
                .and_then(|data| serde_json::from_value::<Vec<Embedding>>(data.take()).ok());
            data.filter(|data| data.len() == texts.len())
                .ok_or_else(|| Fault::passing("the response lacks embeddings"))
        };
        let mut data = self.throttle.run(attempt).await.map_err(|fault| {
            let mut message = fault.into_message();
            Secrets::of(&client.settings).hide(&mut message);
            anyhow::anyhow!(message)
        })?;
        data.sort_by_key(|item| item.index);
        Ok(data.into_iter().map(|item| item.embedding).collect())
    }
}
