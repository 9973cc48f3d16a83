//! Reads a request by each API's rules for a history.

use serde_json::{Value, json};

use super::{History, Service, reasoning_item, signature, thought};

type Check<T> = Result<T, String>;

impl Service {
    pub fn history_field(self) -> &'static str {
        match self {
            Self::Responses => "input",
            Self::Gemini => "contents",
            _ => "messages",
        }
    }

    pub fn read(self, body: &Value) -> Check<History> {
        let mut items = list(&body[self.history_field()]);
        items.retain(|item| item["role"] != "system");
        let mut rest = &items[1..];
        let mut told = Vec::new();
        while !rest.is_empty() {
            told.push(match self {
                Self::Chat | Self::Ollama => chat_turn(self, &mut rest, told.len())?,
                Self::Responses => responses_turn(&mut rest, told.len())?,
                Self::Anthropic => anthropic_turn(&mut rest, told.len())?,
                Self::Gemini => gemini_turn(&mut rest, told.len())?,
            });
        }
        let is_built_in =
            |tool: &Value| tool["type"] == "apply_patch" || tool["type"] == "text_editor_20250728";
        Ok(History {
            prompt: text(&items[0]["content"]).or(text(&items[0]["parts"][0]["text"]))?,
            told,
            has_built_in_tool: list(&body["tools"]).iter().any(is_built_in),
        })
    }
}

fn list(value: &Value) -> Vec<Value> {
    value.as_array().cloned().unwrap_or_default()
}

fn text(value: &Value) -> Check<String> {
    let text = value.as_str().filter(|text| !text.trim().is_empty());
    Ok(text.ok_or("a text is empty")?.to_owned())
}

fn require(holds: bool, rule: &str) -> Check<()> {
    holds.then_some(()).ok_or(rule.to_owned())
}

fn next<'a>(rest: &mut &'a [Value]) -> Check<&'a Value> {
    rest.split_off_first()
        .ok_or("the history ends with the model's turn".to_owned())
}

fn is_json_object(arguments: &Value) -> bool {
    let parsed = serde_json::from_str::<Value>(arguments.as_str().unwrap_or(""));
    parsed.is_ok_and(|parsed| parsed.is_object())
}

fn user_text(message: &Value) -> Check<String> {
    require(message["role"] == "user", "the roles do not alternate")?;
    text(&message["content"])
}

fn chat_turn(service: Service, rest: &mut &[Value], turn: usize) -> Check<Vec<String>> {
    let said = next(rest)?;
    let is_ollama = service == Service::Ollama;
    require(said["role"] == "assistant", "a result answers no call")?;
    let details = json!([
        { "type": "reasoning.text", "index": 0, "text": thought(turn), "signature": signature(turn) },
    ]);
    let has_reasoning = said["thinking"] == thought(turn) || said["reasoning_details"] == details;
    require(has_reasoning, "the reasoning is lost or changed")?;
    let mut told = Vec::new();
    for call in list(&said["tool_calls"]) {
        let result = next(rest)?;
        let function = &call["function"];
        let fits = if is_ollama {
            function["arguments"].is_object() && result["tool_name"] == function["name"]
        } else {
            is_json_object(&function["arguments"]) && result["tool_call_id"] == text(&call["id"])?
        };
        require(
            fits && result["role"] == "tool",
            "a call is malformed, or has no result",
        )?;
        told.push(text(&result["content"])?);
    }
    if told.is_empty() {
        require(
            is_ollama || text(&said["content"]).is_ok(),
            "a turn is empty",
        )?;
        told.push(user_text(next(rest)?)?);
    }
    Ok(told)
}

fn responses_turn(rest: &mut &[Value], turn: usize) -> Check<Vec<String>> {
    require(
        *next(rest)? == reasoning_item(turn),
        "the reasoning item is lost or changed",
    )?;
    let is_call =
        |item: &&Value| item["type"] == "function_call" || item["type"] == "apply_patch_call";
    let calls = rest
        .split_off(..rest.iter().take_while(is_call).count())
        .unwrap();
    if calls.is_empty() {
        require(
            next(rest)?["type"] == "message",
            "reasoning lacks the item that follows it",
        )?;
        return Ok(vec![user_text(next(rest)?)?]);
    }
    let mut told = Vec::new();
    for call in calls {
        let output = next(rest)?;
        let fits = if call["type"] == "function_call" {
            output["type"] == "function_call_output" && is_json_object(&call["arguments"])
        } else {
            output["type"] == "apply_patch_call_output" && output["status"].is_string()
        };
        require(
            fits && output["call_id"] == call["call_id"],
            "no output is found for a call",
        )?;
        told.push(text(&output["output"])?);
    }
    Ok(told)
}

fn anthropic_turn(rest: &mut &[Value], turn: usize) -> Check<Vec<String>> {
    let blocks = list(&next(rest)?["content"]);
    let reasoning = [
        json!({ "type": "thinking", "thinking": thought(turn), "signature": signature(turn) }),
        json!({ "type": "redacted_thinking", "data": signature(turn) }),
    ];
    require(
        blocks.starts_with(&reasoning),
        "thinking blocks cannot be modified",
    )?;
    require(blocks.len() > 2, "the final block cannot be thinking")?;
    let (calls, texts): (Vec<&Value>, Vec<&Value>) = blocks[2..]
        .iter()
        .partition(|block| block["type"] == "tool_use");
    require(
        texts.iter().all(|block| text(&block["text"]).is_ok()),
        "text blocks must be non-empty",
    )?;
    let response = next(rest)?;
    if calls.is_empty() {
        return Ok(vec![user_text(response)?]);
    }
    let results = list(&response["content"]);
    require(
        results.len() == calls.len(),
        "each tool_use must have a tool_result",
    )?;
    let mut told = Vec::new();
    for (call, result) in calls.into_iter().zip(&results) {
        require(call["input"].is_object(), "input should be a dictionary")?;
        require(
            call.as_object().unwrap().len() == 4,
            "extra inputs are not permitted",
        )?;
        require(
            result["tool_use_id"] == call["id"],
            "a tool_result has an unknown id",
        )?;
        let content = text(&result["content"])?;
        require(
            result["is_error"] == content.starts_with("Error"),
            "is_error is wrong",
        )?;
        told.push(content);
    }
    Ok(told)
}

fn gemini_turn(rest: &mut &[Value], turn: usize) -> Check<Vec<String>> {
    let said = next(rest)?;
    let response = next(rest)?;
    require(
        said["role"] == "model" && response["role"] == "user",
        "the roles do not alternate",
    )?;
    let parts = list(&said["parts"]);
    let calls = Vec::from_iter(parts.iter().filter(|part| part["functionCall"].is_object()));
    let signed = calls
        .first()
        .copied()
        .or(parts.iter().find(|part| part["text"] == ""));
    let is_signed = signed.is_some_and(|part| part["thoughtSignature"] == signature(turn));
    require(is_signed, "a thought_signature is missing")?;
    let results = list(&response["parts"]);
    if calls.is_empty() {
        return Ok(vec![text(&results[0]["text"])?]);
    }
    require(
        results.len() == calls.len(),
        "the numbers of calls and responses differ",
    )?;
    let mut told = Vec::new();
    for (call, result) in calls.into_iter().zip(&results) {
        let result = &result["functionResponse"];
        require(
            result["name"] == call["functionCall"]["name"],
            "a response has another name",
        )?;
        told.push(text(&result["response"]["output"]).or(text(&result["response"]["error"]))?);
    }
    Ok(told)
}
