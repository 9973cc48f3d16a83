//! Sends a request to a provider and reads its response, streamed or not.

use anyhow::{Context, Result, bail, ensure};
use futures_util::{StreamExt, TryStreamExt};
use repobench_common::Ending;
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderValue};
use reqwest::{Response, Url};
use serde_json::{Value, json};

use super::apis::{Adapter, Call, Partial};
use super::faults::{Trouble, classify};
use super::{Answer, Fault, Prompt, Provider, Secrets, Settings};

pub const DEFAULT_OUTPUT_LIMIT: u32 = 32_000;
/// Below this, a default limit that the model rejects is not halved again.
const LEAST_DEFAULT_LIMIT: u32 = 4_000;
/// Far beyond any real reply with its framing; a server that sends more is broken.
const MOST_RESPONSE_BYTES: usize = 256 << 20;

pub struct Client {
    http: reqwest::Client,
    pub base_url: String,
    adapter: Adapter,
    pub settings: Settings,
}

fn base_url(provider: Provider, settings: &Settings) -> Result<String> {
    let from_environment = || {
        std::env::var(provider.url_variable()?)
            .ok()
            .filter(|url| !url.is_empty())
    };
    let given = settings
        .base_url
        .clone()
        .or_else(from_environment)
        .or(provider.default_url().map(str::to_owned));
    let given =
        given.context("openai-compatible/ needs the server's address, such as --base-url http://127.0.0.1:8080/v1")?;
    let mut url = Url::parse(&if given.contains("://") {
        given.clone()
    } else {
        format!("http://{given}")
    })
    .context("--base-url is not a URL")?;
    ensure!(
        ["http", "https"].contains(&url.scheme()),
        "--base-url must start with http:// or https://"
    );
    ensure!(
        url.username().is_empty() && url.password().is_none() && url.query().is_none(),
        "--base-url may hold no password or query, for it is stored with the run. Put the key in a variable and name it with --api-key-env"
    );
    if provider == Provider::Ollama && !given.contains("://") && url.port().is_none() {
        let _ = url.set_port(Some(11434));
    }
    let is_bare = url.path() == "/" && matches!(provider, Provider::OpenAi | Provider::Compatible);
    Ok(format!(
        "{}{}",
        url.as_str().trim_end_matches('/'),
        if is_bare { "/v1" } else { "" }
    ))
}

impl Client {
    pub fn new(settings: &Settings) -> Result<Self> {
        let (provider, _) = settings.provider()?;
        let base_url = base_url(provider, settings)?;
        let mut headers = HeaderMap::new();
        match Secrets::of(settings).key {
            Some(key) => {
                let (name, value) = match provider {
                    Provider::Google => ("x-goog-api-key", key),
                    Provider::Anthropic => ("x-api-key", key),
                    _ => ("authorization", format!("Bearer {key}")),
                };
                let mut value = HeaderValue::from_str(&value)
                    .context("the key holds a character that a header cannot")?;
                value.set_sensitive(true);
                headers.insert(name, value);
            }
            None if settings.api_key_env.is_some() => {
                bail!("the variable that --api-key-env names is not set")
            }
            None if base_url.starts_with("https://")
                && provider.default_url() == Some(&base_url) =>
            {
                bail!(
                    "{} needs a key. Set {}",
                    settings.model,
                    provider.key_variables()[0]
                )
            }
            None => {}
        }
        if provider == Provider::Anthropic {
            headers.insert("anthropic-version", HeaderValue::from_static("2023-06-01"));
        }
        let mut builder = crate::network::client_builder()
            .default_headers(headers)
            .read_timeout(settings.stall_timeout())
            // A redirect would carry the key to another host.
            .redirect(reqwest::redirect::Policy::none());
        if base_url.starts_with("http://") {
            // Reading the system's certificates takes longer than many a whole run.
            builder = builder.tls_certs_only([]);
        }
        Ok(Self {
            http: builder.build()?,
            base_url,
            adapter: Adapter::of(settings)?,
            settings: settings.clone(),
        })
    }

    fn limit(&self) -> u32 {
        self.settings
            .max_output_tokens
            .unwrap_or(DEFAULT_OUTPUT_LIMIT)
    }

    pub fn parameters(&self) -> Value {
        let mut body = self.adapter.body(&Call {
            settings: &self.settings,
            prompt: &Prompt::Raw(String::new()),
            limit: Some(self.limit()),
        });
        if let Some(fields) = body.as_object_mut() {
            fields.retain(|name, _| {
                !["messages", "prompt", "input", "contents"].contains(&name.as_str())
            });
        }
        json!({ "url": self.adapter.url(&self.base_url, &self.settings), "body": body })
    }

