//! Anthropic's Messages API.

use serde_json::{Value, json};

use super::{Call, Partial, Trouble, list};

pub fn body(call: &Call) -> Value {
    let (settings, (system, messages)) = (call.settings, call.system_and_turns());
    let mut body = json!({
        "model": call.model(),
        "system": system,
        "messages": messages,
        "stream": true,
        "max_tokens": call.limit,
        "temperature": settings.temperature,
        "top_p": settings.top_p,
    });
    match (call.thinking_budget(), settings.effort.as_deref()) {
        (Some(0), _) | (_, Some("none")) => body["thinking"] = json!({ "type": "disabled" }),
        (Some(budget), _) => {
            body["thinking"] = json!({ "type": "enabled", "budget_tokens": budget })
        }
        (None, Some(effort)) => {
            (body["thinking"], body["output_config"]) =
                (json!({ "type": "adaptive" }), json!({ "effort": effort }))
        }
        (None, None) => {}
    }
    body
}

pub fn absorb(event: &Value, partial: &mut Partial) -> Result<(), Trouble> {
    for block in list(&event["content"])
        .iter()
        .chain([&event["content_block"], &event["delta"]])
    {
        partial.push(&block["text"], &block["thinking"]);
    }
    let usage = if event["type"] == "message_start" {
        &event["message"]["usage"]
    } else {
        &event["usage"]
    };
    let count = |name: &str| usage[name].as_u64();
    let own = &mut partial.usage;
    own.cached = count("cache_read_input_tokens").or(own.cached);
    // Here the input leaves the cache out.
    let cache = own
        .cached
        .unwrap_or(0)
        .saturating_add(count("cache_creation_input_tokens").unwrap_or(0));
    own.input = count("input_tokens")
        .map(|input| input.saturating_add(cache))
        .max(own.input);
    own.output = count("output_tokens").or(own.output);
    own.reasoning = usage["output_tokens_details"]["thinking_tokens"]
        .as_u64()
        .or(own.reasoning);
    partial.end(&event["stop_reason"])?;
    partial.end(&event["delta"]["stop_reason"])
}
