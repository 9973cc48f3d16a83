//! Conversations on Chat Completions.

use std::collections::HashSet;

use repobench_common::tools::{Tool, ToolCall};
use serde_json::{Value, json};

use super::pieces::{Pieces, Said, append, arguments_as_text, call_of, push_all, text_of};
use crate::answer::Answer;
use crate::apis::json::list;
use crate::dialogue::{Dialogue, NO_TEXT, Response, Turn};

/// The fields of OpenRouter's reasoning details that come in fragments.
const GROWING_DETAILS: [&str; 2] = ["text", "summary"];

/// `message` is a delta, or the whole.
pub fn absorb(message: &Value, pieces: &mut Pieces) {
    let fields = ["reasoning_content", "reasoning"];
    let field = fields.into_iter().find(|field| message[field].is_string());
    pieces.reasoning_field = pieces.reasoning_field.or(field);
    for detail in list(&message["reasoning_details"]) {
        absorb_detail(detail, pieces);
    }
    if message["function_call"]["name"].is_string() {
        pieces.announced_calls = 1;
    }
    let fragments = list(&message["tool_calls"]);
    for fragment in fragments.iter().filter(|fragment| fragment.is_object()) {
        absorb_call(fragment, pieces);
    }
}

/// A signature closes a text, and an encrypted detail comes whole.
fn absorb_detail(detail: &Value, pieces: &mut Pieces) {
    pieces.count(&detail["data"]);
    let is_continued = |last: &&mut Value| {
        last["type"] == detail["type"]
            && last["index"] == detail["index"]
            && last["data"].is_null()
            && text_of(&last["signature"]).is_empty()
    };
    let last = pieces.items.last_mut().filter(is_continued);
    let (Some(last @ Value::Object(_)), Some(fields)) = (last, detail.as_object()) else {
        return pieces.items.push(detail.clone());
    };
    for (name, value) in fields {
        if GROWING_DETAILS.contains(&name.as_str()) {
            append(last, name, value);
        } else if !value.is_null() {
            last[name] = value.clone();
        }
    }
}

fn absorb_call(fragment: &Value, pieces: &mut Pieces) {
    let function = &fragment["function"];
    pieces.count(&function["arguments"]);
    let position = position_of(fragment, &pieces.calls).unwrap_or_else(|| {
        pieces.calls.push(json!({ "index": fragment["index"] }));
        pieces.calls.len() - 1
    });
    let call = &mut pieces.calls[position];
    // Gemini's Chat API keeps its signature in the last.
    for field in ["id", "extra_content"] {
        if !fragment[field].is_null() && fragment[field] != "" {
            call[field] = fragment[field].clone();
        }
    }
    // Some servers repeat the name in each fragment.
    if call["name"] != function["name"] {
        append(call, "name", &function["name"]);
    }
    match &function["arguments"] {
        whole @ Value::Object(_) => call["arguments"] = whole.clone(),
        fragment => append(call, "arguments", fragment),
    }
}

/// The call that a fragment belongs to. Some servers give no index, or the same to all calls.
fn position_of(fragment: &Value, calls: &[Value]) -> Option<usize> {
    let index = &fragment["index"];
    let position = calls
        .iter()
        .rposition(|call| index.is_null() || call["index"] == *index)?;
    let call = &calls[position];
    let id = text_of(&fragment["id"]);
    let has_other_id = !id.is_empty() && call["id"].is_string() && call["id"] != id;
    let is_named = !text_of(&fragment["function"]["name"]).is_empty();
    let has_arguments = !text_of(&fragment["function"]["arguments"])
        .trim()
        .is_empty()
        || fragment["function"]["arguments"].is_object();
    let may_be_new = has_arguments || id.is_empty();
    let begins_anew = is_named && (has_other_id || (may_be_new && is_whole(call)));
    (!begins_anew).then_some(position)
}

fn is_whole(call: &Value) -> bool {
    let text = text_of(&call["arguments"]);
    call["arguments"].is_object()
        || (text.trim_end().ends_with('}') && serde_json::from_str::<Value>(text).is_ok())
}

/// A server that repeats the name in each fragment may end on one that has nothing else.
fn is_echo(call: &mut Value, earlier: &mut Value) -> bool {
    let is_bare = call["id"].is_null() && (call["arguments"].is_null() || call["arguments"] == "");
    is_bare && call["index"] == earlier["index"] && call["name"] == earlier["name"]
}

pub fn close(mut pieces: Pieces, answer: &Answer) -> Said {
    pieces.calls.dedup_by(is_echo);
    let calls = calls_of(&pieces);
    let mut message = json!({ "role": "assistant", "content": answer.reply });
    if !calls.is_empty() {
        let pairs = calls.iter().zip(&pieces.calls);
        message["tool_calls"] = pairs.map(|(call, raw)| native_call(call, raw)).collect();
        // DeepSeek wants it back between calls, and rejects it elsewhere.
        if let Some(field) = pieces.reasoning_field.filter(|_| pieces.items.is_empty()) {
            message[field] = answer.reasoning.as_str().into();
        }
    }
    if answer.reply.trim().is_empty() {
        message["content"] = json!(calls.is_empty().then_some(NO_TEXT));
    }
    if !pieces.items.is_empty() {
        message["reasoning_details"] = pieces.items.into();
    }
    Said {
        calls,
        native: vec![message],
    }
}

/// A result needs an id to answer to. Mistral takes only nine letters and digits.
fn calls_of(pieces: &Pieces) -> Vec<ToolCall> {
    let mut calls = Vec::new();
    let mut ids = HashSet::new();
    for (position, raw) in pieces.calls.iter().enumerate() {
        let mut call = call_of(&raw["id"], &raw["name"], &raw["arguments"]);
        if call.id.is_empty() || !ids.insert(call.id.clone()) {
            call.id = format!("c{:04}{position:04}", pieces.turn);
        }
        calls.push(call);
    }
    calls
}

fn native_call(call: &ToolCall, raw: &Value) -> Value {
    let mut native = json!({
        "id": call.id,
        "type": "function",
        "function": { "name": call.name, "arguments": arguments_as_text(call) },
    });
    if let Some(extra) = raw.get("extra_content") {
        native["extra_content"] = extra.clone();
    }
    native
}

pub fn extend(body: &mut Value, dialogue: &Dialogue) {
    extend_with(
        body,
        dialogue,
        |call, text| json!({ "role": "tool", "tool_call_id": call.id, "content": text }),
    );
}

/// Ollama differs only in the form of a `result`.
pub fn extend_with(body: &mut Value, dialogue: &Dialogue, result: fn(&ToolCall, &str) -> Value) {
    if let Some(offer) = &dialogue.offer {
        body["tools"] = offer.tools.iter().map(function).collect();
    }
    for turn in &dialogue.turns {
        push_all(&mut body["messages"], messages_of(turn, result));
    }
}

fn function(tool: &Tool) -> Value {
    json!({ "type": "function", "function": tool })
}

fn messages_of(turn: &Turn, result: fn(&ToolCall, &str) -> Value) -> Vec<Value> {
    let mut messages = turn.answer.native.clone();
    if messages.is_empty() {
        messages.push(json!({ "role": "assistant", "content": turn.reply_or_stand_in() }));
    }
    if let Response::Text(text) = &turn.response {
        messages.push(json!({ "role": "user", "content": text }));
    }
    messages.extend(
        turn.results()
            .map(|(call, outcome)| result(call, &outcome.text)),
    );
    messages
}