    pub async fn ask(&self, prompt: &Prompt) -> Result<Answer, Fault> {
        let mut limit = Some(self.limit());
        loop {
            let answer = match self
                .converse(&Call {
                    settings: &self.settings,
                    prompt,
                    limit,
                })
                .await
            {
                Ok(answer) => answer,
                Err(Trouble {
                    blames_output_limit: true,
                    ..
                }) if self.lower(&mut limit) => continue,
                Err(trouble) => Answer::of("", trouble.outcome?),
            };
            // Some servers, such as llama.cpp's Responses API, call a reply complete although the limit cut it.
            let used_it_all = answer
                .usage
                .output
                .zip(limit)
                .is_some_and(|(used, limit)| used == u64::from(limit));
            let finish = if used_it_all && answer.finish == Ending::Stop {
                Ending::Length
            } else {
                answer.finish
            };
            return Ok(Answer {
                output_limit: limit,
                finish,
                ..answer
            });
        }
    }

    /// Our generous default must not be why a prompt fails: it is left out, or halved where the API needs one.
    fn lower(&self, limit: &mut Option<u32>) -> bool {
        let Some(tried) = limit.filter(|_| self.settings.max_output_tokens.is_none()) else {
            return false;
        };
        if self.adapter.needs_limit() && tried / 2 < LEAST_DEFAULT_LIMIT {
            return false;
        }
        *limit = Some(tried / 2).filter(|_| self.adapter.needs_limit());
        true
    }

    /// One request, and those that continue it where the provider stops early and says so.
    async fn converse(&self, call: &Call<'_>) -> Result<Answer, Trouble> {
        let mut body = self.adapter.body(call);
        let mut partial = Partial::default();
        for _ in 0..64 {
            let response = self
                .post(&self.adapter.url(&self.base_url, &self.settings), &body)
                .await?;
            self.read(response, &mut partial).await?;
            match partial.continuation.take() {
                Some(token) => body["continuationToken"] = token,
                None => return partial.into_answer().map_err(Trouble::from),
            }
            partial.next_leg();
        }
        Err(Fault::Rejected("the provider keeps continuing the reply".into()).into())
    }

    pub async fn post(&self, url: &str, body: &Value) -> Result<Response, Trouble> {
        let response = self
            .http
            .post(url)
            .json(body)
            .send()
            .await
            .map_err(|error| match error.is_connect() {
                true => Fault::Unreachable(format!(
                    "cannot reach {url}: {}. Start the server, or correct --base-url",
                    root_cause(&error)
                )),
                false => broken(&error),
            })?;
        if response.status().is_success() {
            return Ok(response);
        }
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        Err(classify(
            Some(status),
            &headers,
            &response.text().await.unwrap_or_default(),
        ))
    }

    async fn read(&self, response: Response, partial: &mut Partial) -> Result<(), Trouble> {
        let is_events = response
            .headers()
            .get(CONTENT_TYPE)
            .is_some_and(|kind| kind.as_bytes().starts_with(b"text/event-stream"));
        let mut received = 0;
        let mut bytes = response.bytes_stream().map(move |chunk| {
            let chunk = chunk.map_err(|error| std::io::Error::other(root_cause(&error)))?;
            received += chunk.len();
            if received > MOST_RESPONSE_BYTES {
                Err(std::io::Error::other("the response has no end"))
            } else {
                Ok(chunk)
            }
        });
        if is_events {
            let mut events = std::pin::pin!(sse_stream::SseByteStream::new(bytes));
            loop {
                match events.try_next().await {
                    Ok(Some(event)) => {
                        self.absorb(event.data.as_deref().unwrap_or_default(), partial)?
                    }
                    // The usage may be lost, but the answer is whole.
                    Err(_) if partial.has_ended() => return Ok(()),
                    Err(error) => return Err(broken(&error).into()),
                    Ok(None) => return Ok(()),
                }
            }
        }
        let mut body = Vec::new();
        while let Some(chunk) = bytes.try_next().await.map_err(|error| broken(&error))? {
            body.extend_from_slice(&chunk);
        }
        // One JSON value, or Ollama's one a line.
        for value in serde_json::Deserializer::from_slice(&body).into_iter() {
            self.adapter.absorb(
                &value.map_err(|error| {
                    Fault::passing(format!("the response is not JSON: {error}"))
                })?,
                partial,
            )?;
        }
        Ok(())
    }

    fn absorb(&self, data: &str, partial: &mut Partial) -> Result<(), Trouble> {
        match data.trim() {
            "" => Ok(()),
            "[DONE]" => {
                partial.finish = partial
                    .finish
                    .or((!partial.text.is_empty()).then_some(Ending::Stop));
                Ok(())
            }
            data => self.adapter.absorb(
                &serde_json::from_str(data)
                    .map_err(|error| Fault::passing(format!("an event is not JSON: {error}")))?,
                partial,
            ),
        }
    }
}

fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    std::iter::successors(Some(error), |error| error.source())
        .last()
        .map(ToString::to_string)
        .unwrap_or_default()
}

pub fn broken(error: &(dyn std::error::Error + 'static)) -> Fault {
    Fault::passing(format!(
        "the response stalled or broke off: {}",
        root_cause(error)
    ))
}
