//! Repo Prompt's format, with `<search>` or with selectors.
//!
//! ```text
//! file    = <file path="..." [ action="..." ]> [ <new path="..."/> ] { change } </file>
//! change  = <change> [ <description> ] [ <search> | <start_selector> <end_selector> ] <content>
//!           </change>
//! payload = "===" lines "==="        in <search>, <content> and each selector
//! ```
//!
//! It looks like XML, but payloads are raw text, and a change may hold remarks in tags
//! of its own.

use std::fmt::Write;

use super::faults::{cut_off, malformed_at, malformed_element};
use super::format::Format;
use super::source::{Content, Parsed, Source};
use super::xml_change::{Change, Fault, FileAction, Role};
use super::xml_payload::{RULE, read_payload};
use super::xml_tags::{Reader, Tag, attribute, head_of_line};
use crate::edit::{Action, Edit};
use crate::file_change::FileChange;
use crate::refusal::{Reason, Refusal};
use crate::text::before;

pub const RULES: &str = "\
Write one <file> element for each file that you change, holding one <change> for each edit. A \
change has a <search> with the lines to find and a <content> with the lines to put in their place. \
Each stands between two lines of `===` and is raw text: do not escape anything.";

pub const SELECTOR_RULES: &str = "\
Write one <file> element for each file that you change, holding one <change> for each edit. The \
<start_selector> is the search text: it quotes the first lines of the range to replace. The \
<end_selector> quotes the last lines of the range; its first match that ends no earlier than the \
start selector is taken, and the two may share lines. The whole range, both selectors included, is \
replaced by the <content>. Each part stands between two lines of `===` and is raw text: do not \
escape anything.";

pub const FILE_RULES: &str = "\
To create a file, use action=\"create\" and one change with only a <content>. To delete one, use \
action=\"delete\". To rename one, use action=\"rename\" with <new path=\"...\"/> inside.";

const COMMENTED_OUT: &str =
    "an edit stands inside a comment. Leave it out, or take it out of there.";
const FILE_TAG: &str = "<file ";
const PLACE_TAGS: [&str; 2] = ["<search>", "<start_selector>"];

pub fn opens_at(source: &Source, at: usize) -> bool {
    let line = source.lines[at];
    element_at_start(source.rest(at)).is_some() || PLACE_TAGS.contains(&line.trim())
}

/// Where a `<file>` element starts in the text's first line. Its attributes may stand below.
fn element_at_start(text: &str) -> Option<usize> {
    let line = head_of_line(text);
    if line.trim() == FILE_TAG.trim_end() {
        return line.find('<');
    }
    element_in(line)
}

/// A tag amid words is only spoken of.
fn element_in(line: &str) -> Option<usize> {
    let start = line.find(FILE_TAG)?;
    let rest = &line[start + FILE_TAG.len()..];
    let (attributes, after) = rest.split_once('>').unwrap_or((rest, ""));
    let is_named = ["path", "action"]
        .iter()
        .any(|name| attribute(attributes, name).is_some());
    let after = after.trim_start();
    let words_follow = !after.is_empty() && !after.starts_with('<');
    let is_spoken_of = words_follow && !line[..start].trim().is_empty();
    let is_quoted = line[..start].ends_with('`');
    (is_named && !is_quoted && (!is_spoken_of || attributes.ends_with('/'))).then_some(start)
}

fn opens_comment(text: &str) -> bool {
    let last = text.rsplit_once("<!--");
    last.is_some_and(|(_, comment)| !comment.contains("-->"))
}

pub fn stops_in_a_tag(last_line: &str) -> bool {
    let tag = last_line.rfind('<').map(|start| &last_line[start..]);
    tag.is_some_and(|tag| {
        !tag.contains('>') && (tag.starts_with("<file") || "<file".starts_with(tag))
    })
}

/// Reads the elements that start on this line. With a `format`, only its own way of naming the
/// place is taken.
pub fn parse(source: &Source, at: usize, format: Option<Format>) -> Result<Parsed, Refusal> {
    let format = format.filter(|format| matches!(format, Format::Xml | Format::Selectors));
    let mut reader = Reader {
        rest: source.rest(at),
    };
    let above = at.checked_sub(1).map_or("", |above| source.line(above));
    if opens_comment(above) || opens_comment(before(source.lines[at], FILE_TAG)) {
        return Err(malformed_at(at, COMMENTED_OUT));
    }
    let mut edits = Vec::new();
    while let Some(start) = element_at_start(reader.rest) {
        reader.rest = &reader.rest[start..];
        let tag = reader.next_tag().ok_or_else(|| cut_off("a <file> tag"))?;
        edits.extend(read_file(&mut reader, tag, format)?);
    }
    if edits.is_empty() {
        let fault = "a change stands outside any <file path=\"...\"> element.";
        return Err(malformed_at(at, fault));
    }
    Ok(Parsed {
        content: Content::Edits(edits),
        end: source.line_below(reader.rest),
    })
}

