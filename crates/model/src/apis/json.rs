//! Helpers for the JSON of requests and responses.

use serde_json::{Map, Value};

/// Nothing, if the value is no array.
pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A count that is stored only where it is more than nothing.
pub fn positive(count: &Value) -> Option<u64> {
    count.as_u64().filter(|count| *count > 0)
}

/// Objects merge field by field; any other value replaces what was there.
pub fn merge(body: &mut Value, extra: Value) {
    match (body, extra) {
        (Value::Object(fields), Value::Object(extra)) => {
            for (name, value) in extra {
                merge(fields.entry(name).or_insert(Value::Null), value);
            }
        }
        (body, extra) => *body = extra,
    }
}

/// A setting that nobody chose is not sent, and neither is an object that held nothing else.
pub fn drop_unset(body: &mut Value) {
    if let Value::Object(fields) = body {
        fields.retain(|_, value| is_set_after_dropping(value));
    }
}

fn is_set_after_dropping(value: &mut Value) -> bool {
    let was_empty = is_empty_object(value);
    drop_unset(value);
    let is_emptied = !was_empty && is_empty_object(value);
    !value.is_null() && !is_emptied
}

fn is_empty_object(value: &Value) -> bool {
    value.as_object().is_some_and(Map::is_empty)
}
