//! OpenAI's Responses API.

use repobench_common::Ending;
use serde_json::{Value, json};

use super::call::Call;
use super::json::list;
use super::partial::Partial;
use crate::answer::Usage;
use crate::fault::Fault;

pub fn body(call: &Call) -> Value {
    let settings = call.settings;
    let chat = call.split_chat();
    json!({
        "model": call.model(),
        "instructions": chat.system,
        "input": chat.turns,
        "stream": true,
        "store": false,
        "max_output_tokens": call.limit,
        "temperature": settings.temperature,
        "top_p": settings.top_p,
        "reasoning": { "effort": settings.effort },
    })
}

pub fn absorb(event: &Value, partial: &mut Partial) -> Result<(), Fault> {
    let response = match event["type"].as_str() {
        Some("response.output_text.delta") => {
            partial.push_text(&event["delta"]);
            return Ok(());
        }
        Some("response.completed" | "response.incomplete") => &event["response"],
        None if event["status"] == "completed" || event["status"] == "incomplete" => event,
        _ => return Ok(()),
    };
    absorb_output(&response["output"], partial);
    partial.usage = usage(&response["usage"]);
    partial.end(Some(finish_reason(event, response)))
}

fn absorb_output(output: &Value, partial: &mut Partial) {
    // The last event repeats the whole text.
    let streamed = std::mem::take(&mut partial.text);
    for item in list(output) {
        for part in list(&item["content"]).iter().chain(list(&item["summary"])) {
            match part["type"].as_str() {
                Some("output_text") => partial.push_text(&part["text"]),
                Some("refusal") => partial.finish = Some(Ending::Refused),
                _ => partial.push_reasoning(&part["text"]),
            }
        }
    }
    if partial.text.is_empty() {
        partial.text = streamed;
    }
}

fn usage(counts: &Value) -> Usage {
    Usage {
        input: counts["input_tokens"].as_u64(),
        cached: counts["input_tokens_details"]["cached_tokens"].as_u64(),
        output: counts["output_tokens"].as_u64(),
        reasoning: counts["output_tokens_details"]["reasoning_tokens"].as_u64(),
        cost: None,
    }
}

fn finish_reason<'a>(event: &Value, response: &'a Value) -> &'a str {
    let is_incomplete =
        response["status"] == "incomplete" || event["type"] == "response.incomplete";
    match response["incomplete_details"]["reason"].as_str() {
        Some(reason @ ("max_output_tokens" | "content_filter")) => reason,
        _ if is_incomplete => "abort",
        _ => "stop",
    }
}
