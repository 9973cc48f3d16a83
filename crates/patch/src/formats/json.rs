//! Edits as the arguments of a tool call.
//!
//! ```text
//! edits   = entry | "[" entries "]"
//! entry   = "{" "path", request "}"
//! request = "search" "replace" [ "all" ] | "rewrite" | "delete" | "rename"
//!         | "edits": "[" entries "]"
//! ```
//!
//! The JSON starts a line. Other tools' names for the keys work too, and an entry under `edits`
//! takes the path of the one that holds it.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Deserializer, Value, json};

use super::faults::{cut_off, malformed_at};
use super::source::{Content, Parsed, Source};
use crate::edit::{Action, Block, Edit};
use crate::fence;
use crate::file_change::FileChange;
use crate::file_types::sort_of_file;
use crate::refusal::{Reason, Refusal};

pub const RULES: &str = "\
Write one JSON array inside a code fence, with an object for each edit: \"path\", \"search\" with \
the lines to find, and \"replace\" with the lines to put in their place.";

pub const FILE_RULES: &str = "\
Add \"all\": true to replace every match. To create a file, give an empty \"search\". To delete \
one, give \"delete\": true. To rename one, give \"rename\" with the new path.";

/// An object that opens with one of these is taken for an edit, even if it is broken further on.
const OPENING_KEYS: [&str; 11] = [
    "path",
    "file",
    "file_path",
    "search",
    "old_str",
    "old_string",
    "replace",
    "new_str",
    "edits",
    "all",
    "description",
];
const PATH_KEYS: [&str; 3] = ["path", "file", "file_path"];
const REQUEST_KEYS: [&str; 9] = [
    "search",
    "old_str",
    "old_string",
    "replace",
    "new_str",
    "content",
    "rewrite",
    "delete",
    "rename",
];

/// Serde puts this type's name in refusals.
#[derive(Deserialize)]
struct Entry {
    #[serde(alias = "file", alias = "file_path")]
    path: Option<String>,
    #[serde(alias = "old_str", alias = "old_string")]
    search: Option<String>,
    #[serde(alias = "new_str", alias = "new_string")]
    replace: Option<String>,
    #[serde(default, alias = "replace_all")]
    all: bool,
    rewrite: Option<String>,
    #[serde(default)]
    delete: bool,
    rename: Option<String>,
    edits: Option<Vec<Entry>>,
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

impl Entry {
    fn has_one_request(&self) -> bool {
        let requests = [
            self.search.is_some(),
            self.rewrite.is_some(),
            self.edits.is_some(),
            self.delete,
            self.rename.is_some(),
        ];
        let count = requests.into_iter().filter(|&is_given| is_given).count();
        count == 1 && self.search.is_some() == self.replace.is_some()
    }

