//! Ollama's native API. Its OpenAI-style one cannot be told not to cut a prompt.

use serde_json::{Value, json};

use super::call::Call;
use super::json::list;
use super::partial::Partial;
use crate::answer::{Remark, Usage};
use crate::fault::Fault;
use crate::settings::Api;

/// Ollama reloads the model whenever the window changes, so runs share a few sizes.
const WINDOW_STEP: usize = 32_768;
const BYTES_PER_TOKEN: usize = 3;
/// After so many equal tokens, Ollama ends the stream without a word.
const TOKENS_OF_A_LOOP: usize = 31;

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
        let (prefix, suffix) = call.prefix_and_suffix();
        body["prompt"] = prefix.into();
        body["suffix"] = json!(suffix);
        // Only the model's template knows where a suffix goes, and `raw` bypasses it.
        body["raw"] = (settings.api != Some(Api::Infill)).into();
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

/// The context window, in tokens. It is the same for all requests of a run, until a conversation
/// outgrows it.
fn window(call: &Call) -> usize {
    if let Some(chosen) = call.settings.context {
        return chosen as usize;
    }
    let input = call.longest_prompt / BYTES_PER_TOKEN;
    let output = call.settings.api_output_limit() as usize;
    (input + output).next_multiple_of(WINDOW_STEP)
}

pub fn absorb(event: &Value, partial: &mut Partial) -> Result<(), Fault> {
    let message = &event["message"];
    let text = [&message["content"], &event["response"]];
    let reasoning = [&message["thinking"], &event["thinking"]];
    text.iter().for_each(|piece| partial.push_text(piece));
    reasoning
        .iter()
        .for_each(|piece| partial.push_reasoning(piece));
    let token: String = text
        .into_iter()
        .chain(reasoning)
        .filter_map(Value::as_str)
        .collect();
    if !token.is_empty() {
        partial.repeats.note(token.trim());
    }
    if !list(&message["tool_calls"]).is_empty() {
        partial.remark(Remark::CalledTools);
    }
    if event["done"] != true {
        return Ok(());
    }
    partial.is_closed = true;
    partial.end(&event["done_reason"])
}

pub fn has_looped(partial: &Partial) -> bool {
    !partial.is_closed && partial.repeats.count >= TOKENS_OF_A_LOOP
}

pub fn usage(event: &Value) -> Option<Usage> {
    let input = event["prompt_eval_count"].as_u64();
    let output = event["eval_count"].as_u64();
    input.or(output).map(|_| Usage {
        input,
        output,
        ..Usage::default()
    })
}
