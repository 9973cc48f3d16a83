//! What a reply asks for, whatever its format.

/// One thing that a reply asks for. Every format parses into these.
#[doc(hidden)]
#[derive(Debug, Clone, PartialEq)]
pub struct Edit {
    /// As the reply spells it.
    pub path: String,
    pub action: Action,
}

impl Edit {
    pub fn new(path: &str, action: Action) -> Self {
        Self {
            path: path.to_owned(),
            action,
        }
    }
}

#[doc(hidden)]
#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    Replace(Block),
    /// Makes a file that must not exist yet.
    Create(String),
    /// Gives a file's entire text, whether it exists or not.
    Rewrite(String),
    /// As `Rewrite`, from a reply whose format was not named: it must keep most of the file, or it
    /// is a snippet.
    RewriteIfWhole(String),
    /// Removes a file; if its text is quoted, the quote must be right.
    Delete(Option<String>),
    Rename(String),
    /// Text shown under a file's name, but not as an edit. Unless the file holds it, an edit may
    /// have been meant.
    Mention(String),
}

/// Text to find and text to put there. Both are whole lines, each ended by `\n`.
#[doc(hidden)]
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Block {
    pub search: String,
    pub replace: String,
    /// Other ways to divide a block that holds several divider lines, shortest search first. The
    /// file decides which is meant.
    pub other_readings: Vec<Reading>,
    /// The replaced range runs on from `search` to the first match of this text.
    pub through: Option<String>,
    /// Every match is replaced, so several are not ambiguous.
    pub all: bool,
    /// The search may not match a part of a line.
    pub whole_lines: bool,
    pub hint: Hint,
    /// Whether the file must end in a newline afterwards, where the format can say so.
    pub final_newline: Option<bool>,
}

impl Block {
    pub fn new(search: impl Into<String>, replace: impl Into<String>) -> Self {
        Self {
            search: search.into(),
            replace: replace.into(),
            ..Self::default()
        }
    }
}

/// One way to read the two halves of a block.
#[derive(Debug, Clone, PartialEq)]
pub struct Reading {
    pub search: String,
    pub replace: String,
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
    /// Only blank lines may follow the block.
    pub at_end: bool,
}

impl Hint {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
