//! Conversations on the Gemini API.

use repobench_common::tools::{ToolCall, ToolResult};
use serde_json::{Value, json};

use super::pieces::{Pieces, Said, append, call_of, push_all, text_of};
use crate::apis::json::list;
use crate::dialogue::{Dialogue, Response, Turn};

pub fn absorb(event: &Value, pieces: &mut Pieces) {
    for part in list(&event["candidates"][0]["content"]["parts"]) {
        pieces.count(&part["functionCall"]);
        match pieces.items.last_mut() {
            _ if is_unsigned_text(part) && part["text"] == "" => {}
            Some(last) if can_join(last, part) => append(last, "text", &part["text"]),
            _ => pieces.items.push(part.clone()),
        }
    }
}

/// A part with a signature must go back just as it came.
fn can_join(first: &Value, second: &Value) -> bool {
    is_unsigned_text(first) && is_unsigned_text(second) && first["thought"] == second["thought"]
}

fn is_unsigned_text(part: &Value) -> bool {
    part["text"].is_string() && part["thoughtSignature"].is_null()
}

pub fn close(pieces: Pieces) -> Said {
    let calls = pieces.items.iter().map(|part| &part["functionCall"]);
    let calls = calls
        .filter(|call| call.is_object())
        .map(|call| call_of(&call["id"], &call["name"], &call["args"]));
    Said {
        calls: calls.collect(),
        native: pieces.items,
    }
}

pub fn extend(body: &mut Value, dialogue: &Dialogue) {
    if let Some(offer) = &dialogue.offer {
        body["tools"] = json!([{ "functionDeclarations": offer.tools }]);
    }
    for turn in &dialogue.turns {
        let contents = [
            json!({ "role": "model", "parts": said_in(turn) }),
            json!({ "role": "user", "parts": told_in(turn) }),
        ];
        push_all(&mut body["contents"], contents);
    }
}

fn said_in(turn: &Turn) -> Vec<Value> {
    let mut parts = turn.answer.native.clone();
    let is_reply = |part: &Value| part["thought"] != true && !text_of(&part["text"]).is_empty();
    if turn.answer.calls.is_empty() && !parts.iter().any(is_reply) {
        parts.push(json!({ "text": turn.reply_or_stand_in() }));
    }
    parts
}

fn told_in(turn: &Turn) -> Vec<Value> {
    match &turn.response {
        Response::Text(text) => vec![json!({ "text": text })],
        Response::Results(_) => turn.results().map(result).collect(),
    }
}

fn result((call, result): (&ToolCall, &ToolResult)) -> Value {
    let field = result.error.map_or("output", |_| "error");
    let mut response = json!({ "name": call.name, "response": { field: result.text } });
    if !call.id.is_empty() {
        response["id"] = call.id.as_str().into();
    }
    json!({ "functionResponse": response })
}
