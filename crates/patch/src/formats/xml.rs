//! Repo Prompt's format, with `<search>` or with selectors.
//!
//! ```text
//! reply   = { prose | <Plan> prose </Plan> | file }
//! file    = <file path="..." [ action="..." ]> [ <new path="..."/> ] { change } </file>
//! change  = <change> [ <description> ] [ <search> | <start_selector> <end_selector> ] <content>
//!           </change>
//! payload = "===" lines "==="        in <search>, <content> and each selector
//! ```
//!
//! It looks like XML, but payloads are raw text, and unknown tags are skipped.

use std::fmt::Write;

use super::faults::{cut_off, malformed_element};
use super::format::Format;
use super::xml_change::{Change, Fault, FileAction, Role};
use super::xml_payload::{RULE, read_payload};
use super::xml_tags::{Reader, Tag, attribute, head_of_line};
use crate::edit::{Action, Edit};
use crate::file_change::FileChange;
use crate::refusal::{Reason, Refusal};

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

/// Whether the line shows that a reply is in this format.
pub fn is_marker(line: &str) -> bool {
    let Some((before, attributes)) = line.split_once("<file ") else {
        return false;
    };
    !before.ends_with('`') && attribute(attributes, "path").is_some()
}

/// Which of the two formats a reply with `<file>` elements is in.
pub fn dialect(reply: &str) -> Format {
    if reply.contains("<start_selector>") && !reply.contains("<search>") {
        Format::Selectors
    } else {
        Format::Xml
    }
}

/// With a `format`, only its own way of naming the place is taken.
pub fn parse(reply: &str, format: Option<Format>) -> Result<Vec<Edit>, Refusal> {
    let mut reader = Reader { rest: reply };
    let mut edits = Vec::new();
    // Looking for the end of each of many unclosed plans would be quadratic.
    let mut plan_may_close = true;
    while let Some(tag) = reader.next_tag() {
        let is_quoted_in_prose = reader.rest.starts_with('`');
        match tag.name {
            "Plan" | "plan" if plan_may_close => {
                plan_may_close = reader.skip_past(&format!("</{}>", tag.name));
            }
            "file" if !is_quoted_in_prose => edits.extend(read_file(&mut reader, tag, format)?),
            "search" | "start_selector" if reader.rest.starts_with('\n') => {
                let message = "A change stands outside any <file path=\"...\"> element.";
                return Err(Reason::Malformed.because(message));
            }
            _ => {}
        }
    }
    if reader.rest.contains("<file") && !edits.is_empty() {
        return Err(cut_off("a <file> tag"));
    }
    Ok(edits)
}

/// A `<file>` with neither a path nor an action is prose.
fn read_file(reader: &mut Reader, tag: Tag, format: Option<Format>) -> Result<Vec<Edit>, Refusal> {
    let action = tag.attribute("action").map(FileAction::named);
    let Some(path) = tag.attribute("path") else {
        return match action {
            Some(_) => Err(Reason::Malformed.because("A <file> element has no path=\"...\".")),
            None => Ok(Vec::new()),
        };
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
            let Some(tag) = reader.next_tag() else {
                return Err(cut_off(&format!("the <file> element of {path}")));
            };
            match tag.name {
                "/file" => break,
                "file" => {
                    let fault = "another <file> opens before it is closed.";
                    return Err(malformed_element(path, fault));
                }
                "description" if head_of_line(reader.rest).contains("</description>") => {
                    reader.skip_past("</description>");
                }
                "new" => self.new_path = tag.attribute("path"),
                "change" | "/change" => self.add(std::mem::take(&mut change)),
                _ if is_empty_content(tag) => change.push(Role::Content, String::new()),
                name => {
                    if let Some(role) = Role::of_tag(name) {
                        change.push(role, read_payload(reader, name, path)?);
                    }
                }
            }
        }
        self.add(change);
        Ok(())
    }

    fn add(&mut self, change: Change) {
        if !change.is_empty() {
            self.changes.push(change);
        }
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
        }
        if actions.is_empty() {
            return Err("it holds no <change>.");
        }
        Ok(actions)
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
