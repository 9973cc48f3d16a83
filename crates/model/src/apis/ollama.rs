//! Ollama's native API. Its OpenAI-style one cannot be told not to cut a prompt.

use serde_json::{Value, json};

use super::call::Call;
use super::partial::Partial;
use crate::fault::Fault;

/// Ollama reloads the model whenever the window changes, so it moves in large steps.
const WINDOW_STEP: usize = 32_768;
const BYTES_PER_TOKEN: usize = 3;

pub fn body(call: &Call, is_raw: bool) -> Value {
    let settings = call.settings;
    let mut body = json!({
        "model": call.model(),
        "stream": true,
        "truncate": false,
        "shift": false,
        "think": settings.effort.as_deref().map(think),
        "options": {
            "num_ctx": window(call),
            "num_predict": call.limit,
            "temperature": settings.temperature,
            "top_p": settings.top_p,
        },
    });
    if is_raw {
        body["prompt"] = call.prompt.text().into();
        body["raw"] = true.into();
    } else {
        body["messages"] = json!(call.messages());
    }
    body
}

fn think(effort: &str) -> Value {
    match effort {
        "none" | "off" | "false" => json!(false),
        "on" | "true" => json!(true),
        level => json!(level),
    }
}

/// The context window, in tokens.
fn window(call: &Call) -> usize {
    if let Some(chosen) = call.settings.context {
        return chosen as usize;
    }
    let input = call.prompt.bytes() / BYTES_PER_TOKEN;
    let output = call.limit.unwrap_or(0) as usize;
    (input + output).next_multiple_of(WINDOW_STEP)
}

pub fn absorb(event: &Value, partial: &mut Partial) -> Result<(), Fault> {
    partial.push_text(&event["message"]["content"]);
    partial.push_reasoning(&event["message"]["thinking"]);
    partial.push_text(&event["response"]);
    partial.push_reasoning(&event["thinking"]);
    if event["done"] != true {
        return Ok(());
    }
    partial.usage.input = event["prompt_eval_count"].as_u64();
    partial.usage.output = event["eval_count"].as_u64();
    partial.end(event.get("done_reason").map_or(Some("stop"), Value::as_str))
}
