//! Conversations on Ollama's API, whose calls come whole and may have no id.

use repobench_common::tools::ToolCall;
use serde_json::{Value, json};

use super::chat;
use super::pieces::{Pieces, Said, arguments_as_object, call_of};
use crate::answer::Answer;
use crate::apis::json::list;
use crate::dialogue::Dialogue;

pub fn absorb(event: &Value, pieces: &mut Pieces) {
    let calls = list(&event["message"]["tool_calls"]).iter();
    for call in calls.filter(|call| call["function"].is_object()) {
        pieces.count(call);
        pieces.calls.push(call.clone());
    }
}

pub fn close(mut pieces: Pieces, answer: &Answer) -> Said {
    let mut calls = Vec::new();
    for native in &mut pieces.calls {
        let function = &native["function"];
        let call = call_of(&native["id"], &function["name"], &function["arguments"]);
        native["function"]["arguments"] = arguments_as_object(&call);
        calls.push(call);
    }
    let mut message = json!({ "role": "assistant", "content": answer.reply });
    if !answer.reasoning.is_empty() {
        message["thinking"] = answer.reasoning.as_str().into();
    }
    if !calls.is_empty() {
        message["tool_calls"] = pieces.calls.into();
    }
    Said {
        calls,
        native: vec![message],
    }
}

pub fn extend(body: &mut Value, dialogue: &Dialogue) {
    chat::extend_with(body, dialogue, result);
}

fn result(call: &ToolCall, text: &str) -> Value {
    let mut result = json!({ "role": "tool", "tool_name": call.name, "content": text });
    if !call.id.is_empty() {
        result["tool_call_id"] = call.id.as_str().into();
    }
    result
}
