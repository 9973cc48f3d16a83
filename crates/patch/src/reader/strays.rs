//! Recognises pieces of edits that no parser takes: indented, quoted, misspelled or cut loose.

use crate::text::starts_with_any;

const MARKERS: [&str; 14] = [
    "***************",
    "<<<<<<",
    ">>>>>>",
    "@@ -",
    "diff --git ",
    "*** Add File",
    "*** Update File",
    "*** Delete File",
    "*** Move to",
    "<change>",
    "<search>",
    "<content>",
    "<old_str",
    "<parameter name=\"old_str",
];
/// Keys of JSON, and markers inside its strings.
const IN_JSON: [&str; 9] = [
    "Begin Patch\\n",
    "< SEARCH\\n",
    "\\n+++ b/",
    "\"search\":",
    "\"old_str\":",
    "\"old_string\":",
    "\"oldText\":",
    "\"file_text\":",
    "\\\"old_str",
];

/// Whether the line has a marker of some format.
pub fn has_marker(line: &str) -> bool {
    let line = line.trim_start();
    let unquoted = line.strip_prefix("> ").unwrap_or(line).trim_start();
    starts_with_any(unquoted, &MARKERS) || IN_JSON.iter().any(|key| line.contains(key))
}

/// A line that is led by `+` or `-`, and is no item of a list.
pub fn is_changed_line(above: &str, line: &str) -> bool {
    let is_removed = line.starts_with("-\t") || line.starts_with("-    ");
    is_removed || is_added_line(above, line)
}

/// `+ ` leads no item if a removed line stands above it.
fn is_added_line(above: &str, line: &str) -> bool {
    let is_like_list_item = line.starts_with("+ ") && !line.starts_with("+  ");
    let is_like_table = line.starts_with("+-") || line.starts_with("+=");
    line.starts_with('+') && !is_like_table && (above.starts_with('-') || !is_like_list_item)
}

/// Whether every line is led as a diff's is, and one is added.
pub fn is_bare_diff(text: &str) -> bool {
    let is_marked = |line: &str| line.is_empty() || line.starts_with([' ', '+', '-', '@']);
    let is_added = |line: &str| line.starts_with('+') && !line.starts_with("+-");
    text.lines().all(is_marked) && text.lines().any(is_added)
}

pub fn has_shape_of_code(line: &str) -> bool {
    line.contains(" = ")
        || line.ends_with([';', '{'])
        || (line.ends_with("):") && line.starts_with(char::is_lowercase))
}
