//! OpenAI's Chat Completions and legacy Completions, which OpenRouter and local servers speak too.

use repobench_common::Ending;
use serde_json::{Value, json};

use super::call::Call;
use super::json::list;
use super::partial::Partial;
use crate::answer::Usage;
use crate::fault::Fault;
use crate::provider::Provider;

pub fn body(call: &Call, is_raw: bool) -> Value {
    let settings = call.settings;
    let mut body = json!({
        "model": call.model(),
        "stream": true,
        "stream_options": { "include_usage": true },
        "temperature": settings.temperature,
        "top_p": settings.top_p,
    });
    if is_raw {
        body["prompt"] = call.prompt.text().into();
    } else {
        body["messages"] = json!(call.messages());
    }
    if settings.is(Provider::OpenAi) && !is_raw {
        body["max_completion_tokens"] = json!(call.limit);
    } else {
        body["max_tokens"] = json!(call.limit);
    }
    if settings.is(Provider::OpenRouter) {
        add_openrouter_fields(&mut body, call);
    } else {
        body["reasoning_effort"] = json!(settings.effort);
    }
    body
}

fn add_openrouter_fields(body: &mut Value, call: &Call) {
    body["reasoning"] = match call.thinking_budget() {
        Some(budget) => json!({ "max_tokens": budget }),
        None => json!({ "effort": call.settings.effort }),
    };
    // Otherwise small endpoints drop the middle of a prompt, and some hosts ignore settings.
    body["plugins"] = json!([{ "id": "context-compression", "enabled": false }]);
    body["provider"] = json!({ "require_parameters": true });
}

pub fn absorb(event: &Value, partial: &mut Partial) -> Result<(), Fault> {
    let choice = &event["choices"][0];
    let is_whole = choice["message"].is_object();
    let message = if is_whole {
        &choice["message"]
    } else {
        &choice["delta"]
    };
    let reasoning = string_or(&message["reasoning"], &message["reasoning_content"]);
    partial.push_reasoning(reasoning);
    partial.push_text(string_or(&message["content"], &choice["text"]));
    for part in list(&message["content"]) {
        partial.push_text(&part["text"]);
    }
    let refusal = message["refusal"].as_str().unwrap_or_default();
    if !refusal.is_empty() {
        partial.finish = Some(Ending::Refused);
    }
    if event["usage"].is_object() {
        partial.usage = usage(&event["usage"]);
    }
    if is_whole {
        partial.stop_if_answered();
    }
    partial.end(choice["finish_reason"].as_str())
}

fn string_or<'a>(value: &'a Value, fallback: &'a Value) -> &'a Value {
    if value.is_string() { value } else { fallback }
}

fn usage(counts: &Value) -> Usage {
    Usage {
        input: counts["prompt_tokens"].as_u64(),
        cached: counts["prompt_tokens_details"]["cached_tokens"].as_u64(),
        output: counts["completion_tokens"].as_u64(),
        reasoning: counts["completion_tokens_details"]["reasoning_tokens"].as_u64(),
        cost: counts["cost"].as_f64(),
    }
}
