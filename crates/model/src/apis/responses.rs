//! OpenAI's Responses API.

use repobench_common::Ending;
use serde_json::{Value, json};

use super::call::Call;
use super::json::{list, positive};
use super::openai;
use super::partial::{Partial, unknown_end};
use crate::answer::{Remark, Usage};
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
        "reasoning": {
            "effort": settings.effort,
            "summary": call.asks_for_summaries.then_some("auto"),
        },
    })
}

pub fn absorb(event: &Value, partial: &mut Partial) -> Result<(), Fault> {
    match event["type"].as_str() {
        Some("response.output_item.added") if is_commentary(&event["item"]) => {
            partial.commentary.push(event["output_index"].clone());
        }
        Some("response.output_text.delta")
            if !partial.commentary.contains(&event["output_index"]) =>
        {
            partial.push_text(&event["delta"]);
        }
        Some(
            "response.output_text.delta"
            | "response.reasoning_text.delta"
            | "response.reasoning_summary_text.delta",
        ) => partial.push_reasoning(&event["delta"]),
        Some("response.completed") => return end(&event["response"], "completed", partial),
        Some("response.incomplete") => return end(&event["response"], "incomplete", partial),
        None if event["output"].is_array() => return end(event, "completed", partial),
        _ => {}
    }
    Ok(())
}

fn end(response: &Value, event: &str, partial: &mut Partial) -> Result<(), Fault> {
    partial.is_closed = true;
    absorb_output(list(&response["output"]), partial);
    let reason = &response["incomplete_details"]["reason"];
    let status = &response["status"];
    if reason == "max_output_tokens" || reason == "content_filter" {
        partial.end(reason)
    } else if !reason.is_null() {
        Err(unknown_end(reason))
    } else if !status.is_null() && status != "completed" {
        Err(unknown_end(status))
    } else if event == "completed" {
        partial.end(&"stop".into())
    } else {
        Err(unknown_end(&event.into()))
    }
}

fn is_commentary(item: &Value) -> bool {
    item["phase"] == "commentary"
}

/// The last event repeats all that was streamed.
fn absorb_output(items: &[Value], partial: &mut Partial) {
    let is_answer = |item: &Value| item["type"] == "message" && !is_commentary(item);
    let has_answer = items.iter().any(is_answer);
    let streamed_text = std::mem::take(&mut partial.text);
    let streamed_reasoning = std::mem::take(&mut partial.reasoning);
    for item in items {
        absorb_item(item, has_answer && is_commentary(item), partial);
    }
    if partial.text.is_empty() {
        partial.text = streamed_text;
    }
    if partial.reasoning.is_empty() {
        partial.reasoning = streamed_reasoning;
    }
}

fn absorb_item(item: &Value, is_aside: bool, partial: &mut Partial) {
    if item["type"]
        .as_str()
        .is_some_and(|kind| kind.ends_with("_call"))
    {
        partial.remark(Remark::CalledTools);
    }
    let is_another_message = item["type"] == "message" && !is_aside && !partial.text.is_empty();
    if is_another_message && !partial.text.ends_with('\n') {
        partial.text.push('\n');
    }
    for part in list(&item["content"]).iter().chain(list(&item["summary"])) {
        match part["type"].as_str() {
            Some("output_text") if !is_aside => partial.push_text(&part["text"]),
            Some("refusal") => partial.finish_as(Ending::Refused),
            _ => partial.push_reasoning(&part["text"]),
        }
    }
}

pub fn usage(event: &Value) -> Option<Usage> {
    let places = [&event["response"]["usage"], &event["usage"]];
    let counts = places.into_iter().find(|counts| counts.is_object())?;
    let details = &counts["input_tokens_details"];
    let input = counts["input_tokens"].as_u64();
    Some(Usage {
        input,
        cached: details["cached_tokens"].as_u64(),
        cache_writes: positive(&details["cache_write_tokens"]),
        long_cache_writes: None,
        output: counts["output_tokens"]
            .as_u64()
            .max(openai::beyond_input(counts, input)),
        reasoning: counts["output_tokens_details"]["reasoning_tokens"].as_u64(),
        cost: openai::cost(counts),
    })
}
