//! Sends an upload to a leaderboard.

use std::io::Write;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;
use repobench_run::Benchmark;
use reqwest::Client;
use reqwest::redirect::Policy;
use serde::Deserialize;

use super::record::{MAX_SENT_BYTES, ROUTE, Receipt, Upload};

const SEEDS_IN_REQUEST: usize = 20;
/// The server grades before it answers.
const LONGEST_WAIT: Duration = Duration::from_secs(600);

#[derive(Deserialize, Default)]
#[serde(default)]
struct ServerAnswer {
    runs: Vec<Receipt>,
    error: String,
}

impl Upload {
    /// Sends the runs a few at a time, so that each request stays small.
    pub async fn send(mut self, server: &str, token: &str) -> Result<Vec<Receipt>> {
        let client = repobench_model::client_builder()
            .redirect(Policy::none())
            .read_timeout(LONGEST_WAIT)
            .build()?;
        let at_once = if self.benchmark == Benchmark::Edit {
            SEEDS_IN_REQUEST
        } else {
            1
        };
        let mut waiting = std::mem::take(&mut self.runs);
        let mut receipts = Vec::new();
        while !waiting.is_empty() {
            self.runs = waiting.drain(..waiting.len().min(at_once)).collect();
            receipts.extend(self.post(&client, server, token).await?);
        }
        Ok(receipts)
    }

    fn compressed(&self) -> Result<Vec<u8>> {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(&serde_json::to_vec(self)?)?;
        let body = encoder.finish()?;
        ensure!(
            body.len() <= MAX_SENT_BYTES,
            "the upload is over the limit of {} MiB",
            MAX_SENT_BYTES >> 20
        );
        Ok(body)
    }

    async fn post(&self, client: &Client, server: &str, token: &str) -> Result<Vec<Receipt>> {
        let response = client
            .post(format!("{}{ROUTE}", server.trim_end_matches('/')))
            .bearer_auth(token)
            .header("content-type", "application/json")
            .header("content-encoding", "gzip")
            .body(self.compressed()?)
            .send()
            .await
            .with_context(|| format!("cannot reach {server}. Check --to; sending again is safe"))?;
        let status = response.status();
        let answer: ServerAnswer = response.json().await.with_context(|| {
            format!("{server} answered HTTP {status}, and not as a repobench server does")
        })?;
        ensure!(
            status.is_success(),
            "the server refused the run (HTTP {}): {}",
            status.as_u16(),
            answer.error.replace(token, "[token hidden]")
        );
        Ok(answer.runs)
    }
}
