//! Sends a prompt to a provider, in as many requests as its answer takes.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use anyhow::Result;
use repobench_common::Ending;
use reqwest::Response;
use serde_json::{Value, json};
use tokio::time::timeout;

use super::connection;
use super::limit::{Remedy, remedy};
use super::response::Reader;
use crate::answer::{Answer, Usage};
use crate::apis::adapter::Adapter;
use crate::apis::call::Call;
use crate::apis::partial::Partial;
use crate::errors::diagnosis::{Diagnosis, classify};
use crate::fault::{Fault, root_cause};
use crate::request::{Prompt, Request};
use crate::settings::Settings;

/// How a provider that rejects our wish for summaries names it.
const SUMMARY_WORDS: [&str; 4] = ["summar", "display", "includethoughts", "include_thoughts"];
const MOST_REQUESTS_PER_ANSWER: usize = 64;
const PROMPT_FIELDS: [&str; 6] = [
    "messages",
    "prompt",
    "input",
    "contents",
    "input_prefix",
    "input_suffix",
];

pub struct Client {
    http: reqwest::Client,
    pub base_url: String,
    adapter: Adapter,
    pub settings: Settings,
    asks_for_summaries: AtomicBool,
    /// Of the run, in bytes.
    longest_prompt: AtomicUsize,
}

impl Client {
    pub fn new(settings: &Settings) -> Result<Self> {
        let (provider, _) = settings.provider()?;
        let base_url = connection::base_url(provider, settings)?;
        let adapter = Adapter::of(settings)?;
        Ok(Self {
            http: connection::http_client(provider, settings, &base_url)?,
            base_url,
            adapter,
            settings: settings.clone(),
            asks_for_summaries: (adapter.has_summaries() && settings.asks_for_reasoning()).into(),
            longest_prompt: 0.into(),
        })
    }

    pub fn expect_prompts_of(&self, bytes: usize) {
        self.longest_prompt.store(bytes, Relaxed);
    }

    pub fn parameters(&self) -> Value {
        let no_prompt = Prompt::Raw(String::new());
        let mut body = self.adapter.body(&self.first_call(&no_prompt));
        if let Some(fields) = body.as_object_mut() {
            fields.retain(|name, _| !PROMPT_FIELDS.contains(&name.as_str()));
        }
        json!({ "url": self.url(), "body": body })
    }

    /// Adds to `wasted` what was used by each request whose text is not in the answer.
    pub async fn ask(&self, request: &Request, wasted: &mut Usage) -> Result<Answer, Fault> {
        let as_one_text = self.adapter.is_raw().then(|| request.whole_prompt());
        let mut call = match (&as_one_text, &request.dialogue) {
            (Some(prompt), _) => self.first_call(prompt),
            (None, Some(dialogue)) => self.first_call(&request.prompt).with(dialogue),
            (None, None) => self.first_call(&request.prompt),
        };
        loop {
            let mut in_flight = InFlight {
                partial: Partial::after(call.dialogue),
                wasted,
            };
            let reading = self.converse(&call, &mut in_flight.partial).await;
            let partial = in_flight.land();
            let usage = partial.total_usage();
            let diagnosis = match self.adapter.conclude(partial, reading) {
                Ok(answer) => return Ok(under_limit(answer, call.limit)),
                Err(diagnosis) => diagnosis,
            };
            *wasted = *wasted + usage;
            match self.next_call(call, diagnosis)? {
                Some(next) => call = next,
                None => {
                    return Ok(under_limit(
                        Answer::of("", Ending::ContextOverflow),
                        call.limit,
                    ));
                }
            }
        }
    }

    /// `None` if the prompt does not fit.
    fn next_call<'a>(
        &self,
        call: Call<'a>,
        diagnosis: Diagnosis,
    ) -> Result<Option<Call<'a>>, Fault> {
        match diagnosis {
            Diagnosis::TooLong(excess) => match remedy(excess, &call, self.adapter) {
                Remedy::AskWith(limit) => Ok(Some(Call { limit, ..call })),
                Remedy::Overflow => Ok(None),
                Remedy::None(fault) => Err(fault),
            },
            Diagnosis::Fault(fault) if call.asks_for_summaries && rejects_summaries(&fault) => {
                self.asks_for_summaries.store(false, Relaxed);
                Ok(Some(Call {
                    asks_for_summaries: false,
                    ..call
                }))
            }
            other => Err(other.into_fault()),
        }
    }

    /// The response, whatever its status.
    pub async fn post(&self, url: &str, body: &Value) -> Result<Response, Fault> {
        let wait = self.settings.first_text_timeout();
        match timeout(wait, self.http.post(url).json(body).send()).await {
            Ok(sent) => sent.map_err(|error| send_fault(url, &error)),
            Err(_) => Err(Fault::passing(format!(
                "the response stalled: it did not begin in {wait:?}. --timeout allows more"
            ))),
        }
    }

    /// For a response whose status is no success.
    pub async fn diagnose(&self, response: Response, partial: &mut Partial) -> Diagnosis {
        let status = response.status().as_u16();
        let headers = response.headers().clone();
        let text = timeout(self.settings.stall_timeout(), response.text()).await;
        let text = text.ok().and_then(Result::ok).unwrap_or_default();
        let body = serde_json::from_str(&text).unwrap_or_default();
        self.adapter.absorb_usage(&body, partial);
        classify(Some(status), &headers, &text)
    }

    fn url(&self) -> String {
        self.adapter.url(&self.base_url, &self.settings)
    }

    fn first_call<'a>(&'a self, prompt: &'a Prompt) -> Call<'a> {
        Call {
            asks_for_summaries: self.asks_for_summaries.load(Relaxed),
            longest_prompt: self.longest_prompt.load(Relaxed),
            ..Call::new(&self.settings, prompt)
        }
    }

    /// One request, and those that continue it where the provider stops early and says so.
    async fn converse(&self, call: &Call<'_>, partial: &mut Partial) -> Result<(), Diagnosis> {
        let url = self.url();
        let mut body = self.adapter.body(call);
        for _ in 0..MOST_REQUESTS_PER_ANSWER {
            let response = self.post(&url, &body).await?;
            if !response.status().is_success() {
                return Err(self.diagnose(response, partial).await);
            }
            Reader::new(self.adapter, &self.settings, partial)
                .read(response)
                .await?;
            let is_paused = partial.is_paused;
            let Some(token) = partial.continuation.take().filter(|_| is_paused) else {
                return Ok(());
            };
            body["continuationToken"] = token;
            partial.begin_next_request();
        }
        Err(Fault::Rejected("the provider keeps continuing the reply".into()).into())
    }
}

/// Counts what a request has used if the run stops, and so drops it, before its end.
struct InFlight<'a> {
    partial: Partial,
    wasted: &'a mut Usage,
}

impl InFlight<'_> {
    fn land(mut self) -> Partial {
        std::mem::take(&mut self.partial)
    }
}

impl Drop for InFlight<'_> {
    fn drop(&mut self) {
        *self.wasted = *self.wasted + self.partial.total_usage();
    }
}

fn rejects_summaries(fault: &Fault) -> bool {
    let message = fault.message().to_lowercase();
    matches!(fault, Fault::Rejected(_)) && SUMMARY_WORDS.iter().any(|word| message.contains(word))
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
