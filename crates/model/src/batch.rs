//! The request and result files of OpenAI's and Anthropic's batch APIs.

#![allow(clippy::result_large_err, reason = "an answer is larger still")]

use anyhow::{Result, bail, ensure};
use repobench_common::Ending;
use reqwest::header::HeaderMap;
use serde_json::{Value, json};

use crate::answer::Answer;
use crate::apis::adapter::Adapter;
use crate::apis::call::Call;
use crate::apis::partial::Partial;
use crate::errors::diagnosis::{Diagnosis, classify};
use crate::fault::Failure;
use crate::http::limit::FLAG;
use crate::request::Prompt;
use crate::settings::Settings;

const LONGEST_ANTHROPIC_ID: usize = 64;
const OK: u64 = 200;
const BAD_REQUEST: u16 = 400;
const SERVER_ERROR: u16 = 500;

pub fn request(settings: &Settings, id: &str, prompt: &Prompt) -> Result<Value> {
    let adapter = Adapter::of(settings)?;
    let mut body = adapter.body(&Call::new(settings, prompt));
    if let Some(fields) = body.as_object_mut() {
        fields.retain(|name, _| !name.starts_with("stream"));
    }
    match adapter {
        Adapter::Anthropic => {
            ensure!(
                id.len() <= LONGEST_ANTHROPIC_ID,
                "the id {id} is longer than the {LONGEST_ANTHROPIC_ID} characters that Anthropic \
                 allows. Use a smaller seed"
            );
            Ok(json!({ "custom_id": id, "params": body }))
        }
        Adapter::Chat | Adapter::Responses | Adapter::Completions => {
            let url = adapter.url("/v1", settings);
            Ok(json!({ "custom_id": id, "method": "POST", "url": url, "body": body }))
        }
        Adapter::Google | Adapter::OllamaChat | Adapter::OllamaRaw | Adapter::LlamaInfill => bail!(
            "batch files are written for openai/ and anthropic/ models, not for {}",
            settings.model
        ),
    }
}

/// The answer on a line of a result file, or the provider's fault.
pub fn result(line: &Value) -> Result<Answer, Failure> {
    let result = &line["result"];
    if result["type"] == "succeeded" {
        success(Adapter::Anthropic, &result["message"])
    } else if result.is_object() {
        let is_ours = result["error"]["error"]["type"] == "invalid_request_error";
        let status = if is_ours { BAD_REQUEST } else { SERVER_ERROR };
        failure(Adapter::Anthropic, status, result)
    } else {
        openai_result(line)
    }
}

fn openai_result(line: &Value) -> Result<Answer, Failure> {
    let body = &line["response"]["body"];
    let adapter = if body["output"].is_array() {
        Adapter::Responses
    } else {
        Adapter::Chat
    };
    match line["response"]["status_code"].as_u64().unwrap_or(OK) {
        OK if line["error"].is_null() => success(adapter, body),
        OK => failure(adapter, SERVER_ERROR, line),
        status => failure(adapter, status.try_into().unwrap_or(SERVER_ERROR), body),
    }
}

fn success(adapter: Adapter, body: &Value) -> Result<Answer, Failure> {
    let mut partial = Partial::default();
    let reading = adapter.absorb(body, &mut partial);
    conclude(adapter, partial, reading)
}

fn failure(adapter: Adapter, status: u16, body: &Value) -> Result<Answer, Failure> {
    let mut partial = Partial::default();
    adapter.absorb_usage(body, &mut partial);
    let diagnosis = classify(Some(status), &HeaderMap::new(), &body.to_string());
    conclude(adapter, partial, Err(diagnosis))
}

fn conclude(
    adapter: Adapter,
    partial: Partial,
    reading: Result<(), Diagnosis>,
) -> Result<Answer, Failure> {
    let usage = partial.total_usage();
    let failed = |cause: &str| Failure::new(format!("the batch request failed: {cause}"), usage);
    match adapter.conclude(partial, reading) {
        Ok(answer) => Ok(answer),
        Err(Diagnosis::TooLong(excess)) if excess.is_overflow(None) => {
            Ok(Answer::of("", Ending::ContextOverflow))
        }
        Err(Diagnosis::TooLong(excess)) => Err(failed(&excess.advice(FLAG, None))),
        Err(other) => Err(failed(other.into_fault().message())),
    }
}
