//! The patch engine: a reply becomes edits, and edits become new text, whole or not at all.

mod block;
mod changes;
mod closest;
pub mod diff;
pub mod disk;
pub mod document;
mod engine;
mod formats;
mod fragment;
mod hint;
mod indent;
mod locate;
pub mod pack;
mod paths;
mod placeholder;
pub mod reasoning;
mod refusal;
pub mod render;
mod respell;
pub mod review;
#[cfg(test)]
mod tests;
pub mod tutorial;

pub use engine::{Applied, Patched, Workspace, apply};
pub use formats::{Format, edits_from_value, fence_for, parse_reply};
pub use locate::Rung;
pub use refusal::{Reason, Refusal};

pub const MAX_REPLY_BYTES: usize = 16 << 20;
pub const MAX_EDITS: usize = 10_000;
pub const MAX_FILE_BYTES: u64 = 64 << 20;

/// One thing that a reply asks for. Every format parses into these.
#[derive(Debug, Clone, PartialEq)]
pub struct Edit {
    pub path: String,
    pub action: Action,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    Replace(Block),
    /// Makes a file that must not exist yet.
    Create(String),
    /// Gives a file's entire text, whether it exists or not.
    Rewrite(String),
    /// As `Rewrite`, from a reply whose format was not named: it must keep most of the file, or it is a snippet.
    RewriteIfWhole(String),
    /// Removes a file; if its text is quoted, the quote must be right.
    Delete(Option<String>),
    Rename(String),
    /// Text shown under a file's name, but not as an edit. Unless the file holds it, an edit may have been meant.
    Mention(String),
}

/// Text to find and text to put there. Both are whole lines, each ended by `\n`.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Block {
    pub search: String,
    pub replace: String,
    /// Other ways to divide a block that holds several divider lines. The file decides which is meant.
    pub other_readings: Vec<(String, String)>,
    /// The replaced range runs on from `search` to the first match of this text.
    pub through: Option<String>,
    pub all: bool,
    /// The search may not match a part of a line.
    pub whole_lines: bool,
    pub hint: Hint,
    /// Whether the file must end in a newline afterwards, where the format can say so.
    pub final_newline: Option<bool>,
}

/// What a diff says about where a block belongs.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Hint {
    /// The index of the first quoted line, or of the line to insert before.
    pub line: Option<usize>,
    /// The enclosing declaration, which only ever chooses among equal matches.
    pub heading: Option<String>,
    /// Lines that the block must lie under, outermost first.
    pub anchors: Vec<String>,
    pub at_end: bool,
}

impl Block {
    pub fn new(search: impl Into<String>, replace: impl Into<String>) -> Self {
        Self { search: search.into(), replace: replace.into(), ..Self::default() }
    }
}

impl Edit {
    pub fn new(path: &str, action: Action) -> Self {
        Self { path: path.to_owned(), action }
    }
}

/// Joins lines into the form that a `Block` holds.
pub fn join_lines<S: AsRef<str>>(lines: impl IntoIterator<Item = S>) -> String {
    lines.into_iter().fold(String::new(), |mut text, line| {
        text.push_str(line.as_ref());
        text.push('\n');
        text
    })
}

pub fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

pub fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// A file as a prompt shows it: a heading, then its text in a fence.
pub fn file_listing(heading: &str, path: &str, text: &str) -> String {
    let language = crate::syntax::Language::of_path(path).map(|language| language.to_string()).unwrap_or_default();
    let (fence, end) = (fence_for(text), if text.is_empty() || text.ends_with('\n') { "" } else { "\n" });
    format!("## {heading}\n{fence}{language}\n{text}{end}{fence}\n\n")
}
