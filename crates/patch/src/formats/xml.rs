//! Repo Prompt's format, with `<search>` or with selectors. It looks like XML, but payloads are raw text.

use std::fmt::Write;

use super::{Format, cut_off, is_fence};
use crate::render::FileChange;
use crate::{Action, Block, Edit, Reason, Refusal, indent_of, is_blank, join_lines};

pub const RULES: &str = "\
Write one <file> element for each file that you change, holding one <change> for each edit. A change has a <search> \
with the lines to find and a <content> with the lines to put in their place. Each stands between two lines of `===` \
and is raw text: do not escape anything.";

pub const SELECTOR_RULES: &str = "\
Write one <file> element for each file that you change, holding one <change> for each edit. The <start_selector> is \
the search text: it quotes the first lines of the range to replace. The <end_selector> quotes the last lines of the \
range; its first match that ends no earlier than the start selector is taken, and the two may share lines. The whole \
range, both selectors included, is replaced by the <content>. Each part stands between two lines of `===` and is raw \
text: do not escape anything.";

pub const FILE_RULES: &str = "\
To create a file, use action=\"create\" and one change with only a <content>. To delete one, use action=\"delete\". \
To rename one, use action=\"rename\" with <new path=\"...\"/> inside.";

const PAYLOADS: [&str; 5] = [
    "search",
    "content",
    "replace",
    "start_selector",
    "end_selector",
];
const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];

pub fn is_opener(line: &str) -> bool {
    line.split_once("<file ")
        .is_some_and(|(before, rest)| !before.ends_with('`') && attribute(rest, "path").is_some())
}

fn attribute<'a>(attributes: &'a str, name: &str) -> Option<&'a str> {
    let (at, _) = attributes.match_indices(name).find(|&(at, _)| {
        (at == 0 || attributes[..at].ends_with(char::is_whitespace))
            && attributes[at + name.len()..].trim_start().starts_with('=')
    })?;
    let value = attributes[at + name.len()..].trim_start()[1..].trim_start();
    let end: &[char] = match value.chars().next()? {
        '"' => &['"', '”'],
        quote if QUOTES.contains(&quote) => &QUOTES,
        _ => return value.split([' ', '>']).next(),
    };
    value.trim_start_matches(QUOTES).split(end).next()
}

fn malformed(path: &str, fault: &str) -> Refusal {
    Reason::Malformed.because(format!("In the <file> element of {path}: {fault}"))
}

struct Reader<'a> {
    rest: &'a str,
}

impl<'a> Reader<'a> {
    /// The next tag's name and attributes.
    fn tag(&mut self) -> Option<(&'a str, &'a str)> {
        loop {
            let after = &self.rest[self.rest.find('<')? + 1..];
            let end = after.find(['<', '>'])?;
            self.rest = &after[end..];
            if let Some(rest) = self.rest.strip_prefix('>') {
                self.rest = rest;
                return Some(
                    after[..end]
                        .split_once(char::is_whitespace)
                        .unwrap_or((&after[..end], "")),
                );
            }
        }
    }

    fn skip_past(&mut self, closing: &str) {
        self.rest = self
            .rest
            .split_once(closing)
            .map_or(self.rest, |(_, rest)| rest);
    }