fn read_file(reader: &mut Reader, tag: Tag, format: Option<Format>) -> Result<Vec<Edit>, Refusal> {
    let action = tag.attribute("action").map(FileAction::named);
    let Some(path) = tag.attribute("path").filter(|_| tag.name == "file") else {
        return Err(Reason::Malformed.because("A <file> element has no path=\"...\"."));
    };
    let mut element = FileElement {
        path: path.trim(),
        action: action.unwrap_or(FileAction::Modify),
        new_path: tag.attribute("to").or_else(|| tag.attribute("new_path")),
        changes: Vec::new(),
    };
    let closes_itself = tag.attributes.ends_with('/');
    if !closes_itself {
        element.read_children(reader)?;
    }
    element.into_edits(format)
}

struct FileElement<'a> {
    path: &'a str,
    action: FileAction,
    new_path: Option<&'a str>,
    changes: Vec<Change>,
}

impl<'a> FileElement<'a> {
    fn read_children<'r: 'a>(&mut self, reader: &mut Reader<'r>) -> Result<(), Refusal> {
        let path = self.path;
        let mut change = Change::default();
        loop {
            let unread = reader.rest;
            let Some(tag) = reader.next_tag() else {
                return Err(cut_off(&format!("the <file> element of {path}")));
            };
            let passed = tag.text_before(unread, reader.rest);
            if opens_comment(passed) && tag.name == "change" {
                return Err(malformed_element(path, COMMENTED_OUT));
            }
            change.pass_over(passed);
            match tag.name {
                "/file" => return self.add(change),
                "file" => {
                    let fault = "another <file> opens before it is closed.";
                    return Err(malformed_element(path, fault));
                }
                "description" => skip_description(reader),
                "new" if tag.attribute("path").is_some() => self.new_path = tag.attribute("path"),
                "change" | "/change" => self.add(std::mem::take(&mut change))?,
                _ if is_empty_content(tag) => change.push(Role::Content, String::new()),
                name => {
                    if let Some(role) = Role::of_tag(name) {
                        change.push(role, read_payload(reader, name, path)?);
                    }
                }
            }
        }
    }

    fn add(&mut self, change: Change) -> Result<(), Refusal> {
        if change.hides_an_edit() {
            let fault = "text stands outside <search> and <content>, and would not be applied.";
            return Err(malformed_element(self.path, fault));
        }
        if !change.is_empty() {
            self.changes.push(change);
        }
        Ok(())
    }

    fn into_edits(self, format: Option<Format>) -> Result<Vec<Edit>, Refusal> {
        let path = self.path;
        let actions = self
            .into_actions(format)
            .map_err(|fault| malformed_element(path, fault))?;
        Ok(actions
            .into_iter()
            .map(|action| Edit::new(path, action))
            .collect())
    }

    fn into_actions(self, format: Option<Format>) -> Result<Vec<Action>, Fault> {
        if self.action == FileAction::Delete {
            if self.changes.iter().any(Change::has_text) {
                return Err("action=\"delete\" removes the whole file. \
                            To delete lines, use action=\"modify\".");
            }
            return Ok(vec![Action::Delete(None)]);
        }
        let mut actions = Vec::new();
        for change in self.changes {
            actions.push(change.into_action(self.action, format)?);
        }
        if self.action == FileAction::Rename {
            let to = self.new_path.ok_or("a rename needs <new path=\"...\"/>.")?;
            actions.push(Action::Rename(to.to_owned()));
        } else if self.new_path.is_some_and(|to| to != self.path) {
            return Err("a new path needs action=\"rename\".");
        }
        if actions.is_empty() {
            return Err("it holds no <change>.");
        }
        Ok(actions)
    }
}

/// It may speak of tags, but one that is left open must not swallow the change.
fn skip_description(reader: &mut Reader) {
    const CLOSING_TAG: &str = "</description>";
    const MOST_BYTES: usize = 2_000;
    let head = &reader.rest[..reader.rest.floor_char_boundary(MOST_BYTES)];
    let length = memchr::memchr(b'/', head.as_bytes()).and_then(|_| head.find(CLOSING_TAG));
    if let Some(text) = length.map(|length| &head[..length])
        && (!text.contains('\n') || !text.contains("</change>"))
    {
        reader.rest = &reader.rest[text.len() + CLOSING_TAG.len()..];
    }
}

fn is_empty_content(tag: Tag) -> bool {
    tag.name == "content/" || (tag.name == "content" && tag.attributes == "/")
}

pub fn render(changes: &[&FileChange], dialect: Format) -> String {
    let mut reply = String::new();
    for change in changes {
        let _ = writeln!(reply, "<file path=\"{}\" action=\"modify\">", change.path);
        for span in &change.spans {
            reply.push_str("  <change>\n");
            if dialect == Format::Selectors {
                let selectors = change.selectors(span);
                push_payload(&mut reply, "start_selector", &selectors.start);
                push_payload(&mut reply, "end_selector", &selectors.end);
            } else {
                push_payload(&mut reply, "search", &change.search(span));
            }
            push_payload(&mut reply, "content", &change.replace(span));
            reply.push_str("  </change>\n");
        }
        reply.push_str("</file>\n");
    }
    reply
}

fn push_payload(reply: &mut String, name: &str, text: &str) {
    let _ = writeln!(reply, "    <{name}>\n{RULE}\n{text}{RULE}\n    </{name}>");
}
