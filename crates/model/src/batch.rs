//! The request and result files of OpenAI's and Anthropic's batch APIs.

use anyhow::{Result, bail, ensure};
use reqwest::header::HeaderMap;
use serde_json::{Value, json};

use crate::answer::Answer;
use crate::apis::adapter::Adapter;
use crate::apis::call::Call;
use crate::apis::partial::Partial;
use crate::diagnosis::classify;
use crate::fault::Fault;
use crate::request::Prompt;
use crate::settings::Settings;

const LONGEST_ANTHROPIC_ID: usize = 64;
const OK: u64 = 200;
const BAD_REQUEST: u16 = 400;
const SERVER_ERROR: u16 = 500;

pub fn request(settings: &Settings, id: &str, prompt: &Prompt) -> Result<Value> {
    let adapter = Adapter::of(settings)?;
    let mut body = adapter.body(&Call {
        settings,
        prompt,
        limit: Some(settings.api_output_limit()),
    });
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
        Adapter::Google | Adapter::OllamaChat | Adapter::OllamaRaw => bail!(
            "batch files are written for openai/ and anthropic/ models, not for {}",
            settings.model
        ),
    }
}

/// The answer on a line of a result file, or the provider's fault.
pub fn result(line: &Value) -> Result<Answer, String> {
    if line["result"].is_object() {
        anthropic_result(&line["result"])
    } else {
        openai_result(line)
    }
}

fn anthropic_result(result: &Value) -> Result<Answer, String> {
    if result["type"] == "succeeded" {
        success(Adapter::Anthropic, &result["message"]).map_err(Fault::into_message)
    } else {
        failure(BAD_REQUEST, result)
    }
}

fn openai_result(line: &Value) -> Result<Answer, String> {
    if !line["error"].is_null() {
        return failure(SERVER_ERROR, line);
    }
    let body = &line["response"]["body"];
    let status = line["response"]["status_code"].as_u64().unwrap_or(OK);
    if status != OK {
        return failure(status as u16, body);
    }
    let adapter = if body["output"].is_array() {
        Adapter::Responses
    } else {
        Adapter::Chat
    };
    success(adapter, body).map_err(Fault::into_message)
}

fn success(adapter: Adapter, body: &Value) -> Result<Answer, Fault> {
    let mut partial = Partial::default();
    match adapter.absorb(body, &mut partial) {
        Ok(()) => partial.into_answer(),
        Err(diagnosis) => Ok(Answer::of("", diagnosis.outcome?)),
    }
}

fn failure(status: u16, body: &Value) -> Result<Answer, String> {
    let diagnosis = classify(Some(status), &HeaderMap::new(), &body.to_string());
    if let Ok(ending) = diagnosis.outcome {
        return Ok(Answer::of("", ending));
    }
    let cause = ["/error/message", "/error/error/message", "/type"]
        .iter()
        .find_map(|path| body.pointer(path)?.as_str())
        .unwrap_or("no cause given");
    Err(format!("the batch request failed: {cause}"))
}
