//! Edits as the arguments of a tool call.
//!
//! ```text
//! reply   = { prose | entry | "[" entries "]" }
//! entry   = "{" "path", request "}"
//! request = "search" "replace" [ "all" ] | "rewrite" | "delete" | "rename"
//!         | "edits": "[" entries "]"
//! ```
//!
//! The JSON starts a line. Other tools' names for the keys work too, and an entry under `edits`
//! takes the path of the one that holds it.

use serde::Deserialize;
use serde_json::{Deserializer, Value, json};

use super::faults::cut_off;
use crate::edit::{Action, Block, Edit};
use crate::fence;
use crate::file_change::FileChange;
use crate::refusal::{Reason, Refusal};
use crate::text::lines_with_ends;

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
const REQUEST_KEYS: [&str; 6] = [
    "search",
    "old_str",
    "old_string",
    "rewrite",
    "delete",
    "rename",
];
/// How the `REQUEST_KEYS` start in a reply's text.
const QUOTED_REQUEST_KEYS: [&str; 5] = [
    "\"search\"",
    "\"old_str",
    "\"rewrite\"",
    "\"delete\"",
    "\"rename\"",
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
}

pub fn is_present(reply: &str) -> bool {
    start_of_edits(reply).is_some() && QUOTED_REQUEST_KEYS.iter().any(|key| reply.contains(key))
}

pub fn parse(reply: &str) -> Result<Vec<Edit>, Refusal> {
    let mut edits = Vec::new();
    let mut rest = reply;
    while let Some(start) = start_of_edits(rest) {
        let mut values = Deserializer::from_str(&rest[start..]).into_iter::<Value>();
        match values.next() {
            Some(Ok(value)) => edits.extend(edits_from_value(value)?),
            Some(Err(error)) if !error.is_eof() => {
                return Err(Reason::Malformed.because(format!("The JSON is not valid: {error}.")));
            }
            _ => return Err(cut_off("the JSON")),
        }
        rest = &rest[start + values.byte_offset()..];
    }
    Ok(edits)
}

/// The offset of the first list or object of edits that starts a line.
fn start_of_edits(text: &str) -> Option<usize> {
    let mut line_end = 0;
    for line in lines_with_ends(text) {
        line_end += line.len();
        let unindented = line.trim_start();
        let start = line_end - unindented.len();
        if unindented.starts_with(['[', '{']) && opens_edits(&text[start..]) {
            return Some(start);
        }
    }
    None
}

fn opens_edits(json: &str) -> bool {
    first_key(json).is_some_and(|key| OPENING_KEYS.contains(&key) || holds_edit(json))
}

fn first_key(json: &str) -> Option<&str> {
    let object = json.strip_prefix('[').unwrap_or(json).trim_start();
    let members = object.strip_prefix('{')?.trim_start();
    members.strip_prefix('"')?.split('"').next()
}

/// Whether the text starts with a complete value that has the keys of an edit.
fn holds_edit(json: &str) -> bool {
    let Some(Ok(value)) = Deserializer::from_str(json).into_iter::<Value>().next() else {
        return false;
    };
    let first = value.get(0).unwrap_or(&value);
    first["edits"].is_array() || (has_any(first, &PATH_KEYS) && has_any(first, &REQUEST_KEYS))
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
