//! Conversations on OpenAI's Responses API, of which the provider stores nothing.

use repobench_common::tools::{APPLY_PATCH, Tool, ToolCall, ToolResult};
use serde_json::{Value, json};

use super::pieces::{Pieces, Said, arguments_as_text, call_of, push_all, text_of};
use crate::apis::json::list;
use crate::dialogue::{Dialogue, Response, Turn};

const END_OF_PATCH: &str = "*** End Patch";

pub fn absorb(event: &Value, pieces: &mut Pieces) {
    match event["type"].as_str() {
        Some("response.output_item.done") => pieces.items.push(event["item"].clone()),
        Some("response.output_item.added") => {
            pieces.announced_calls += usize::from(event["item"]["call_id"].is_string());
        }
        // Only to see that the stream lives: the items come whole.
        Some(kind) if kind.ends_with(".delta") => pieces.count(&event["delta"]),
        Some(_) => take_output(&event["response"], pieces),
        None => take_output(event, pieces),
    }
}

/// Some servers announce no items, and others leave them out of the last event.
fn take_output(response: &Value, pieces: &mut Pieces) {
    let output = list(&response["output"]);
    if response["status"] != "in_progress" && output.len() > pieces.items.len() {
        pieces.items = output.to_vec();
    }
}

pub fn close(mut pieces: Pieces) -> Said {
    pieces.items.retain(can_go_back);
    // The API rejects reasoning that no item follows.
    while pieces
        .items
        .pop_if(|item| item["type"] == "reasoning")
        .is_some()
    {}
    Said {
        calls: pieces.items.iter_mut().filter_map(close_call).collect(),
        native: pieces.items,
    }
}

/// Reasoning without its content would be looked up by its id, and nothing was stored.
fn can_go_back(item: &Value) -> bool {
    let has_content =
        !text_of(&item["encrypted_content"]).is_empty() || !list(&item["content"]).is_empty();
    item.is_object() && (item["type"] != "reasoning" || has_content)
}

fn close_call(item: &mut Value) -> Option<ToolCall> {
    let id = &item["call_id"];
    match item["type"].as_str()? {
        "function_call" => {
            let call = call_of(id, &item["name"], &item["arguments"]);
            item["arguments"] = arguments_as_text(&call).into();
            Some(call)
        }
        "custom_tool_call" => Some(call_of(
            id,
            &item["name"],
            &json!({ "input": item["input"] }),
        )),
        "apply_patch_call" => {
            let arguments = json!({ "input": patch_of(&item["operation"]) });
            Some(call_of(id, &APPLY_PATCH.into(), &arguments))
        }
        _ => None,
    }
}

/// The built-in tool's operation, as the patch that our own tool takes.
fn patch_of(operation: &Value) -> String {
    let verb = match text_of(&operation["type"]) {
        "create_file" => "Add",
        "update_file" => "Update",
        "delete_file" => "Delete",
        unknown => unknown,
    };
    let path = text_of(&operation["path"]);
    let diff = text_of(&operation["diff"]).trim_end_matches('\n');
    let diff = diff.strip_suffix(END_OF_PATCH).unwrap_or(diff);
    let line_end = if diff.is_empty() || diff.ends_with('\n') {
        ""
    } else {
        "\n"
    };
    format!("*** Begin Patch\n*** {verb} File: {path}\n{diff}{line_end}{END_OF_PATCH}\n")
}

pub fn extend(body: &mut Value, dialogue: &Dialogue, has_built_in_tool: bool) {
    body["include"] = json!(["reasoning.encrypted_content"]);
    if let Some(offer) = &dialogue.offer {
        let tools = offer.tools.iter();
        body["tools"] = tools.map(|tool| offered(tool, has_built_in_tool)).collect();
    }
    for turn in &dialogue.turns {
        push_all(&mut body["input"], items_of(turn));
    }
}

fn offered(tool: &Tool, has_built_in_tool: bool) -> Value {
    if has_built_in_tool && tool.name == APPLY_PATCH {
        return json!({ "type": APPLY_PATCH });
    }
    json!({
        "type": "function",
        "name": tool.name,
        "description": tool.description,
        "parameters": tool.parameters,
        // Otherwise the model would have to give every optional argument.
        "strict": false,
    })
}

fn items_of(turn: &Turn) -> Vec<Value> {
    let native = &turn.answer.native;
    let mut items = native.clone();
    if items.is_empty() {
        items.push(json!({ "role": "assistant", "content": turn.reply_or_stand_in() }));
    }
    if let Response::Text(text) = &turn.response {
        items.push(json!({ "role": "user", "content": text }));
    }
    items.extend(
        turn.results()
            .map(|(call, result)| output(call, result, native)),
    );
    items
}

fn output(call: &ToolCall, result: &ToolResult, native: &[Value]) -> Value {
    let item = native.iter().find(|item| item["call_id"] == *call.id);
    let kind = item.map_or("function_call", |item| text_of(&item["type"]));
    let mut output =
        json!({ "type": format!("{kind}_output"), "call_id": call.id, "output": result.text });
    if kind == "apply_patch_call" {
        output["status"] = result.error.map_or("completed", |_| "failed").into();
    }
    output
}
