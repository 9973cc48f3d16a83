//! Requests to a leaderboard's server.

use std::io::Write;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;
use reqwest::header::{CONTENT_ENCODING, CONTENT_TYPE, RETRY_AFTER};
use reqwest::redirect::Policy;
use reqwest::{Client, RequestBuilder, Response, StatusCode, Url};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub const MAX_SENT_BYTES: usize = 32 << 20;
/// The server grades before it answers.
const LONGEST_SILENCE: Duration = Duration::from_secs(600);
const USUAL_PAUSE_SECONDS: u64 = 60;
const LONGEST_PAUSE_SECONDS: u64 = 600;
/// Its limit lifts every minute, so this many in a row have another cause.
const MOST_PAUSES: usize = 20;

pub struct Leaderboard {
    address: String,
    client: Client,
}

/// The server understood the request and turned it down, so it stored nothing.
#[derive(Debug, thiserror::Error)]
#[error("the server refused (HTTP {status}): {cause}")]
pub struct Refused {
    status: u16,
    cause: String,
}

#[derive(Deserialize)]
struct Complaint {
    error: String,
}

pub fn token() -> Result<String> {
    let token = std::env::var("REPOBENCH_TOKEN").unwrap_or_default();
    ensure!(
        !token.trim().is_empty(),
        "set REPOBENCH_TOKEN to the token that the server's operator gave you"
    );
    Ok(token.trim().to_owned())
}

impl Leaderboard {
    /// Checks an address. The token would travel in the clear if `http://` were assumed.
    pub fn address(text: &str) -> Result<String, &'static str> {
        match Url::parse(text) {
            Ok(url) if ["http", "https"].contains(&url.scheme()) => {
                Ok(text.trim().trim_end_matches('/').to_owned())
            }
            _ => Err("expected an address that starts with https:// or http://"),
        }
    }

    pub fn at(address: &str) -> Result<Self> {
        let client = repobench_model::client_builder()
            .redirect(Policy::none())
            .read_timeout(LONGEST_SILENCE);
        Ok(Self {
            address: address.to_owned(),
            client: client.build()?,
        })
    }

    pub async fn get<T: DeserializeOwned>(&self, route: &str) -> Result<T> {
        let response = self.send(self.client.get(self.url(route))).await?;
        self.read(response, None).await
    }

    /// At the rate limit it waits, and goes on.
    pub async fn post<T: DeserializeOwned>(
        &self,
        route: &str,
        token: &str,
        body: &impl Serialize,
    ) -> Result<T> {
        let body = compressed(body)?;
        let mut pauses = 0;
        loop {
            let request = (self.client.post(self.url(route)).bearer_auth(token))
                .header(CONTENT_TYPE, "application/json")
                .header(CONTENT_ENCODING, "gzip")
                .body(body.clone());
            let response = self.send(request).await?;
            if response.status() != StatusCode::TOO_MANY_REQUESTS || pauses == MOST_PAUSES {
                return self.read(response, Some(token)).await;
            }
            pauses += 1;
            let seconds = seconds_to_pause(&response);
            eprintln!("at the server's rate limit: going on in {seconds} s");
            tokio::time::sleep(Duration::from_secs(seconds)).await;
        }
    }

    fn url(&self, route: &str) -> String {
        format!("{}{route}", self.address)
    }

    async fn send(&self, request: RequestBuilder) -> Result<Response> {
        let address = &self.address;
        let response = request.send().await;
        response.with_context(|| {
            format!("cannot reach {address}. Check the address; trying again is safe")
        })
    }

    async fn read<T: DeserializeOwned>(
        &self,
        response: Response,
        token: Option<&str>,
    ) -> Result<T> {
        let status = response.status();
        let stranger = || {
            format!(
                "{} answered HTTP {status}, and not as a repobench server does",
                self.address
            )
        };
        if status.is_success() {
            return response.json().await.with_context(stranger);
        }
        let Complaint { error } = response.json().await.with_context(stranger)?;
        let cause = token.map_or(error.clone(), |token| {
            error.replace(token, "[token hidden]")
        });
        ensure!(
            status.is_client_error(),
            "the server failed (HTTP {status}): {cause}"
        );
        Err(Refused {
            status: status.as_u16(),
            cause,
        }
        .into())
    }
}

fn seconds_to_pause(response: &Response) -> u64 {
    let advice = response.headers().get(RETRY_AFTER);
    let seconds = advice.and_then(|value| value.to_str().ok()?.parse().ok());
    seconds
        .unwrap_or(USUAL_PAUSE_SECONDS)
        .clamp(1, LONGEST_PAUSE_SECONDS)
}

fn compressed(body: &impl Serialize) -> Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(&serde_json::to_vec(body)?)?;
    let body = encoder.finish()?;
    ensure!(
        body.len() <= MAX_SENT_BYTES,
        "the upload is over the limit of {} MiB",
        MAX_SENT_BYTES >> 20
    );
    Ok(body)
}
