//! Anthropic's Messages API.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::call::Call;
use super::json::{list, positive};
use super::partial::Partial;
use crate::answer::Usage;
use crate::claude;
use crate::fault::Fault;
use crate::settings::Settings;

const LEAST_BUDGET: i64 = 1_024;

pub fn body(call: &Call) -> Value {
    let settings = call.settings;
    let chat = call.split_chat();
    let mut body = json!({
        "model": call.model(),
        "system": chat.system,
        "messages": chat.turns,
        "stream": true,
        "max_tokens": call.limit,
        "temperature": settings.temperature,
        "top_p": settings.top_p,
    });
    if let Some(budget) = budget(settings, call.limit.unwrap_or(0)) {
        body["thinking"] = json!({ "type": "enabled", "budget_tokens": budget });
    } else if settings.asks_for_reasoning() {
        let display = call.asks_for_summaries.then_some("summarized");
        body["thinking"] = json!({ "type": "adaptive", "display": display });
        body["output_config"] = json!({ "effort": settings.effort });
    } else if settings.effort.is_some() {
        body["thinking"] = json!({ "type": "disabled" });
    }
    body
}

/// The given budget or, for a model that takes no effort, the effort's share of the limit.
fn budget(settings: &Settings, limit: u32) -> Option<i64> {
    if !settings.asks_for_reasoning() {
        return None;
    }
    settings.thinking_budget().or_else(|| {
        let eighths = match settings.effort.as_deref()? {
            _ if !claude::takes_only_a_budget(&settings.model) => return None,
            "minimal" => 0,
            "low" => 1,
            "medium" => 2,
            "high" => 4,
            "xhigh" | "max" => 6,
            _ => return None,
        };
        Some(LEAST_BUDGET.max(i64::from(limit) * eighths / 8))
    })
}

pub fn check_budget(settings: &Settings) -> Result<()> {
    let limit = settings.api_output_limit();
    if let Some(budget) = budget(settings, limit) {
        ensure!(
            (LEAST_BUDGET..limit.into()).contains(&budget),
            "--effort comes to a budget of {budget} tokens. Anthropic takes {LEAST_BUDGET} or \
             more, and less than --max-output-tokens, which is {limit}"
        );
    }
    Ok(())
}

pub fn absorb(event: &Value, partial: &mut Partial) -> Result<(), Fault> {
    match event["type"].as_str() {
        Some("content_block_start") => absorb_block(&event["content_block"], partial),
        Some("content_block_delta") => absorb_block(&event["delta"], partial),
        Some("message_delta") => partial.end(&event["delta"]["stop_reason"])?,
        Some("message_stop") => partial.is_closed = true,
        Some("message") | None if event["content"].is_array() => {
            for block in list(&event["content"]) {
                absorb_block(block, partial);
            }
            partial.is_closed = true;
            partial.end(&event["stop_reason"])?;
        }
        _ => {}
    }
    Ok(())
}

fn absorb_block(block: &Value, partial: &mut Partial) {
    partial.push_text(&block["text"]);
    partial.push_reasoning(&block["thinking"]);
}

/// An event may hold only some of the counts.
pub fn usage(event: &Value, earlier: Usage) -> Option<Usage> {
    let places = [&event["message"]["usage"], &event["usage"]];
    let counts = places.into_iter().find(|counts| counts.is_object())?;
    let cached = counts["cache_read_input_tokens"]
        .as_u64()
        .max(earlier.cached);
    let cache_writes = positive(&counts["cache_creation_input_tokens"]).or(earlier.cache_writes);
    let long_writes = positive(&counts["cache_creation"]["ephemeral_1h_input_tokens"]);
    // Here the input leaves the cache out.
    let cache = cached
        .unwrap_or(0)
        .saturating_add(cache_writes.unwrap_or(0));
    let input = counts["input_tokens"].as_u64();
    let thinking = counts["output_tokens_details"]["thinking_tokens"].as_u64();
    Some(Usage {
        input: input
            .map(|fresh| fresh.saturating_add(cache))
            .max(earlier.input),
        cached,
        cache_writes,
        long_cache_writes: long_writes.or(earlier.long_cache_writes),
        output: counts["output_tokens"].as_u64().or(earlier.output),
        reasoning: thinking.or(earlier.reasoning),
        cost: None,
    })
}
