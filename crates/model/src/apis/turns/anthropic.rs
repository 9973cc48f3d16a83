//! Conversations on Anthropic's Messages API.

use repobench_common::tools::{TEXT_EDITOR, Tool, ToolCall, ToolResult, Toolset};
use serde_json::{Value, json};

use super::pieces::{Pieces, Said, append, arguments_as_object, call_of, push_all, text_of};
use crate::apis::json::list;
use crate::claude;
use crate::dialogue::{Dialogue, Offer, Response, Turn};

const TEXT_EDITOR_VERSION: &str = "text_editor_20250728";
const GROWING_FIELDS: [&str; 4] = ["text", "thinking", "signature", "partial_json"];
/// Our own field, which holds a block's index until the turn is whole.
const INDEX: &str = "index";

pub fn absorb(event: &Value, pieces: &mut Pieces) {
    match event["type"].as_str() {
        Some("content_block_start") => begin(&event["content_block"], &event[INDEX], pieces),
        Some("content_block_delta") => grow(&event["delta"], &event[INDEX], pieces),
        Some("message") | None => {
            for block in list(&event["content"]) {
                begin(block, &Value::Null, pieces);
            }
        }
        Some(_) => {}
    }
}

fn begin(block: &Value, index: &Value, pieces: &mut Pieces) {
    if block.is_object() {
        pieces.count(&block["input"]);
        let mut block = block.clone();
        block[INDEX] = index.clone();
        pieces.items.push(block);
    }
}

fn grow(delta: &Value, index: &Value, pieces: &mut Pieces) {
    pieces.count(&delta["partial_json"]);
    let mut blocks = pieces.items.iter_mut();
    if let Some(block) = blocks.rfind(|block| block[INDEX] == *index) {
        for field in GROWING_FIELDS {
            append(block, field, &delta[field]);
        }
    }
}

pub fn close(pieces: Pieces) -> Said {
    let mut said = Said {
        calls: Vec::new(),
        native: Vec::new(),
    };
    for mut block in pieces.items {
        remove(&mut block, INDEX);
        if block["type"] == "tool_use" {
            said.calls.push(close_call(&mut block));
        }
        // The API sends blank text, and rejects it in the history.
        if block["type"] != "text" || !text_of(&block["text"]).trim().is_empty() {
            said.native.push(block);
        }
    }
    said
}

fn close_call(block: &mut Value) -> ToolCall {
    let streamed = remove(block, "partial_json").filter(|text| text != "");
    let arguments = streamed.as_ref().unwrap_or(&block["input"]);
    let call = call_of(&block["id"], &block["name"], arguments);
    block["input"] = arguments_as_object(&call);
    call
}

fn remove(block: &mut Value, field: &str) -> Option<Value> {
    block.as_object_mut()?.shift_remove(field)
}

pub fn extend(body: &mut Value, dialogue: &Dialogue, model: &str) {
    if let Some(offer) = &dialogue.offer {
        body["tools"] = tools(offer, model).into();
        // The other providers cache unasked, and no one pays for a tool loop without it.
        body["cache_control"] = json!({ "type": "ephemeral" });
    }
    for turn in &dialogue.turns {
        let messages = [
            json!({ "role": "assistant", "content": said_in(turn) }),
            json!({ "role": "user", "content": told_in(turn) }),
        ];
        push_all(&mut body["messages"], messages);
    }
}

/// Ours stay beside the built-in tool, for other servers speak this API and have no schema for it.
fn tools(offer: &Offer, model: &str) -> Vec<Value> {
    let mut tools: Vec<Value> = offer.tools.iter().map(function).collect();
    if offer.toolset == Toolset::StrReplace && claude::takes_the_text_editor(model) {
        tools.push(json!({ "type": TEXT_EDITOR_VERSION, "name": TEXT_EDITOR }));
    }
    tools
}

fn function(tool: &Tool) -> Value {
    json!({ "name": tool.name, "description": tool.description, "input_schema": tool.parameters })
}

/// A turn may not end in thinking.
fn said_in(turn: &Turn) -> Vec<Value> {
    let mut blocks = turn.answer.native.clone();
    let is_content = |block: &Value| block["type"] == "text" || block["type"] == "tool_use";
    if !blocks.iter().any(is_content) {
        blocks.push(json!({ "type": "text", "text": turn.reply_or_stand_in() }));
    }
    blocks
}

fn told_in(turn: &Turn) -> Value {
    match &turn.response {
        Response::Text(text) => text.as_str().into(),
        Response::Results(_) => turn.results().map(result).collect(),
    }
}

fn result((call, result): (&ToolCall, &ToolResult)) -> Value {
    json!({
        "type": "tool_result",
        "tool_use_id": call.id,
        "content": result.text,
        "is_error": result.error.is_some(),
    })
}
