//! OpenAI's Chat Completions and legacy Completions, as OpenRouter and local servers speak them too.

use repobench_common::Ending;
use serde_json::{Value, json};

use super::{Call, Partial, Trouble, list};
use crate::{Provider, Usage};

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
    body[if settings.is(Provider::OpenAi) && !is_raw {
        "max_completion_tokens"
    } else {
        "max_tokens"
    }] = json!(call.limit);
    if settings.is(Provider::OpenRouter) {
        body["reasoning"] = call.thinking_budget().map_or_else(
            || json!({ "effort": settings.effort }),
            |budget| json!({ "max_tokens": budget }),
        );
        // Otherwise small endpoints drop the middle of a prompt, and some hosts ignore settings.
        body["plugins"] = json!([{ "id": "context-compression", "enabled": false }]);
        body["provider"] = json!({ "require_parameters": true });
    } else {
        body["reasoning_effort"] = json!(settings.effort);
    }
    body
}

pub fn absorb(event: &Value, partial: &mut Partial) -> Result<(), Trouble> {
    let (choice, usage) = (&event["choices"][0], &event["usage"]);
    let is_whole = choice["message"].is_object();
    let message = if is_whole {
        &choice["message"]
    } else {
        &choice["delta"]
    };
    let reasoning = if message["reasoning"].is_string() {
        &message["reasoning"]
    } else {
        &message["reasoning_content"]
    };
    partial.push(
        if message["content"].is_string() {
            &message["content"]
        } else {
            &choice["text"]
        },
        reasoning,
    );
    list(&message["content"])
        .iter()
        .for_each(|part| partial.push(&part["text"], &Value::Null));
    if message["refusal"]
        .as_str()
        .is_some_and(|refusal| !refusal.is_empty())
    {
        partial.finish = Some(Ending::Refused);
    }
    if usage.is_object() {
        partial.usage = Usage {
            input: usage["prompt_tokens"].as_u64(),
            cached: usage["prompt_tokens_details"]["cached_tokens"].as_u64(),
            output: usage["completion_tokens"].as_u64(),
            reasoning: usage["completion_tokens_details"]["reasoning_tokens"].as_u64(),
            cost: usage["cost"].as_f64(),
        };
    }
    if is_whole && !partial.text.is_empty() {
        partial.finish.get_or_insert(Ending::Stop);
    }
    partial.end(&choice["finish_reason"])
}
