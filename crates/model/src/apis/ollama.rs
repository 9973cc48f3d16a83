//! Ollama's native API. Its OpenAI-style one cannot be told not to cut a prompt.

use serde_json::{Value, json};

use super::{Call, Partial, Trouble};

pub fn body(call: &Call, is_raw: bool) -> Value {
    let settings = call.settings;
    // Ollama reloads the model whenever the window changes, so it moves in large steps.
    let needed =
        (call.prompt.bytes() / 3 + call.limit.unwrap_or(0) as usize).next_multiple_of(32_768);
    let think = settings.effort.as_deref().map(|effort| match effort {
        "none" | "off" | "false" => json!(false),
        "on" | "true" => json!(true),
        level => json!(level),
    });
    let mut body = json!({
        "model": call.model(),
        "stream": true,
        "truncate": false,
        "shift": false,
        "think": think,
        "options": {
            "num_ctx": settings.context.map_or(needed, |chosen| chosen as usize),
            "num_predict": call.limit,
            "temperature": settings.temperature,
            "top_p": settings.top_p,
        },
    });
    if is_raw {
        (body["prompt"], body["raw"]) = (call.prompt.text().into(), true.into());
    } else {
        body["messages"] = json!(call.messages());
    }
    body
}

pub fn absorb(event: &Value, partial: &mut Partial) -> Result<(), Trouble> {
    partial.push(&event["message"]["content"], &event["message"]["thinking"]);
    partial.push(&event["response"], &event["thinking"]);
    if event["done"] != true {
        return Ok(());
    }
    (partial.usage.input, partial.usage.output) = (
        event["prompt_eval_count"].as_u64(),
        event["eval_count"].as_u64(),
    );
    partial.end(event.get("done_reason").unwrap_or(&json!("stop")))
}
