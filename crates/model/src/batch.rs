//! The request and result files of OpenAI's and Anthropic's batch APIs.

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use super::apis::{Adapter, Call, Partial};
use super::faults::classify;
use super::http::DEFAULT_OUTPUT_LIMIT;
use super::{Answer, Prompt, Settings};

pub fn request(settings: &Settings, id: &str, prompt: &Prompt) -> Result<Value> {
    let adapter = Adapter::of(settings)?;
    let mut body = adapter.body(&Call {
        settings,
        prompt,
        limit: Some(settings.max_output_tokens.unwrap_or(DEFAULT_OUTPUT_LIMIT)),
    });
    if let Some(fields) = body.as_object_mut() {
        fields.retain(|name, _| !name.starts_with("stream"));
    }
    Ok(match adapter {
        Adapter::Anthropic => {
            ensure!(
                id.len() <= 64,
                "the id {id} is longer than the 64 characters that Anthropic allows. Use a smaller seed"
            );
            json!({ "custom_id": id, "params": body })
        }
        Adapter::Chat | Adapter::Responses | Adapter::Completions => {
            json!({ "custom_id": id, "method": "POST", "url": adapter.url("/v1", settings), "body": body })
        }
        _ => bail!(
            "batch files are written for openai/ and anthropic/ models, not for {}",
            settings.model
        ),
    })
}

/// The answer on a line of a result file, or the provider's fault.
pub fn result(line: &Value) -> Result<Answer, String> {
    let (adapter, body) = match (&line["result"], &line["response"]["body"]) {
        (result, _) if result["type"] == "succeeded" => (Adapter::Anthropic, &result["message"]),
        (result, _) if result.is_object() => return failure(400, result),
        _ if !line["error"].is_null() => return failure(500, line),
        (_, body)
            if line["response"]["status_code"]
                .as_u64()
                .is_some_and(|status| status != 200) =>
        {
            return failure(
                line["response"]["status_code"].as_u64().unwrap_or(500) as u16,
                body,
            );
        }
        (_, body) => (
            if body["output"].is_array() {
                Adapter::Responses
            } else {
                Adapter::Chat
            },
            body,
        ),
    };
    let mut partial = Partial::default();
    match adapter.absorb(body, &mut partial) {
        Ok(()) => partial.into_answer(),
        Err(trouble) => trouble.outcome.map(|ending| Answer::of("", ending)),
    }
    .map_err(|fault| fault.into_message())
}

fn failure(status: u16, body: &Value) -> Result<Answer, String> {
    let ending = classify(Some(status), &Default::default(), &body.to_string()).outcome;
    let said = ["/error/message", "/error/error/message", "/type"]
        .iter()
        .find_map(|path| body.pointer(path)?.as_str());
    ending.map(|ending| Answer::of("", ending)).map_err(|_| {
        format!(
            "the batch request failed: {}",
            said.unwrap_or("no cause given")
        )
    })
}
