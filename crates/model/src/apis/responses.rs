//! OpenAI's Responses API.

use repobench_common::Ending;
use serde_json::{Value, json};

use super::{Call, Partial, Trouble, list};
use crate::Usage;

pub fn body(call: &Call) -> Value {
    let (settings, (instructions, input)) = (call.settings, call.system_and_turns());
    json!({
        "model": call.model(),
        "instructions": instructions,
        "input": input,
        "stream": true,
        "store": false,
        "max_output_tokens": call.limit,
        "temperature": settings.temperature,
        "top_p": settings.top_p,
        "reasoning": { "effort": settings.effort },
    })
}

pub fn absorb(event: &Value, partial: &mut Partial) -> Result<(), Trouble> {
    let response = match event["type"].as_str() {
        Some("response.output_text.delta") => {
            partial.push(&event["delta"], &Value::Null);
            return Ok(());
        }
        Some("response.completed" | "response.incomplete") => &event["response"],
        None if event["status"] == "completed" || event["status"] == "incomplete" => event,
        _ => return Ok(()),
    };
    // The last event repeats the whole text.
    let streamed = std::mem::take(&mut partial.text);
    for item in list(&response["output"]) {
        for part in list(&item["content"]).iter().chain(list(&item["summary"])) {
            match part["type"].as_str() {
                Some("output_text") => partial.push(&part["text"], &Value::Null),
                Some("refusal") => partial.finish = Some(Ending::Refused),
                _ => partial.push(&Value::Null, &part["text"]),
            }
        }
    }
    if partial.text.is_empty() {
        partial.text = streamed;
    }
    let usage = &response["usage"];
    partial.usage = Usage {
        input: usage["input_tokens"].as_u64(),
        cached: usage["input_tokens_details"]["cached_tokens"].as_u64(),
        output: usage["output_tokens"].as_u64(),
        reasoning: usage["output_tokens_details"]["reasoning_tokens"].as_u64(),
        cost: None,
    };
    let is_incomplete =
        response["status"] == "incomplete" || event["type"] == "response.incomplete";
    partial.end(&json!(
        match response["incomplete_details"]["reason"].as_str() {
            Some(reason @ ("max_output_tokens" | "content_filter")) => reason,
            _ if is_incomplete => "abort",
            _ => "stop",
        }
    ))
}
