//! Google's Gemini API.

use repobench_common::{Ending, Message};
use serde_json::{Value, json};

use super::call::Call;
use super::json::list;
use super::partial::{Partial, unknown_end};
use crate::answer::{Remark, Usage};
use crate::fault::Fault;
use crate::settings::Settings;

/// The reasons for blocking a prompt that are about the prompt.
const BLOCKS: [&str; 6] = [
    "SAFETY",
    "BLOCKLIST",
    "PROHIBITED_CONTENT",
    "IMAGE_SAFETY",
    "MODEL_ARMOR",
    "JAILBREAK",
];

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
    let effort = call.settings.effort.as_deref().map(str::to_uppercase);
    // Levels came with Gemini 3, and none of them turns thinking off.
    let takes_only_a_budget = call.model().contains("gemini-2");
    let budget = match effort.as_deref() {
        Some("NONE") => Some(0),
        Some("MINIMAL") if takes_only_a_budget => Some(512),
        Some("LOW") if takes_only_a_budget => Some(1_024),
        Some("MEDIUM") if takes_only_a_budget => Some(8_192),
        Some("HIGH") if takes_only_a_budget => Some(24_576),
        _ => call.settings.thinking_budget(),
    };
    json!({
        "thinkingLevel": effort.filter(|_| budget.is_none()),
        "thinkingBudget": budget,
        "includeThoughts": call.asks_for_summaries.then_some(true),
    })
}

pub fn absorb(event: &Value, partial: &mut Partial) -> Result<(), Fault> {
    let candidate = &event["candidates"][0];
    for part in list(&candidate["content"]["parts"]) {
        if part["thought"] == true {
            partial.push_reasoning(&part["text"]);
        } else {
            partial.push_text(&part["text"]);
        }
        if part["functionCall"].is_object() {
            partial.remark(Remark::CalledTools);
        }
    }
    match &event["promptFeedback"]["blockReason"] {
        Value::Null => {}
        reason if BLOCKS.iter().any(|block| reason == block) => partial.finish_as(Ending::Refused),
        reason => return Err(unknown_end(reason)),
    }
    if candidate["continuationToken"].is_string() {
        partial.continuation = Some(candidate["continuationToken"].clone());
    }
    if candidate["finishReason"] == "CONTINUATION" {
        partial.is_paused = true;
        return Ok(());
    }
    partial.end(&candidate["finishReason"])
}

pub fn usage(event: &Value) -> Option<Usage> {
    let counts = event
        .get("usageMetadata")
        .filter(|counts| counts.is_object())?;
    let reply = counts["candidatesTokenCount"].as_u64().unwrap_or(0);
    let thoughts = counts["thoughtsTokenCount"].as_u64();
    Some(Usage {
        input: counts["promptTokenCount"].as_u64(),
        cached: counts["cachedContentTokenCount"].as_u64(),
        output: Some(reply.saturating_add(thoughts.unwrap_or(0))),
        reasoning: thoughts,
        ..Usage::default()
    })
}
