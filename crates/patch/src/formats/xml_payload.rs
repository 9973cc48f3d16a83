//! Reads the raw text of a `<search>`, `<content>` or selector, from between its rules of `===`.

use super::faults::{cut_off, malformed_element};
use super::xml_tags::{Reader, head_of_line};
use crate::fence;
use crate::file_types::is_document;
use crate::refusal::Refusal;
use crate::text::{is_blank, is_row_of_equals, join_lines};

pub const RULE: &str = "===";
const MOST_CLOSING_TAGS_TRIED: usize = 64;

/// Reads from just after the opening tag `name` to just after its closing tag.
pub fn read_payload(reader: &mut Reader, name: &str, path: &str) -> Result<String, Refusal> {
    let closing_tag = format!("</{name}>");
    let Some(end) = end_of_payload(reader.rest, name, &closing_tag) else {
        return Err(if reader.rest.contains("</file>") {
            not_closed(name, path)
        } else {
            cut_off(&format!("<{name}>"))
        });
    };
    let raw = &reader.rest[..end];
    reader.rest = &reader.rest[end + closing_tag.len()..];
    without_wrapping(raw, path).ok_or_else(|| not_closed(name, path))
}

fn not_closed(name: &str, path: &str) -> Refusal {
    malformed_element(path, &format!("<{name}> is not closed."))
}

/// Between rules the closing tag may be content; the real one follows a rule.
fn end_of_payload(text: &str, name: &str, closing_tag: &str) -> Option<usize> {
    let first = text.find(closing_tag)?;
    let opening_rule = head_of_line(text.trim_start()).trim_end();
    if !is_rule(opening_rule) {
        return Some(first);
    }
    let after_rule = text
        .match_indices(closing_tag)
        .map(|(end, _)| end)
        .take(MOST_CLOSING_TAGS_TRIED)
        .find(|&end| ends_in_second_rule(&text[..end], opening_rule));
    let next_payload = format!("<{name}>\n{opening_rule}");
    match after_rule {
        Some(end) if !text[first..end].contains(&next_payload) => Some(end),
        _ => Some(first),
    }
}

fn ends_in_second_rule(raw: &str, opening_rule: &str) -> bool {
    let raw = raw.trim();
    raw.ends_with(RULE) && raw.len() > opening_rule.len()
}

/// `None` if the text runs on past the end of its `<change>`.
fn without_wrapping(raw: &str, path: &str) -> Option<String> {
    let lines: Vec<&str> = without_cdata(raw).split('\n').collect();
    let Some(first) = lines.iter().position(|line| !is_blank(line)) else {
        return Some(String::new());
    };
    if is_rule(lines[first]) {
        between_rules(&lines[first + 1..]).map(join_lines)
    } else if lines.iter().any(|line| closes_change(line)) {
        None
    } else {
        Some(join_lines(without_layout(&lines, path)))
    }
}

fn without_cdata(raw: &str) -> &str {
    let inner = raw
        .trim()
        .strip_prefix("<![CDATA[")
        .and_then(|rest| rest.strip_suffix("]]>"));
    inner.unwrap_or(raw)
}

/// Of the lines below an opening rule, those above the closing one, which may be missing.
fn between_rules<'a>(lines: &'a [&'a str]) -> Option<&'a [&'a str]> {
    let Some(last) = lines.iter().rposition(|line| !is_blank(line)) else {
        return Some(&[]);
    };
    if is_rule(lines[last]) {
        let body = &lines[..last];
        let runs_on = body
            .windows(2)
            .any(|pair| is_rule(pair[0]) && closes_change(pair[1]));
        return (!runs_on).then_some(body);
    }
    let body = &lines[..=last];
    let runs_on = lines[last].ends_with(RULE) || body.iter().any(|line| closes_change(line));
    (!runs_on).then_some(body)
}

/// For a payload that opens with no rule.
fn without_layout<'a>(mut lines: &'a [&'a str], path: &str) -> &'a [&'a str] {
    // The line breaks next to the tags are layout.
    if let [rest @ .., last] = lines
        && is_blank(last)
    {
        lines = rest;
    }
    if let [first, rest @ ..] = lines
        && is_blank(first)
    {
        lines = rest;
    }
    if is_document(path) {
        return lines;
    }
    match lines {
        // The opening rule was left out.
        [code @ .., RULE] => code,
        _ => fence::unwrapped(lines).unwrap_or(lines),
    }
}

fn is_rule(line: &str) -> bool {
    let line = line.trim();
    line.len() >= RULE.len() && is_row_of_equals(line)
}

fn closes_change(line: &str) -> bool {
    line.trim() == "</change>"
}