    fn payload(&mut self, name: &str, path: &str) -> Result<String, Refusal> {
        let closing = format!("</{name}>");
        let opening = head_of_line(self.rest.trim_start()).trim_end();
        let is_fenced = is_rule(opening);
        // Between fences the closing tag may be content; the real one follows a fence.
        let follows_fence = |&end: &usize| {
            self.rest[..end].trim_end().ends_with("===")
                && self.rest[..end].trim().len() > opening.len()
        };
        let mut ends = self.rest.match_indices(&closing).map(|(end, _)| end);
        let first = ends
            .next()
            .ok_or_else(|| match self.rest.contains("</file>") {
                true => malformed(path, &format!("<{name}> is not closed.")),
                false => cut_off(&format!("<{name}>")),
            })?;
        let reopened =
            |&end: &usize| self.rest[first..end].contains(&format!("<{name}>\n{opening}"));
        let mut candidates = std::iter::once(first).chain(ends).take(64);
        let end = if is_fenced {
            candidates
                .find(follows_fence)
                .filter(|end| !reopened(end))
                .unwrap_or(first)
        } else {
            first
        };
        let raw = &self.rest[..end];
        self.rest = &self.rest[end + closing.len()..];
        let raw = raw
            .trim()
            .strip_prefix("<![CDATA[")
            .and_then(|inner| inner.strip_suffix("]]>"))
            .unwrap_or(raw);
        let mut lines: Vec<&str> = raw.split('\n').collect();
        let (first, last) = (
            lines.iter().position(|line| !is_blank(line)),
            lines.iter().rposition(|line| !is_blank(line)),
        );
        match (first, last) {
            (Some(first), Some(last)) if is_rule(lines[first]) => {
                let end = if last > first && is_rule(lines[last]) {
                    last
                } else {
                    last + 1
                };
                let runs_on = lines[first + 1..end]
                    .windows(2)
                    .any(|pair| is_rule(pair[0]) && pair[1].trim() == "</change>");
                if runs_on
                    || (!is_rule(lines[last]) && lines[last].ends_with("==="))
                    || (!is_rule(lines[last])
                        && lines[first + 1..end]
                            .iter()
                            .any(|line| line.trim() == "</change>"))
                {
                    return Err(malformed(path, &format!("<{name}> is not closed.")));
                }
                return Ok(join_lines(&lines[first + 1..end]));
            }
            _ if lines.iter().any(|line| line.trim() == "</change>") => {
                return Err(malformed(path, &format!("<{name}> is not closed.")));
            }
            (None, _) => return Ok(String::new()),
            _ => {}
        }
        // The line breaks next to the tags are layout.
        lines.pop_if(|line| is_blank(line));
        let inner = match &lines[usize::from(is_blank(lines[0]))..] {
            [open, code @ .., close]
                if is_fence(open) && close.trim() == "```" && !is_prose(path) =>
            {
                code
            }
            // The opening rule was left out.
            [code @ .., rule] if *rule == "===" && !is_prose(path) => code,
            all => all,
        };
        Ok(join_lines(inner))
    }
}

/// Looking further would be quadratic in a reply that is all on one line.
fn head_of_line(text: &str) -> &str {
    text[..text.floor_char_boundary(2_000)]
        .lines()
        .next()
        .unwrap_or_default()
}

/// In such a file, fences and rules are content.
fn is_prose(path: &str) -> bool {
    [".md", ".mdx", ".markdown", ".rst", ".txt", ".adoc"]
        .iter()
        .any(|end| path.ends_with(end))
}

/// A file that is indented from its first line to its last has taken the margin of the reply's tags.
fn without_margin(text: String) -> String {
    let margin = text
        .lines()
        .find(|line| !is_blank(line))
        .map_or("", indent_of);
    if margin.is_empty()
        || !text
            .lines()
            .all(|line| is_blank(line) || line.starts_with(margin))
    {
        return text;
    }
    join_lines(
        text.lines()
            .map(|line| line.strip_prefix(margin).unwrap_or_default()),
    )
}

fn is_rule(line: &str) -> bool {
    line.trim().len() >= 3 && line.trim().bytes().all(|byte| byte == b'=')
}

/// With a `format`, only its own way of naming the place is taken.
pub fn parse(reply: &str, format: Option<Format>) -> Result<Vec<Edit>, Refusal> {
    let mut reader = Reader { rest: reply };
    let mut edits = Vec::new();
    let mut plan_may_close = true;
    while let Some((name, attributes)) = reader.tag() {
        let is_quoted_in_prose = reader.rest.starts_with('`');
        match (name, attribute(attributes, "path")) {
            ("Plan" | "plan", _) if plan_may_close => {
                let before = reader.rest.len();
                reader.skip_past(&format!("</{name}>"));
                plan_may_close = reader.rest.len() < before;
            }
            ("file", Some(path)) if !is_quoted_in_prose => {
                read_file(&mut reader, path.trim(), attributes, format, &mut edits)?
            }
            ("file", None) if !is_quoted_in_prose && attribute(attributes, "action").is_some() => {
                return Err(Reason::Malformed.because("A <file> element has no path=\"...\"."));
            }
            ("search" | "start_selector", _) if reader.rest.starts_with('\n') => {
                return Err(Reason::Malformed
                    .because("A change stands outside any <file path=\"...\"> element."));
            }
            _ => {}
        }
    }
    if reader.rest.contains("<file") && !edits.is_empty() {
        return Err(cut_off("a <file> tag"));
    }
    Ok(edits)
}

