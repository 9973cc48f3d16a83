//! What the agents that we know print of their tokens, their cost and their failures.

use serde_json::{Deserializer, Value};

use crate::answer::Usage;

const AIDER_BANNER: &str = "Aider v";
const AIDER_USAGE: &str = "Tokens: ";
const AIDER_UNANSWERED: &str = "Aider got no answer from its model";
const CLAUDE_CODE_LIMITS: [&str; 2] = ["error_max_turns", "error_max_budget_usd"];

#[derive(Default)]
pub struct Report {
    pub usage: Usage,
    /// Some agents exit with 0 although they never reached their model.
    pub failure: Option<String>,
    /// It stopped at a limit that the user gave it, which is no fault.
    pub is_at_own_limit: bool,
}

impl Report {
    pub fn read(stdout: &str) -> Self {
        let mut report = Self::default();
        let records = records(stdout);
        for record in &records {
            report.absorb(record);
        }
        if is_aider_unanswered(stdout, &records) {
            let cause = stdout.lines().rfind(|line| line.starts_with("litellm."));
            report.failure = Some(format!("{AIDER_UNANSWERED}. {}", cause.unwrap_or_default()));
        }
        // They count a model whose price they do not know as free.
        report.usage.cost = report.usage.cost.filter(|cost| *cost > 0.0);
        report
    }

    fn absorb(&mut self, record: &Value) {
        match record["type"].as_str().or(record["event"].as_str()) {
            Some("message_send") => self.usage = self.usage + aider(&record["properties"]),
            Some("turn.completed") => self.usage = self.usage + codex(&record["usage"]),
            Some("turn.failed") => self.fail(&record["error"]["message"]),
            Some("result") if record["is_error"].is_boolean() => self.absorb_claude_code(record),
            Some("step_finish") => {
                self.usage = self.usage + opencode(&record["part"]);
                self.failure = None;
            }
            Some("error") if record["sessionID"].is_string() => self.fail(&record["error"]),
            None if record["session_id"].is_string() => self.absorb_gemini_cli(record),
            _ => {}
        }
    }

    fn absorb_claude_code(&mut self, result: &Value) {
        // `usage` leaves out the models that it calls on the side.
        self.usage = sum_over(&result["modelUsage"], claude_code);
        self.usage.cost = result["total_cost_usd"].as_f64();
        self.is_at_own_limit = CLAUDE_CODE_LIMITS
            .iter()
            .any(|limit| result["subtype"] == *limit);
        if result["is_error"] == true {
            self.fail(result.get("result").unwrap_or(&result["subtype"]));
        }
    }

    fn absorb_gemini_cli(&mut self, result: &Value) {
        self.usage = sum_over(&result["stats"]["models"], gemini_cli);
        if result["error"].is_object() {
            self.fail(&result["error"]);
        }
    }

    fn fail(&mut self, error: &Value) {
        let places = [error, &error["message"], &error["data"]["message"]];
        let message = places.into_iter().find_map(Value::as_str);
        self.failure = Some(message.map_or_else(|| error.to_string(), str::to_owned));
    }
}

/// The JSON objects that start at the margin, on one line or several.
fn records(stdout: &str) -> Vec<Value> {
    let mut records = Vec::new();
    let mut start = 0;
    for line in stdout.split_inclusive('\n') {
        if line.starts_with('{') {
            let mut values = Deserializer::from_str(&stdout[start..]).into_iter::<Value>();
            records.extend(values.next().and_then(Result::ok));
        }
        start += line.len();
    }
    records
}

/// Its analytics log tells whether each request was answered. Without it, only whether any was.
fn is_aider_unanswered(stdout: &str, records: &[Value]) -> bool {
    let count = |event: &str| {
        records
            .iter()
            .filter(|record| record["event"] == event)
            .count()
    };
    let has_line = |start: &str| stdout.lines().any(|line| line.starts_with(start));
    count("message_send_starting") > count("message_send")
        || (has_line(AIDER_BANNER) && !has_line(AIDER_USAGE))
}

fn sum_over(models: &Value, usage: fn(&Value) -> Usage) -> Usage {
    let counts = models
        .as_object()
        .into_iter()
        .flat_map(|by_name| by_name.values());
    counts
        .map(usage)
        .fold(Usage::default(), |sum, one| sum + one)
}

fn total(counts: &[&Value]) -> Option<u64> {
    let known = counts.iter().filter_map(|count| count.as_u64());
    known.reduce(u64::saturating_add)
}

fn aider(properties: &Value) -> Usage {
    Usage {
        input: properties["prompt_tokens"].as_u64(),
        output: properties["completion_tokens"].as_u64(),
        cost: properties["cost"].as_f64(),
        ..Usage::default()
    }
}

fn codex(counts: &Value) -> Usage {
    Usage {
        input: counts["input_tokens"].as_u64(),
        cached: counts["cached_input_tokens"].as_u64(),
        cache_writes: counts["cache_write_input_tokens"].as_u64(),
        output: counts["output_tokens"].as_u64(),
        reasoning: counts["reasoning_output_tokens"].as_u64(),
        ..Usage::default()
    }
}

fn claude_code(counts: &Value) -> Usage {
    let read = &counts["cacheReadInputTokens"];
    let written = &counts["cacheCreationInputTokens"];
    Usage {
        input: total(&[&counts["inputTokens"], read, written]),
        cached: read.as_u64(),
        cache_writes: written.as_u64(),
        output: counts["outputTokens"].as_u64(),
        reasoning: counts["thinkingTokens"].as_u64(),
        ..Usage::default()
    }
}

fn gemini_cli(model: &Value) -> Usage {
    let counts = &model["tokens"];
    Usage {
        input: counts["prompt"].as_u64(),
        cached: counts["cached"].as_u64(),
        output: total(&[&counts["candidates"], &counts["thoughts"]]),
        reasoning: counts["thoughts"].as_u64(),
        ..Usage::default()
    }
}

fn opencode(step: &Value) -> Usage {
    let counts = &step["tokens"];
    let cache = &counts["cache"];
    Usage {
        input: total(&[&counts["input"], &cache["read"], &cache["write"]]),
        cached: cache["read"].as_u64(),
        cache_writes: cache["write"].as_u64(),
        output: total(&[&counts["output"], &counts["reasoning"]]),
        reasoning: counts["reasoning"].as_u64(),
        cost: step["cost"].as_f64(),
        ..Usage::default()
    }
}
