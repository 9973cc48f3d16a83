//! What a reply asks for, whatever its format.

use crate::mode::Mode;
use crate::text::BOM;

/// One thing that a reply asks for. Every format parses into these.
#[doc(hidden)]
#[derive(Debug, Clone, PartialEq)]
pub struct Edit {
    /// As the reply spells it.
    pub path: String,
    pub action: Action,
    /// It is about a link itself, and not about the file that the link leads to.
    pub is_on_link: bool,
    /// Git wrote it, so its path is meant just as it stands.
    pub is_proven: bool,
}

impl Edit {
    pub fn new(path: &str, action: Action) -> Self {
        Self {
            path: path.to_owned(),
            action,
            is_on_link: false,
            is_proven: false,
        }
    }

    pub(crate) fn replacing(path: &str, blocks: Vec<Block>) -> Vec<Self> {
        let actions = blocks.into_iter().map(Action::Replace);
        actions.map(|action| Self::new(path, action)).collect()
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
    /// Removes a file; if its text is quoted, the quote must be right.
    Delete(Option<String>),
    Rename(String),
    /// The first half of a move or a copy: takes the file as it is now.
    SetAside {
        is_copy: bool,
    },
    /// The second half: puts what was set aside at this path.
    Restore {
        from: String,
        is_copy: bool,
    },
    Diff(FileDiff),
    SetMode(Mode),
}

/// The hunks of one file, from a diff that a program may have written.
#[derive(Debug, Clone, PartialEq)]
pub struct FileDiff {
    pub exact: Vec<ExactHunk>,
    /// The same hunks, for a file that they do not fit exactly.
    pub blocks: Vec<Block>,
    /// Git's id of the result, abbreviated.
    pub new_id: Option<String>,
}

impl FileDiff {
    /// Models write neither a `\r` nor a BOM.
    pub(crate) fn has_invisible_bytes(&self) -> bool {
        let mut sides = self.exact.iter().flat_map(|hunk| [&hunk.old, &hunk.new]);
        sides.any(|side| side.contains('\r') || side.starts_with(BOM))
    }
}

/// The bytes that stand from the line at index `start` on, and those to put there.
#[derive(Debug, Clone, PartialEq)]
pub struct ExactHunk {
    pub start: usize,
    pub old: String,
    pub new: String,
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
    /// Some line beside its divider looks like one.
    pub has_several_dividers: bool,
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