fn read_file(
    reader: &mut Reader,
    path: &str,
    attributes: &str,
    format: Option<Format>,
    edits: &mut Vec<Edit>,
) -> Result<(), Refusal> {
    let action = attribute(attributes, "action")
        .unwrap_or("modify")
        .to_lowercase();
    let mut new_path = ["to", "new_path"]
        .iter()
        .find_map(|name| attribute(attributes, name));
    let mut changes: Vec<Parts> = Vec::new();
    let mut parts = Parts::new();
    while !attributes.ends_with('/') {
        match reader
            .tag()
            .ok_or_else(|| cut_off(&format!("the <file> element of {path}")))?
        {
            ("/file", _) => break,
            ("file", _) => {
                return Err(malformed(path, "another <file> opens before it is closed."));
            }
            ("description", _) if head_of_line(reader.rest).contains("</description>") => {
                reader.skip_past("</description>")
            }
            ("new", attributes) => new_path = attribute(attributes, "path"),
            ("change" | "/change", _) if !parts.is_empty() => {
                changes.push(std::mem::take(&mut parts))
            }
            ("content/", _) | ("content", "/") => parts.push(("content", String::new())),
            (name, _) if PAYLOADS.contains(&name) => {
                parts.push((
                    if name == "replace" { "content" } else { name },
                    reader.payload(name, path)?,
                ));
            }
            _ => {}
        }
    }
    changes.extend((!parts.is_empty()).then_some(parts));
    if action == "delete" {
        if changes.iter().flatten().any(|(_, text)| !is_blank(text)) {
            return Err(malformed(
                path,
                "action=\"delete\" removes the whole file. To delete lines, use action=\"modify\".",
            ));
        }
        edits.push(Edit::new(path, Action::Delete(None)));
        return Ok(());
    }
    if changes.is_empty() && action != "rename" {
        return Err(malformed(path, "it holds no <change>."));
    }
    for parts in changes {
        edits.push(Edit::new(
            path,
            to_action(&action, &parts, format).map_err(|fault| malformed(path, fault))?,
        ));
    }
    if action == "rename" {
        let to = new_path.ok_or_else(|| malformed(path, "a rename needs <new path=\"...\"/>."))?;
        edits.push(Edit::new(path, Action::Rename(to.to_owned())));
    }
    Ok(())
}

/// The payloads of one change, by tag.
type Parts<'a> = Vec<(&'a str, String)>;

fn to_action(action: &str, parts: &Parts, format: Option<Format>) -> Result<Action, &'static str> {
    let part = |wanted: &str| {
        let mut named = parts
            .iter()
            .filter(|(name, _)| *name == wanted)
            .map(|(_, text)| text.clone());
        let first = named.next();
        if named.next().is_some() {
            Err("a <change> has the same part twice.")
        } else {
            Ok(first)
        }
    };
    let content = part("content")?.ok_or("a <change> has no <content>.")?;
    match (
        action,
        part("search")?,
        part("start_selector")?,
        part("end_selector")?,
    ) {
        ("create", search, ..) if search.as_deref().is_none_or(is_blank) => {
            Ok(Action::Create(without_margin(content)))
        }
        ("rewrite", None, None, _) => Ok(Action::Rewrite(content)),
        ("create" | "rewrite", ..) => Err("a file that is given whole takes no search text."),
        (other, ..) if !["modify", "rename", "edit", "update"].contains(&other) => {
            Err("the action is not modify, create, rewrite, delete or rename.")
        }
        (_, Some(search), None, None) if format != Some(Format::Selectors) => {
            Ok(Action::Replace(Block::new(search, content)))
        }
        (_, None, Some(start), Some(end))
            if format != Some(Format::Xml) && !start.is_empty() && !end.is_empty() =>
        {
            Ok(Action::Replace(Block {
                through: Some(end),
                ..Block::new(start, content)
            }))
        }
        _ if format == Some(Format::Selectors) => {
            Err("a <change> needs a <start_selector> and an <end_selector>.")
        }
        _ => Err("a <change> needs a <search>."),
    }
}

pub fn render(changes: &[&FileChange], with_selectors: bool) -> String {
    let mut reply = String::new();
    let payload = |name: &str, text: &str| format!("    <{name}>\n===\n{text}===\n    </{name}>\n");
    for change in changes {
        let _ = writeln!(reply, "<file path=\"{}\" action=\"modify\">", change.path);
        for span in &change.spans {
            let place = if with_selectors {
                let (start, end) = change.selectors(span);
                payload("start_selector", &start) + &payload("end_selector", &end)
            } else {
                payload("search", &change.search(span))
            };
            let _ = write!(
                reply,
                "  <change>\n{place}{}  </change>\n",
                payload("content", &change.replace(span))
            );
        }
        reply.push_str("</file>\n");
    }
    reply
}
