//! A move as each API streams it: after signed reasoning, and in fragments.

use serde_json::{Value, json};

use super::{Move, Service, reasoning_item, signature, thought};
use crate::mock::Reply;

impl Service {
    pub fn write(self, turn: usize, said: &Move) -> Reply {
        match self {
            Self::Chat => Reply::Events(chat(turn, said)),
            Self::Responses => Reply::Events(responses(turn, said)),
            Self::Anthropic => Reply::Events(anthropic(turn, said)),
            Self::Gemini => Reply::Events(gemini(turn, said)),
            Self::Ollama => Reply::Json(200, crate::lines(&ollama(turn, said))),
        }
    }
}

fn halves(text: &str) -> [&str; 2] {
    text.split_at(text.floor_char_boundary(text.len() / 2))
        .into()
}

/// For the APIs that parse the arguments themselves.
fn parsed(arguments: &str) -> Value {
    serde_json::from_str(arguments).unwrap_or(json!({}))
}

/// The fragments of parallel calls are interleaved.
fn chat(turn: usize, said: &Move) -> Vec<Value> {
    let detail = |field: &str, text: &str| json!({ "reasoning_details": [{ "type": "reasoning.text", "index": 0, field: text }] });
    let mut deltas = Vec::from(halves(&thought(turn)).map(|half| detail("text", half)));
    deltas.push(detail("signature", &signature(turn)));
    deltas.push(json!({ "content": said.text }));
    for (index, (name, _)) in said.calls.iter().enumerate() {
        let id = format!("call_{turn}_{index}");
        let function = json!({ "name": name, "arguments": "" });
        deltas.push(json!({ "tool_calls": [{ "index": index, "id": id, "function": function }] }));
    }
    for half in 0..2 {
        for (index, (_, arguments)) in said.calls.iter().enumerate() {
            let function = json!({ "arguments": halves(arguments)[half] });
            deltas.push(json!({ "tool_calls": [{ "index": index, "function": function }] }));
        }
    }
    let finish = if said.calls.is_empty() {
        "stop"
    } else {
        "tool_calls"
    };
    let usage = json!({ "prompt_tokens": 1_000, "completion_tokens": 10 });
    let events = deltas
        .iter()
        .map(|delta| json!({ "choices": [{ "delta": delta }] }));
    let end = json!({ "choices": [{ "delta": {}, "finish_reason": finish }], "usage": usage });
    events.chain([end]).collect()
}

fn ollama(turn: usize, said: &Move) -> Vec<Value> {
    let mut messages = vec![
        json!({ "thinking": thought(turn) }),
        json!({ "content": said.text }),
    ];
    for (name, arguments) in &said.calls {
        let function = json!({ "name": name, "arguments": parsed(arguments) });
        messages.push(json!({ "tool_calls": [{ "function": function }] }));
    }
    let events = messages
        .iter()
        .map(|message| json!({ "message": message, "done": false }));
    let end = json!({
        "done": true, "done_reason": "stop", "prompt_eval_count": 1_000, "eval_count": 10,
    });
    events.chain([end]).collect()
}

/// A call named `apply_patch_call` is of the built-in tool, and its arguments are the operation.
fn responses(turn: usize, said: &Move) -> Vec<Value> {
    let mut items = vec![reasoning_item(turn)];
    if said.calls.is_empty() {
        let content = json!([{ "type": "output_text", "text": said.text, "annotations": [] }]);
        items.push(json!({ "type": "message", "role": "assistant", "content": content }));
    }
    for (index, (name, arguments)) in said.calls.iter().enumerate() {
        let mut item = match name.as_str() {
            "apply_patch_call" => json!({ "type": name, "operation": parsed(arguments) }),
            _ => json!({ "type": "function_call", "name": name, "arguments": arguments }),
        };
        item["call_id"] = format!("call_{turn}_{index}").into();
        items.push(item);
    }
    let usage = json!({ "input_tokens": 1_000, "output_tokens": 10 });
    let response = json!({ "status": "completed", "output": items, "usage": usage });
    let events = items
        .iter()
        .map(|item| json!({ "type": "response.output_item.done", "item": item }));
    events
        .chain([json!({ "type": "response.completed", "response": response })])
        .collect()
}

fn anthropic(turn: usize, said: &Move) -> Vec<Value> {
    let thinking = vec![
        json!({ "thinking": thought(turn) }),
        json!({ "signature": signature(turn) }),
    ];
    let mut blocks = vec![
        (
            json!({ "type": "thinking", "thinking": "", "signature": "" }),
            thinking,
        ),
        (
            json!({ "type": "redacted_thinking", "data": signature(turn) }),
            vec![],
        ),
        (
            json!({ "type": "text", "text": "" }),
            vec![json!({ "text": said.text })],
        ),
    ];
    for (index, (name, arguments)) in said.calls.iter().enumerate() {
        let id = format!("toolu_{turn}_{index}");
        let block = json!({ "type": "tool_use", "id": id, "name": name, "input": {} });
        blocks.push((
            block,
            halves(arguments)
                .map(|half| json!({ "partial_json": half }))
                .into(),
        ));
    }
    let message = json!({ "usage": { "input_tokens": 1_000 } });
    let mut events = vec![json!({ "type": "message_start", "message": message })];
    for (index, (block, deltas)) in blocks.into_iter().enumerate() {
        let event =
            |kind: &str, field: &str, value| json!({ "type": kind, "index": index, field: value });
        events.push(event("content_block_start", "content_block", block));
        events.extend(
            deltas
                .into_iter()
                .map(|delta| event("content_block_delta", "delta", delta)),
        );
    }
    let end = json!({ "stop_reason": if said.calls.is_empty() { "end_turn" } else { "tool_use" } });
    events.push(json!({ "type": "message_delta", "delta": end, "usage": { "output_tokens": 10 } }));
    events.push(json!({ "type": "message_stop" }));
    events
}

/// The first call is signed or, without one, a last empty part.
fn gemini(turn: usize, said: &Move) -> Vec<Value> {
    let mut parts = Vec::new();
    for (name, arguments) in &said.calls {
        parts.push(json!({ "functionCall": { "name": name, "args": parsed(arguments) } }));
    }
    if parts.is_empty() {
        parts.push(json!({ "text": "" }));
    }
    parts[0]["thoughtSignature"] = signature(turn).into();
    let opening = [
        json!({ "text": thought(turn), "thought": true }),
        json!({ "text": said.text }),
    ];
    let event =
        |part| json!({ "candidates": [{ "content": { "role": "model", "parts": [part] } }] });
    let usage = json!({ "promptTokenCount": 1_000, "candidatesTokenCount": 10 });
    let end = json!({ "candidates": [{ "finishReason": "STOP" }], "usageMetadata": usage });
    opening
        .iter()
        .chain(&parts)
        .map(event)
        .chain([end])
        .collect()
}
