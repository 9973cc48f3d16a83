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
/// Besides the finish reasons, what OpenRouter's hosts call an ordinary end.
const NATIVE_STOPS: [&str; 4] = ["completed", "complete", "finished", "end"];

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
        let (prefix, suffix) = call.prefix_and_suffix();
        body["prompt"] = prefix.into();
        body["suffix"] = json!(suffix);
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
    let is_whole = is_whole(choice, partial);
    let message = message_in(event, partial);
    absorb_message(message, partial);
    if !message["content"].is_string() {
        partial.push_text(&choice["text"]);
    }
    end(choice, partial)?;
    partial.is_closed |= is_whole;
    Ok(())
}

/// The delta, or the whole message.
pub fn message_in<'a>(event: &'a Value, partial: &Partial) -> &'a Value {
    let choice = &event["choices"][0];
    if is_whole(choice, partial) {
        &choice["message"]
    } else {
        &choice["delta"]
    }
}

/// Perplexity sends the message so far beside each delta, and an empty delta beside a whole one.
fn is_whole(choice: &Value, partial: &Partial) -> bool {
    let is_only_event = partial.text.is_empty()
        && partial.reasoning.is_empty()
        && choice["finish_reason"].is_string();
    choice["message"].is_object() && (!choice["delta"].is_object() || is_only_event)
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

/// OpenRouter may pass its host's fault off as `stop`, and its host's refusal as `error`.
fn end(choice: &Value, partial: &mut Partial) -> Result<(), Fault> {
    let native = &choice["native_finish_reason"];
    let word = native.as_str().unwrap_or_default().to_lowercase();
    let ending = Finish::named(&word).map(|finish| finish.ending);
    if ending.is_some_and(|ending| ending != Ending::Stop) {
        return partial.end(native);
    }
    partial.end(&choice["finish_reason"])?;
    if ending.is_some() || NATIVE_STOPS.contains(&word.as_str()) {
        partial.finish_as(Ending::Stop);
    } else if !word.is_empty() && !partial.has_failed() {
        return Err(unknown_end(native));
    }
    Ok(())
}

pub fn usage(event: &Value) -> Option<Usage> {
    let places = [&event["usage"], &event["x_groq"]["usage"]];
    let counts = places.into_iter().find(|counts| counts.is_object())?;
    let details = &counts["prompt_tokens_details"];
    let input = counts["prompt_tokens"].as_u64();
    Some(Usage {
        input,
        cached: details["cached_tokens"]
            .as_u64()
            .or(counts["prompt_cache_hit_tokens"].as_u64())
            .or(counts["cached_tokens"].as_u64()),
        cache_writes: positive(&details["cache_write_tokens"]),
        long_cache_writes: None,
        output: counts["completion_tokens"]
            .as_u64()
            .max(beyond_input(counts, input)),
        reasoning: counts["completion_tokens_details"]["reasoning_tokens"].as_u64(),
        cost: cost(counts),
    })
}

/// xAI counts reasoning in the total, but not in the output.
pub fn beyond_input(counts: &Value, input: Option<u64>) -> Option<u64> {
    counts["total_tokens"].as_u64()?.checked_sub(input?)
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
