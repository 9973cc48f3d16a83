//! A conversation, or an agent's work.

use std::collections::BTreeMap;

use maud::{Markup, html};
use repobench_common::FolderChanges;
use repobench_common::tools::{ToolCall, ToolResult};
use repobench_edit::Contrast;
use repobench_model::{Answer, Response};
use repobench_run::Conversation;
use serde_json::Value;

use super::contrast::{OF_A_CHANGE, contrast};
use super::texts::{folded, unfolded_if_short, verbatim};
use crate::wording::counted;

/// What a tool showed can be made again from the task, so the page keeps its start.
const MOST_RESULT_BYTES: usize = 4_000;

/// `conversation` has taken the `answers`.
pub fn turns(conversation: &Conversation, answers: &[&Answer]) -> Markup {
    let results = conversation.turns().iter().flat_map(|turn| turn.results());
    let failed = results.filter(|(_, result)| result.error.is_some()).count();
    html! {
        @if !answers.is_empty() {
            details {
                summary { "The conversation: " (counted(answers.len(), "turn")) @if failed > 0 { ", with " (counted(failed, "failed call")) } }
                @for (index, answer) in answers.iter().enumerate() {
                    @let response = conversation.turns().get(index).map(|turn| &turn.response);
                    div.turn { h4 { "Turn " (index + 1) } (turn(answer, response)) }
                }
            }
        }
    }
}

fn turn(answer: &Answer, response: Option<&Response>) -> Markup {
    let results = match response {
        Some(Response::Results(results)) => &results[..],
        _ => &[],
    };
    html! {
        (folded("The model's reasoning", &answer.reasoning))
        (unfolded_if_short("The model's reply", &answer.reply))
        @for (position, call) in answer.calls.iter().enumerate() { (tool_call(call, results.get(position))) }
        @if let Some(Response::Text(text)) = response { (unfolded_if_short("What was sent back", text)) }
    }
}

fn tool_call(call: &ToolCall, result: Option<&ToolResult>) -> Markup {
    let error = result.and_then(|result| result.error);
    html! {
        details open[error.is_some()] {
            summary {
                "Call of " code { (call.name) } " "
                @if let Some(path) = path_in(call) { code.muted { (path) } " " }
                @if let Some(error) = error { span.tag.failed { (error) } }
                @if result.is_none() { span.tag.open { "not carried out" } }
            }
            (verbatim(&arguments(call)))
            @if let Some(result) = result { p.muted { "Its result:" } (verbatim(&start_of(&result.text))) }
        }
    }
}

fn path_in(call: &ToolCall) -> Option<String> {
    let arguments: Value = serde_json::from_str(&call.arguments).ok()?;
    arguments["path"].as_str().map(str::to_owned)
}

/// Code is shown as code, not as a JSON string.
fn arguments(call: &ToolCall) -> String {
    let Ok(Value::Object(arguments)) = serde_json::from_str(&call.arguments) else {
        return call.arguments.clone();
    };
    let lines = arguments.iter().map(|(name, value)| match value.as_str() {
        Some(text) if text.contains('\n') => format!("{name}:\n{}\n", text.trim_end_matches('\n')),
        Some(text) => format!("{name}: {text}\n"),
        None => format!("{name}: {value}\n"),
    });
    lines.collect()
}

fn start_of(result: &str) -> String {
    match result.floor_char_boundary(MOST_RESULT_BYTES) {
        end if end == result.len() => result.to_owned(),
        end => format!(
            "{}\n[and {} more bytes]",
            &result[..end],
            result.len() - end
        ),
    }
}

pub fn agent_work(
    given: &BTreeMap<String, String>,
    changes: &FolderChanges,
    printed: &str,
) -> Markup {
    html! {
        @for (path, after) in &changes.files {
            @let before = given.get(path).map_or("", String::as_str);
            details.change {
                summary { "The agent's changes to " code { (path) } }
                (contrast(&Contrast::exact(before, after.as_deref().unwrap_or("")), OF_A_CHANGE, true))
            }
        }
        (unfolded_if_short("What the agent printed", printed))
    }
}
