//! An OpenAI-style `/embeddings` endpoint.

use anyhow::{Result, anyhow};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::timeout;

use crate::apis::partial::Partial;
use crate::fault::Fault;
use crate::http::client::Client;
use crate::retry::Throttle;
use crate::secrets::Secrets;
use crate::settings::Settings;

pub struct Embeddings {
    client: Client,
    throttle: Throttle,
}

#[derive(Deserialize)]
struct Embedding {
    #[serde(default)]
    index: usize,
    embedding: Vec<f32>,
}

impl Embeddings {
    pub fn new(settings: &Settings) -> Result<Self> {
        Ok(Self {
            client: Client::new(settings)?,
            throttle: Throttle::new(1, settings.most_retries()),
        })
    }

    pub async fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        let (_, model) = self.client.settings.provider()?;
        let body = json!({ "model": model, "input": texts });
        let outcome = self.throttle.run(|| self.ask(&body, texts.len())).await;
        let mut items = outcome.map_err(|fault| self.without_secrets(fault))?;
        items.sort_by_key(|item| item.index);
        Ok(items.into_iter().map(|item| item.embedding).collect())
    }

    async fn ask(&self, body: &Value, count: usize) -> Result<Vec<Embedding>, Fault> {
        let url = format!("{}/embeddings", self.client.base_url);
        let response = self.client.post(&url, body).await?;
        if !response.status().is_success() {
            let diagnosis = self
                .client
                .diagnose(response, &mut Partial::default())
                .await;
            return Err(diagnosis.into_fault());
        }
        let reply = timeout(self.client.settings.stall_timeout(), response.json()).await;
        let reply = reply.map_err(|error| Fault::broken_response(&error))?;
        let reply = reply.map_err(|error| Fault::broken_response(&error))?;
        embeddings_in(reply)
            .filter(|items| items.len() == count)
            .ok_or_else(|| Fault::passing("the response lacks embeddings"))
    }

    fn without_secrets(&self, fault: Fault) -> anyhow::Error {
        anyhow!(Secrets::of(&self.client.settings).hidden_in(fault.message()))
    }
}

fn embeddings_in(mut reply: Value) -> Option<Vec<Embedding>> {
    serde_json::from_value(reply.get_mut("data")?.take()).ok()
}
