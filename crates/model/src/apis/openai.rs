//! OpenAI's Chat Completions and legacy Completions, which OpenRouter and local servers speak too.

use repobench_common::Ending;
use serde_json::{Value, json};

use super::call::Call;
use super::finish::Finish;
use super::json::{list, positive};
use super::partial::{Partial, unknown_end};
use crate::answer::{Remark, Usage};
use crate::fault::Fault;
use crate::provider::Provider;

/// xAI counts its cost in these.
const TICKS_PER_DOLLAR: f64 = 1e10;
/// OpenRouter's hosts have words of their own, which it may pass off as `stop`.
const NATIVE_FAULTS: [&str; 6] = [
    "error",
    "abort",
    "timeout",
    "cancel",
    "other",
    "malformed_response",
];

pub fn body(call: &Call, is_raw: bool) -> Value {
    let settings = call.settings;
    let mut body = json!({
        "model": call.model(),
        "stream": true,
        "temperature": settings.temperature,
        "top_p": settings.top_p,
    });
    // Mistral sends the usage unasked, and rejects fields that it does not know.
    if !settings.is(Provider::Mistral) {
        body["stream_options"] = json!({ "include_usage": true });
    }
    if is_raw {
        body["prompt"] = call.prompt.text().into();
    } else {
        body["messages"] = json!(call.messages());
    }
    if (settings.is(Provider::OpenAi) || settings.is(Provider::Azure)) && !is_raw {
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
    body["reasoning"] = match call.settings.thinking_budget() {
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
    absorb_message(message, partial);
    if !message["content"].is_string() {
        partial.push_text(&choice["text"]);
    }
    partial.end(&choice["finish_reason"])?;
    end_natively(&choice["native_finish_reason"], partial)?;
    partial.is_closed |= is_whole;
    Ok(())
}

fn absorb_message(message: &Value, partial: &mut Partial) {
    match &message["reasoning"] {
        reasoning @ Value::String(_) => partial.push_reasoning(reasoning),
        _ => partial.push_reasoning(&message["reasoning_content"]),
    }
    partial.push_text(&message["content"]);
    for part in list(&message["content"]) {
        partial.push_text(&part["text"]);
        for thought in list(&part["thinking"]) {
            partial.push_reasoning(&thought["text"]);
        }
    }
    if message["refusal"]
        .as_str()
        .is_some_and(|text| !text.is_empty())
    {
        partial.finish_as(Ending::Refused);
    }
    if !list(&message["tool_calls"]).is_empty() {
        partial.remark(Remark::CalledTools);
    }
}

fn end_natively(reason: &Value, partial: &mut Partial) -> Result<(), Fault> {
    let word = reason.as_str().unwrap_or_default().to_lowercase();
    if NATIVE_FAULTS.iter().any(|fault| word.contains(fault)) {
        return Err(unknown_end(reason));
    }
    if let Some(finish) = Finish::named(&word) {
        partial.finish_as(finish.ending);
    }
    Ok(())
}

pub fn usage(event: &Value) -> Option<Usage> {
    let places = [&event["usage"], &event["x_groq"]["usage"]];
    let counts = places.into_iter().find(|counts| counts.is_object())?;
    let details = &counts["prompt_tokens_details"];
    let input = counts["prompt_tokens"].as_u64();
    // xAI counts reasoning in the total, but not in the completion.
    let total = counts["total_tokens"].as_u64();
    let beyond_input = total
        .zip(input)
        .and_then(|(all, input)| all.checked_sub(input));
    Some(Usage {
        input,
        cached: details["cached_tokens"]
            .as_u64()
            .or(counts["prompt_cache_hit_tokens"].as_u64()),
        cache_writes: positive(&details["cache_write_tokens"]),
        long_cache_writes: None,
        output: counts["completion_tokens"].as_u64().max(beyond_input),
        reasoning: counts["completion_tokens_details"]["reasoning_tokens"].as_u64(),
        cost: cost(counts),
    })
}

/// In US dollars, where the provider says.
pub fn cost(counts: &Value) -> Option<f64> {
    if let Some(ticks) = counts["cost_in_usd_ticks"].as_f64() {
        return Some(ticks / TICKS_PER_DOLLAR);
    }
    let own = counts["cost"].as_f64()?;
    if counts["is_byok"] != true {
        return Some(own);
    }
    // With the user's own key, OpenRouter bills only its fee, and the host bills the rest.
    Some(own + counts["cost_details"]["upstream_inference_cost"].as_f64()?)
}
