//! Reads a diff or a patch that is indented as a whole, as in a list item.

use crate::formats::format::Format;
use crate::formats::marked::{format_opened_at, parse_at};
use crate::formats::source::{Content, Source};

/// `text` is a listing without its margin. `None` unless all of it is one run of edits.
pub fn edits_in(text: &str, named: Option<Format>) -> Option<(Format, Content)> {
    let source = Source::new(text, "");
    let format = source
        .lines
        .first()
        .and_then(|_| format_opened_at(&source, 0))?;
    let fenced = format!("{text}```\n");
    let parsed = parse_at(&Source::new(&fenced, ""), 0, format, named, true).ok()?;
    (parsed.end == source.lines.len()).then_some((format, parsed.content))
}
