//! The items of one turn, while their fragments arrive.

use repobench_common::MAX_REPLY_BYTES;
use repobench_common::tools::ToolCall;
use serde_json::{Map, Value, json};

use crate::dialogue::Dialogue;

/// Far more than an output limit has room for.
const MOST_ITEMS: usize = 100_000;
/// APIs reject a call without a name in the history.
const UNNAMED: &str = "unnamed";

pub struct Pieces {
    /// Counts from 0.
    pub turn: usize,
    pub has_tools: bool,
    /// Blocks, parts or items, as the API has them.
    pub items: Vec<Value>,
    /// For an API that keeps its calls apart.
    pub calls: Vec<Value>,
    /// If fewer than these can be read in the end, the server has lost one.
    pub announced_calls: usize,
    /// The field in which a Chat server sends plain reasoning.
    pub reasoning_field: Option<&'static str>,
    pub bytes: usize,
}

/// A turn that is whole.
pub struct Said {
    pub calls: Vec<ToolCall>,
    pub native: Vec<Value>,
}

impl Pieces {
    pub fn after(dialogue: &Dialogue) -> Self {
        Self {
            turn: dialogue.turns.len(),
            has_tools: dialogue.offer.is_some(),
            items: Vec::new(),
            calls: Vec::new(),
            announced_calls: 0,
            reasoning_field: None,
            bytes: 0,
        }
    }

    pub fn count(&mut self, piece: &Value) {
        self.bytes += match piece {
            Value::Null => 0,
            Value::String(text) => text.len(),
            other => other.to_string().len(),
        };
    }

    pub fn is_flooded(&self) -> bool {
        self.bytes > MAX_REPLY_BYTES || self.items.len() + self.calls.len() > MOST_ITEMS
    }
}

/// Adds a fragment to a text field of an item.
pub fn append(item: &mut Value, field: &str, fragment: &Value) {
    let (Some(fields), Some(fragment)) = (item.as_object_mut(), fragment.as_str()) else {
        return;
    };
    match fields.get_mut(field) {
        Some(Value::String(text)) => text.push_str(fragment),
        _ => drop(fields.insert(field.to_owned(), fragment.into())),
    }
}

pub fn text_of(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// `arguments` may be JSON, or a text that is meant to hold some.
pub fn call_of(id: &Value, name: &Value, arguments: &Value) -> ToolCall {
    let name = Some(text_of(name)).filter(|name| !name.is_empty());
    ToolCall {
        id: text_of(id).to_owned(),
        name: name.unwrap_or(UNNAMED).to_owned(),
        arguments: match arguments {
            Value::String(text) if !text.trim().is_empty() => text.clone(),
            Value::String(_) | Value::Null => "{}".to_owned(),
            other => other.to_string(),
        },
    }
}

/// Servers parse the arguments in the history, so those that are no object go back empty.
pub fn arguments_as_object(call: &ToolCall) -> Value {
    parsed(call).map_or_else(|| json!({}), Value::Object)
}

/// The same, for an API that holds them as text.
pub fn arguments_as_text(call: &ToolCall) -> &str {
    parsed(call).map_or("{}", |_| &call.arguments)
}

fn parsed(call: &ToolCall) -> Option<Map<String, Value>> {
    serde_json::from_str(&call.arguments).ok()
}

/// Adds to a list of the request, which is there.
pub fn push_all(list: &mut Value, items: impl IntoIterator<Item = Value>) {
    if let Some(list) = list.as_array_mut() {
        list.extend(items);
    }
}
