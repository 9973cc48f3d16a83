//! Edits as the arguments of a tool call: objects with `path`, `search` and `replace`.

use serde::Deserialize;
use serde_json::{Value, json};

use super::cut_off;
use crate::render::FileChange;
use crate::{Action, Block, Edit, Reason, Refusal};

pub const RULES: &str = "\
Write one JSON array inside a code fence, with an object for each edit: \"path\", \"search\" with the lines to find, and \
\"replace\" with the lines to put in their place.";

pub const FILE_RULES: &str = "\
Add \"all\": true to replace every match. To create a file, give an empty \"search\". To delete one, give \"delete\": \
true. To rename one, give \"rename\" with the new path.";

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

/// Where a list or object of edits starts: at the start of a line, with one of our keys first, or whole and
/// with the keys of an edit.
fn start_of_edits(text: &str) -> Option<usize> {
    let keys = [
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
    let mut offset = 0;
    text.split_inclusive('\n').find_map(|line| {
        let start = offset + line.len() - line.trim_start().len();
        offset += line.len();
        let rest = Some(&text[start..]).filter(|_| line.trim_start().starts_with(['[', '{']))?;
        let object = rest
            .strip_prefix('[')
            .unwrap_or(rest)
            .trim_start()
            .strip_prefix('{')?;
        let key = object.trim_start().strip_prefix('"')?.split('"').next()?;
        (keys.contains(&key) || holds_edit(rest)).then_some(start)
    })
}

fn holds_edit(text: &str) -> bool {
    let Some(Ok(value)) = serde_json::Deserializer::from_str(text)
        .into_iter::<Value>()
        .next()
    else {
        return false;
    };
    let first = value.get(0).unwrap_or(&value);
    let has = |keys: &[&str]| keys.iter().any(|key| first.get(key).is_some());
    first["edits"].is_array()
        || (has(&["path", "file", "file_path"])
            && has(&[
                "search",
                "old_str",
                "old_string",
                "rewrite",
                "delete",
                "rename",
            ]))
}

pub fn is_present(reply: &str) -> bool {
    start_of_edits(reply).is_some()
        && [
            "\"search\"",
            "\"old_str",
            "\"rewrite\"",
            "\"delete\"",
            "\"rename\"",
        ]
        .iter()
        .any(|key| reply.contains(key))
}

pub fn parse(reply: &str) -> Result<Vec<Edit>, Refusal> {
    let (mut edits, mut rest) = (Vec::new(), reply);
    while let Some(start) = start_of_edits(rest) {
        let mut values = serde_json::Deserializer::from_str(&rest[start..]).into_iter::<Value>();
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

pub fn edits_from_value(value: Value) -> Result<Vec<Edit>, Refusal> {
    let list = if value.is_array() {
        value
    } else {
        Value::Array(vec![value])
    };
    let entries: Vec<Entry> = serde_json::from_value(list)
        .map_err(|error| Reason::Malformed.because(format!("An edit is not valid: {error}.")))?;
    let mut edits = Vec::new();
    entries
        .into_iter()
        .try_for_each(|entry| collect(entry, None, &mut edits))?;
    Ok(edits)
}

fn collect(entry: Entry, outer_path: Option<&str>, edits: &mut Vec<Edit>) -> Result<(), Refusal> {
    let path = entry.path.as_deref().or(outer_path);
    let action = match (
        entry.search,
        entry.replace,
        entry.rewrite,
        entry.edits,
        entry.delete,
        entry.rename,
    ) {
        (Some(search), Some(replace), None, None, false, None) => {
            Action::Replace(block(&search, &replace, entry.all))
        }
        (None, None, Some(text), None, false, None) => Action::Rewrite(text),
        (None, None, None, Some(inner), false, None) => {
            return inner
                .into_iter()
                .try_for_each(|entry| collect(entry, path, edits));
        }
        (None, None, None, None, true, None) => Action::Delete(None),
        (None, None, None, None, false, Some(to)) => Action::Rename(to),
        _ => {
            return Err(Reason::Malformed.because(
                "An edit needs exactly one of: `search` with `replace`, `rewrite`, `edits`, `delete`, `rename`.",
            ));
        }
    };
    edits.push(Edit::new(
        path.ok_or_else(|| Reason::Malformed.because("An edit has no `path`."))?,
        action,
    ));
    Ok(())
}

/// A JSON string need not end with its line; the line's own end then stays.
fn block(search: &str, replace: &str, all: bool) -> Block {
    let (mut search, mut replace) = (search.replace("\r\n", "\n"), replace.replace("\r\n", "\n"));
    if !search.is_empty() && !search.ends_with('\n') {
        search.push('\n');
        replace.push('\n');
    }
    Block {
        all,
        ..Block::new(search, replace)
    }
}

pub fn render(changes: &[&FileChange]) -> String {
    let entries = changes.iter().flat_map(|change| {
        change
            .spans
            .iter()
            .map(|span| json!({ "path": change.path, "search": change.search(span), "replace": change.replace(span) }))
    });
    format!("```json\n{:#}\n```\n", Value::from_iter(entries))
}
