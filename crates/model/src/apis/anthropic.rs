//! Anthropic's Messages API.

use serde_json::{Value, json};

use super::call::Call;
use super::json::list;
use super::partial::Partial;
use crate::answer::Usage;
use crate::fault::Fault;

pub fn body(call: &Call) -> Value {
    let settings = call.settings;
    let chat = call.split_chat();
    let mut body = json!({
        "model": call.model(),
        "system": chat.system,
        "messages": chat.turns,
        "stream": true,
        "max_tokens": call.limit,
        "temperature": settings.temperature,
        "top_p": settings.top_p,
    });
    match (call.thinking_budget(), settings.effort.as_deref()) {
        (Some(0), _) | (_, Some("none")) => body["thinking"] = json!({ "type": "disabled" }),
        (Some(budget), _) => {
            body["thinking"] = json!({ "type": "enabled", "budget_tokens": budget });
        }
        (None, Some(effort)) => {
            body["thinking"] = json!({ "type": "adaptive" });
            body["output_config"] = json!({ "effort": effort });
        }
        (None, None) => {}
    }
    body
}

pub fn absorb(event: &Value, partial: &mut Partial) -> Result<(), Fault> {
    let streamed_blocks = [&event["content_block"], &event["delta"]];
    for block in list(&event["content"]).iter().chain(streamed_blocks) {
        partial.push_text(&block["text"]);
        partial.push_reasoning(&block["thinking"]);
    }
    let counts = if event["type"] == "message_start" {
        &event["message"]["usage"]
    } else {
        &event["usage"]
    };
    update(&mut partial.usage, counts);
    partial.end(event["stop_reason"].as_str())?;
    partial.end(event["delta"]["stop_reason"].as_str())
}

/// An event may hold only some of the counts.
fn update(usage: &mut Usage, counts: &Value) {
    usage.cached = counts["cache_read_input_tokens"].as_u64().or(usage.cached);
    // Here the input leaves the cache out.
    let written = counts["cache_creation_input_tokens"].as_u64().unwrap_or(0);
    let cache = usage.cached.unwrap_or(0).saturating_add(written);
    if let Some(uncached) = counts["input_tokens"].as_u64() {
        usage.input = usage.input.max(Some(uncached.saturating_add(cache)));
    }
    usage.output = counts["output_tokens"].as_u64().or(usage.output);
    let thinking = counts["output_tokens_details"]["thinking_tokens"].as_u64();
    usage.reasoning = thinking.or(usage.reasoning);
}
