//! Turns the payloads of one `<change>` into the action that it asks for.

use super::format::Format;
use crate::edit::{Action, Block};
use crate::text::{has_words, indent_of, is_blank, join_lines};

const MOST_REMARKS: usize = 3;

/// The `action` attribute of a `<file>`.
#[derive(Clone, Copy, PartialEq)]
pub enum FileAction {
    Modify,
    Create,
    Rewrite,
    Delete,
    Rename,
    Unknown,
}

impl FileAction {
    pub fn named(name: &str) -> Self {
        match name.to_lowercase().as_str() {
            "modify" | "edit" | "update" => Self::Modify,
            "create" => Self::Create,
            "rewrite" => Self::Rewrite,
            "delete" => Self::Delete,
            "rename" => Self::Rename,
            _ => Self::Unknown,
        }
    }
}

/// What a payload is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Search,
    Content,
    StartSelector,
    EndSelector,
}

impl Role {
    pub fn of_tag(name: &str) -> Option<Self> {
        match name {
            "search" => Some(Self::Search),
            "content" | "replace" => Some(Self::Content),
            "start_selector" => Some(Self::StartSelector),
            "end_selector" => Some(Self::EndSelector),
            _ => None,
        }
    }
}

struct Payload {
    role: Role,
    text: String,
}

/// What is wrong with a change, worded for the model.
pub type Fault = &'static str;

#[derive(Default)]
pub struct Change {
    payloads: Vec<Payload>,
    /// How many lines with words stand outside the payloads and the description.
    loose_lines: usize,
    has_loose_marker: bool,
}

impl Change {
    pub fn push(&mut self, role: Role, text: String) {
        self.payloads.push(Payload { role, text });
    }

    pub fn pass_over(&mut self, text: &str) {
        self.loose_lines += text.lines().filter(|line| has_words(line)).count();
        self.has_loose_marker |= text.contains("===") || text.contains("```");
    }

    /// A line beside the payloads is a remark. More, or one without any, may be code.
    pub fn hides_an_edit(&self) -> bool {
        let most_remarks = if self.is_empty() { 0 } else { MOST_REMARKS };
        self.loose_lines > most_remarks || (self.loose_lines > 0 && self.has_loose_marker)
    }

    pub fn is_empty(&self) -> bool {
        self.payloads.is_empty()
    }

    pub fn has_text(&self) -> bool {
        self.payloads.iter().any(|payload| !is_blank(&payload.text))
    }

    /// With a `format`, only its own way of naming the place is taken.
    pub fn into_action(
        mut self,
        file_action: FileAction,
        format: Option<Format>,
    ) -> Result<Action, Fault> {
        let content = self
            .take(Role::Content)?
            .ok_or("a <change> has no <content>.")?;
        let place = Place {
            search: self.take(Role::Search)?,
            start: self.take(Role::StartSelector)?,
            end: self.take(Role::EndSelector)?,
        };
        match file_action {
            FileAction::Modify | FileAction::Rename => {
                place.into_block(content, format).map(Action::Replace)
            }
            FileAction::Create if place.search.as_deref().is_none_or(is_blank) => {
                Ok(Action::Create(without_margin(content)))
            }
            FileAction::Rewrite if place.search.is_none() && place.start.is_none() => {
                Ok(Action::Rewrite(content))
            }
            FileAction::Create | FileAction::Rewrite => {
                Err("a file that is given whole takes no search text.")
            }
            FileAction::Delete | FileAction::Unknown => {
                Err("the action is not modify, create, rewrite, delete or rename.")
            }
        }
    }

    fn take(&mut self, role: Role) -> Result<Option<String>, Fault> {
        let mut payloads = self.payloads.extract_if(.., |payload| payload.role == role);
        let first = payloads.next();
        if payloads.next().is_some() {
            return Err("a <change> has the same part twice.");
        }
        Ok(first.map(|payload| payload.text))
    }
}

/// The payloads that say where a change goes.
struct Place {
    search: Option<String>,
    start: Option<String>,
    end: Option<String>,
}

impl Place {
    fn into_block(self, content: String, format: Option<Format>) -> Result<Block, Fault> {
        let takes_search = format != Some(Format::Selectors);
        let takes_selectors = format != Some(Format::Xml);
        match (self.search, self.start, self.end) {
            (Some(search), None, None) if takes_search => Ok(Block::new(search, content)),
            (None, Some(start), Some(end))
                if takes_selectors && !start.is_empty() && !end.is_empty() =>
            {
                Ok(Block {
                    through: Some(end),
                    ..Block::new(start, content)
                })
            }
            _ if takes_search => Err("a <change> needs a <search>."),
            _ => Err("a <change> needs a <start_selector> and an <end_selector>."),
        }
    }
}

/// A file that is indented from first line to last has taken the margin of the reply's tags.
fn without_margin(text: String) -> String {
    let mut code = text.lines().filter(|line| !is_blank(line));
    let margin = code.next().map_or("", indent_of);
    if margin.is_empty() || !code.all(|line| line.starts_with(margin)) {
        return text;
    }
    join_lines(
        text.lines()
            .map(|line| line.strip_prefix(margin).unwrap_or_default()),
    )
}
