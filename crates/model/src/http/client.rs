//! Sends a prompt to a provider, in as many requests as its answer takes.

use anyhow::Result;
use repobench_common::Ending;
use reqwest::Response;
use serde_json::{Value, json};

use super::{connection, response};
use crate::answer::Answer;
use crate::apis::adapter::Adapter;
use crate::apis::call::Call;
use crate::apis::partial::Partial;
use crate::diagnosis::{Diagnosis, classify};
use crate::fault::{Fault, root_cause};
use crate::request::Prompt;
use crate::settings::Settings;

/// Below this, a default limit that the model rejects is not halved again.
const LEAST_DEFAULT_LIMIT: u32 = 4_000;
const MOST_REQUESTS_PER_ANSWER: usize = 64;
const PROMPT_FIELDS: [&str; 4] = ["messages", "prompt", "input", "contents"];

pub struct Client {
    http: reqwest::Client,
    pub base_url: String,
    adapter: Adapter,
    pub settings: Settings,
}

impl Client {
    pub fn new(settings: &Settings) -> Result<Self> {
        let (provider, _) = settings.provider()?;
        let base_url = connection::base_url(provider, settings)?;
        Ok(Self {
            http: connection::http_client(provider, settings, &base_url)?,
            base_url,
            adapter: Adapter::of(settings)?,
            settings: settings.clone(),
        })
    }

    pub fn parameters(&self) -> Value {
        let no_prompt = Prompt::Raw(String::new());
        let mut body = self.adapter.body(&self.first_call(&no_prompt));
        if let Some(fields) = body.as_object_mut() {
            fields.retain(|name, _| !PROMPT_FIELDS.contains(&name.as_str()));
        }
        json!({ "url": self.url(), "body": body })
    }

    pub async fn ask(&self, prompt: &Prompt) -> Result<Answer, Fault> {
        let mut call = self.first_call(prompt);
        loop {
            let diagnosis = match self.converse(&call).await {
                Ok(answer) => return Ok(under_limit(answer, call.limit)),
                Err(diagnosis) => diagnosis,
            };
            match self.with_lower_limit(&call) {
                Some(lower) if diagnosis.blames_output_limit => call = lower,
                _ => return Ok(under_limit(Answer::of("", diagnosis.outcome?), call.limit)),
            }
        }
    }

    pub async fn post(&self, url: &str, body: &Value) -> Result<Response, Diagnosis> {
        let sent = self.http.post(url).json(body).send().await;
        let response = sent.map_err(|error| send_fault(url, &error))?;
        if response.status().is_success() {
            return Ok(response);
        }
        let status = response.status().as_u16();
        let headers = response.headers().clone();
        let text = response.text().await.unwrap_or_default();
        Err(classify(Some(status), &headers, &text))
    }

    fn url(&self) -> String {
        self.adapter.url(&self.base_url, &self.settings)
    }

    fn first_call<'a>(&'a self, prompt: &'a Prompt) -> Call<'a> {
        Call {
            settings: &self.settings,
            prompt,
            limit: Some(self.settings.api_output_limit()),
        }
    }

    /// Our generous default must not be why a prompt fails: it is left out, or halved where the
    /// API needs one. The user's own limit stays.
    fn with_lower_limit<'a>(&self, call: &Call<'a>) -> Option<Call<'a>> {
        if self.settings.max_output_tokens.is_some() {
            return None;
        }
        let half = call.limit? / 2;
        let limit = if !self.adapter.needs_limit() {
            None
        } else if half >= LEAST_DEFAULT_LIMIT {
            Some(half)
        } else {
            return None;
        };
        Some(Call { limit, ..*call })
    }

    /// One request, and those that continue it where the provider stops early and says so.
    async fn converse(&self, call: &Call<'_>) -> Result<Answer, Diagnosis> {
        let url = self.url();
        let mut body = self.adapter.body(call);
        let mut partial = Partial::default();
        for _ in 0..MOST_REQUESTS_PER_ANSWER {
            let response = self.post(&url, &body).await?;
            response::read(response, self.adapter, &mut partial).await?;
            let Some(token) = partial.continuation.take() else {
                return Ok(partial.into_answer()?);
            };
            body["continuationToken"] = token;
            partial.begin_next_request();
        }
        Err(Fault::Rejected("the provider keeps continuing the reply".into()).into())
    }
}

/// Notes the limit in the answer. Some servers, such as llama.cpp's Responses API, call a reply
/// complete although the limit cut it.
fn under_limit(mut answer: Answer, limit: Option<u32>) -> Answer {
    let used_it_all = limit.is_some_and(|limit| answer.usage.output == Some(limit.into()));
    if used_it_all && answer.finish == Ending::Stop {
        answer.finish = Ending::Length;
    }
    answer.output_limit = limit;
    answer
}

fn send_fault(url: &str, error: &reqwest::Error) -> Fault {
    if !error.is_connect() {
        return Fault::broken_response(error);
    }
    let cause = root_cause(error);
    Fault::Unreachable(format!(
        "cannot reach {url}: {cause}. Start the server, or correct --base-url"
    ))
}
