//! Google's Gemini API.

use repobench_common::{Ending, Message};
use serde_json::{Value, json};

use super::call::Call;
use super::json::list;
use super::partial::Partial;
use crate::answer::Usage;
use crate::fault::Fault;
use crate::settings::Settings;

pub fn url(root: &str, settings: &Settings) -> String {
    let name = settings.model.rsplit('/').next().unwrap_or_default();
    let name = name.replace(['?', '#', '%'], "");
    format!("{root}/v1beta/models/{name}:streamGenerateContent?alt=sse")
}

pub fn body(call: &Call) -> Value {
    let settings = call.settings;
    let chat = call.split_chat();
    let contents: Vec<Value> = chat.turns.iter().map(content).collect();
    json!({
        "systemInstruction": chat.system.map(|text| json!({ "parts": [{ "text": text }] })),
        "contents": contents,
        "generationConfig": {
            "maxOutputTokens": call.limit,
            "temperature": settings.temperature,
            "topP": settings.top_p,
            "thinkingConfig": thinking_config(call),
        },
    })
}

fn content(turn: &Message) -> Value {
    let role = match turn.role.as_str() {
        "assistant" => "model",
        _ => "user",
    };
    json!({ "role": role, "parts": [{ "text": turn.content }] })
}

fn thinking_config(call: &Call) -> Value {
    let budget = call.thinking_budget();
    let level = match budget {
        Some(_) => None,
        None => call.settings.effort.as_deref().map(str::to_uppercase),
    };
    json!({ "thinkingLevel": level, "thinkingBudget": budget })
}

pub fn absorb(event: &Value, partial: &mut Partial) -> Result<(), Fault> {
    let candidate = &event["candidates"][0];
    for part in list(&candidate["content"]["parts"]) {
        if part["thought"] == true {
            partial.push_reasoning(&part["text"]);
        } else {
            partial.push_text(&part["text"]);
        }
    }
    if event["usageMetadata"].is_object() {
        partial.usage = usage(&event["usageMetadata"]);
    }
    if event["promptFeedback"]["blockReason"].is_string() {
        partial.finish = Some(Ending::Refused);
    }
    if candidate["finishReason"] == "CONTINUATION" {
        partial.continuation = candidate.get("continuationToken").cloned();
        return Ok(());
    }
    partial.end(candidate["finishReason"].as_str())
}

fn usage(counts: &Value) -> Usage {
    let reply = counts["candidatesTokenCount"].as_u64().unwrap_or(0);
    let thoughts = counts["thoughtsTokenCount"].as_u64();
    Usage {
        input: counts["promptTokenCount"].as_u64(),
        cached: counts["cachedContentTokenCount"].as_u64(),
        output: Some(reply.saturating_add(thoughts.unwrap_or(0))),
        reasoning: thoughts,
        cost: None,
    }
}
