//! A conversation, or an agent's work, as the sections of a page.

use std::collections::BTreeMap;

use repobench_common::FolderChanges;
use repobench_common::tools::ToolCall;
use repobench_model::{Answer, Response};
use repobench_patch::internal::diff;
use repobench_run::Conversation;
use serde_json::Value;

/// What a tool showed can be made again from the task, so the page keeps its start.
const MOST_RESULT_BYTES: usize = 4_000;
const CONTEXT_LINES: usize = 2;

/// A title and its text.
pub type Section = (String, String);

/// `conversation` has taken the `answers`.
pub fn turns(conversation: &Conversation, answers: &[&Answer]) -> Vec<Section> {
    let mut sections = Vec::new();
    for (index, answer) in answers.iter().enumerate() {
        let turn = format!("Turn {}", index + 1);
        sections.push((format!("{turn}: reasoning"), answer.reasoning.clone()));
        sections.push((format!("{turn}: reply"), answer.reply.clone()));
        let response = conversation.turns().get(index).map(|turn| &turn.response);
        for (position, call) in answer.calls.iter().enumerate() {
            sections.push(call_section(&turn, call, position, response));
        }
        if let Some(Response::Text(text)) = response {
            sections.push((format!("{turn}: sent back"), text.clone()));
        }
    }
    sections
}

fn call_section(
    turn: &str,
    call: &ToolCall,
    position: usize,
    response: Option<&Response>,
) -> Section {
    let mut title = format!("{turn}: {}", call.name);
    let mut text = arguments(call);
    match response {
        Some(Response::Results(results)) => {
            let result = &results[position];
            title.extend(result.error.map(|error| format!(" ({error})")));
            text += &format!("\nResult:\n{}", start_of(&result.text));
        }
        _ => title += " (not carried out)",
    }
    (title, text)
}

/// Code is shown as code, not as a JSON string.
fn arguments(call: &ToolCall) -> String {
    let Ok(Value::Object(arguments)) = serde_json::from_str(&call.arguments) else {
        return format!("{}\n", call.arguments);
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
) -> Vec<Section> {
    let mut sections = Vec::new();
    for (path, after) in &changes.files {
        let before = given.get(path).map_or("", String::as_str);
        let text = diff::between(before, after.as_deref().unwrap_or(""), CONTEXT_LINES);
        sections.push((format!("Diff of the agent's changes to {path}"), text));
    }
    sections.push(("What the agent printed".to_owned(), printed.to_owned()));
    sections
}