    /// A remark under a key of its own is harmless. A path or further objects may be a request.
    fn unknown_request(&self) -> Option<&str> {
        let is_request = |value: &Value| match value {
            Value::Object(_) => true,
            Value::Array(items) => items.iter().any(Value::is_object),
            Value::String(text) => is_like_path(text) || text.ends_with('\n'),
            _ => false,
        };
        let (key, _) = self.others.iter().find(|(_, value)| is_request(value))?;
        Some(key)
    }
}

fn is_like_path(text: &str) -> bool {
    !text.contains(' ') && sort_of_file(text).is_some()
}

pub fn opens_at(source: &Source, at: usize) -> bool {
    let is_opening = source.lines[at].trim_start().starts_with(['[', '{']);
    is_opening && opens_edits(source.rest(at).trim_start())
}

/// Reads the values that follow each other from this line on.
pub fn parse(source: &Source, at: usize) -> Result<Parsed, Refusal> {
    let mut edits = Vec::new();
    let mut rest = source.rest(at).trim_start();
    loop {
        let (entries, length) = if rest.starts_with('[') {
            read_value::<Vec<Entry>>(rest, at)?
        } else {
            read_value::<Entry>(rest, at).map(|(entry, length)| (vec![entry], length))?
        };
        for entry in entries {
            push_edits(entry, None, &mut edits)?;
        }
        rest = rest[length..].trim_start_matches([' ', ',']);
        if !rest.starts_with(['[', '{']) {
            break;
        }
    }
    Ok(Parsed {
        content: Content::Edits(edits),
        end: source.line_below(rest),
    })
}

/// The value that the text starts with, and its length. A key that comes twice is refused.
fn read_value<T: DeserializeOwned>(text: &str, line: usize) -> Result<(T, usize), Refusal> {
    let mut values = Deserializer::from_str(text).into_iter::<T>();
    match values.next() {
        Some(Ok(value)) => Ok((value, values.byte_offset())),
        Some(Err(error)) if !error.is_eof() => {
            let fault = format!("the JSON that starts here is not valid: {error}.");
            Err(malformed_at(line, &fault))
        }
        _ => Err(cut_off("the JSON")),
    }
}

fn opens_edits(json: &str) -> bool {
    let Some(key) = first_key(json) else {
        return false;
    };
    let mut values = Deserializer::from_str(json).into_iter::<Value>();
    match values.next() {
        Some(Ok(value)) => is_edit(value.get(0).unwrap_or(&value)),
        _ => OPENING_KEYS.contains(&key),
    }
}

fn first_key(json: &str) -> Option<&str> {
    let object = json.strip_prefix('[').unwrap_or(json).trim_start();
    let members = object.strip_prefix('{')?.trim_start();
    members.strip_prefix('"')?.split('"').next()
}

fn is_edit(object: &Value) -> bool {
    object["edits"].is_array()
        || (has_any(object, &PATH_KEYS) && has_any(object, &REQUEST_KEYS))
        || (has_any(object, &REQUEST_KEYS) && has_any(object, &["replace", "new_str"]))
}

fn has_any(object: &Value, keys: &[&str]) -> bool {
    keys.iter().any(|key| object.get(key).is_some())
}

/// The edits of one entry, or of a list of them.
pub fn edits_from_value(value: Value) -> Result<Vec<Edit>, Refusal> {
    let list = if value.is_array() {
        value
    } else {
        Value::Array(vec![value])
    };
    let entries: Vec<Entry> = serde_json::from_value(list)
        .map_err(|error| Reason::Malformed.because(format!("An edit is not valid: {error}.")))?;
    let mut edits = Vec::new();
    for entry in entries {
        push_edits(entry, None, &mut edits)?;
    }
    Ok(edits)
}

fn push_edits(
    entry: Entry,
    outer_path: Option<&str>,
    edits: &mut Vec<Edit>,
) -> Result<(), Refusal> {
    if !entry.has_one_request() {
        return Err(Reason::Malformed.because(
            "An edit needs exactly one of: \
             `search` with `replace`, `rewrite`, `edits`, `delete`, `rename`.",
        ));
    }
    if let Some(key) = entry.unknown_request() {
        let message = format!("An edit has the unknown key `{key}`, which would not be applied.");
        return Err(Reason::Malformed.because(message));
    }
    let path = entry.path.as_deref().or(outer_path);
    if let Some(inner_entries) = entry.edits {
        for inner in inner_entries {
            push_edits(inner, path, edits)?;
        }
        return Ok(());
    }
    let path = path.ok_or_else(|| Reason::Malformed.because("An edit has no `path`."))?;
    let action = if let (Some(search), Some(replace)) = (entry.search, entry.replace) {
        Action::Replace(block(&search, &replace, entry.all))
    } else if let Some(text) = entry.rewrite {
        Action::Rewrite(text)
    } else if let Some(to) = entry.rename {
        Action::Rename(to)
    } else {
        Action::Delete(None)
    };
    edits.push(Edit::new(path, action));
    Ok(())
}

fn block(search: &str, replace: &str, all: bool) -> Block {
    let mut block = Block::new(search.replace("\r\n", "\n"), replace.replace("\r\n", "\n"));
    block.all = all;
    // A JSON string need not end with its line; the line's own end then stays.
    if !search.is_empty() && !search.ends_with('\n') {
        block.search.push('\n');
        block.replace.push('\n');
    }
    block
}

pub fn render(changes: &[&FileChange]) -> String {
    let mut entries = Vec::new();
    for change in changes {
        for span in &change.spans {
            entries.push(json!({
                "path": change.path,
                "search": change.search(span),
                "replace": change.replace(span),
            }));
        }
    }
    fence::enclose("json", &format!("{:#}\n", Value::Array(entries)))
}
