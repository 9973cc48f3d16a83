//! The formats that have markers: which one opens at a line, and its parser.

use super::format::Format;
use super::source::{Parsed, Source};
use super::{codex_patch, json, search_replace, udiff, xml};
use crate::refusal::Refusal;

/// `Xml` stands for `Selectors` too. `Whole` has no marker.
pub fn format_opened_at(source: &Source, at: usize) -> Option<Format> {
    let line = source.lines[at];
    if search_replace::is_marker(line) {
        Some(Format::SearchReplace)
    } else if codex_patch::is_marker(line) {
        Some(Format::Patch)
    } else if udiff::opens_at(source, at) {
        Some(Format::Udiff)
    } else if json::opens_at(source, at) {
        Some(Format::Json)
    } else if xml::opens_at(source, at) {
        Some(Format::Xml)
    } else {
        None
    }
}

/// `named` is the format that the reply was asked to be in.
pub fn parse_at(
    source: &Source,
    at: usize,
    format: Format,
    named: Option<Format>,
    in_fence: bool,
) -> Result<Parsed, Refusal> {
    match format {
        Format::SearchReplace => search_replace::parse(&source.lines, at),
        Format::Patch => codex_patch::parse(&source.lines, at),
        Format::Udiff => udiff::parse(source, at, in_fence),
        Format::Json => json::parse(source, at),
        Format::Xml | Format::Selectors | Format::Whole => xml::parse(source, at, named),
    }
}

/// Whether the text below the last edit is the start of another.
pub fn stops_in_a_marker(format: Format, rest: &[&str]) -> bool {
    let last = rest.last().copied().unwrap_or_default();
    match format {
        Format::SearchReplace => last.starts_with("<<") || opens_a_call(rest),
        Format::Patch => last.starts_with("*** "),
        Format::Xml | Format::Selectors => xml::stops_in_a_tag(last),
        Format::Udiff | Format::Json | Format::Whole => false,
    }
}

/// Cline's blocks stand in tags, below the path.
fn opens_a_call(rest: &[&str]) -> bool {
    let last_path = rest.iter().rposition(|line| line.starts_with("<path>"));
    last_path.is_some_and(|at| !rest[at + 1..].iter().any(|line| line.contains("</")))
}
