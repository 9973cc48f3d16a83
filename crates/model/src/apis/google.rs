//! Google's Gemini API.

use repobench_common::Ending;
use serde_json::{Value, json};

use super::{Call, Partial, Trouble, list};
use crate::{Settings, Usage};

pub fn url(root: &str, settings: &Settings) -> String {
    let name = settings
        .model
        .rsplit('/')
        .next()
        .unwrap_or_default()
        .replace(['?', '#', '%'], "");
    format!("{root}/v1beta/models/{name}:streamGenerateContent?alt=sse")
}

pub fn body(call: &Call) -> Value {
    let (settings, (system, turns)) = (call.settings, call.system_and_turns());
    let role = |role: &str| if role == "assistant" { "model" } else { "user" };
    let contents: Vec<Value> = turns
        .iter()
        .map(|turn| json!({ "role": role(&turn.role), "parts": [{ "text": turn.content }] }))
        .collect();
    let level = settings
        .effort
        .as_ref()
        .filter(|_| call.thinking_budget().is_none());
    json!({
        "systemInstruction": system.map(|text| json!({ "parts": [{ "text": text }] })),
        "contents": contents,
        "generationConfig": {
            "maxOutputTokens": call.limit,
            "temperature": settings.temperature,
            "topP": settings.top_p,
            "thinkingConfig": { "thinkingLevel": level.map(|level| level.to_uppercase()), "thinkingBudget": call.thinking_budget() },
        },
    })
}

pub fn absorb(event: &Value, partial: &mut Partial) -> Result<(), Trouble> {
    let (candidate, usage) = (&event["candidates"][0], &event["usageMetadata"]);
    for part in list(&candidate["content"]["parts"]) {
        if part["thought"] == true {
            partial.push(&Value::Null, &part["text"])
        } else {
            partial.push(&part["text"], &Value::Null)
        }
    }
    if usage.is_object() {
        let thoughts = usage["thoughtsTokenCount"].as_u64();
        partial.usage = Usage {
            input: usage["promptTokenCount"].as_u64(),
            cached: usage["cachedContentTokenCount"].as_u64(),
            output: Some(
                usage["candidatesTokenCount"]
                    .as_u64()
                    .unwrap_or(0)
                    .saturating_add(thoughts.unwrap_or(0)),
            ),
            reasoning: thoughts,
            cost: None,
        };
    }
    if event["promptFeedback"]["blockReason"].is_string() {
        partial.finish = Some(Ending::Refused);
    }
    if candidate["finishReason"] == "CONTINUATION" {
        partial.continuation = candidate.get("continuationToken").cloned();
        return Ok(());
    }
    partial.end(&candidate["finishReason"])
}
