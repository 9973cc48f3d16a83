//! The text that the parsers read, and what one of them hands back.

use crate::edit::{Block, Edit};
use crate::text::{self, lines_with_ends};

pub struct Source<'a> {
    text: &'a str,
    pub lines: Vec<&'a str>,
    /// Where each line starts in `text`.
    starts: Vec<usize>,
    /// By line: how many `\r` ended it in the reply as it was sent. Empty if it has none.
    carriage_returns: Vec<usize>,
}

impl<'a> Source<'a> {
    /// The `answer` has the lines of the `reply`, at the same numbers.
    pub fn new(answer: &'a str, reply: &str) -> Self {
        let ends = memchr::memchr_iter(b'\n', answer.as_bytes()).map(|newline| newline + 1);
        let mut carriage_returns = Vec::new();
        if reply.contains("\r\n") {
            carriage_returns.extend(lines_with_ends(reply).map(count_carriage_returns));
        }
        Self {
            text: answer,
            lines: text::lines(answer),
            starts: std::iter::once(0).chain(ends).collect(),
            carriage_returns,
        }
    }

    /// Empty past the end.
    pub fn line(&self, at: usize) -> &'a str {
        self.lines.get(at).copied().unwrap_or_default()
    }

    /// The text from the start of this line on.
    pub fn rest(&self, at: usize) -> &'a str {
        &self.text[self.starts[at]..]
    }

    /// The line below the one in which `rest`, a tail of the text, begins.
    pub fn line_below(&self, rest: &str) -> usize {
        let offset = self.text.len() - rest.len();
        self.starts.partition_point(|&start| start <= offset)
    }

    pub fn carriage_returns(&self, at: usize) -> usize {
        self.carriage_returns.get(at).copied().unwrap_or(0)
    }
}

fn count_carriage_returns(line: &str) -> usize {
    let line = line.trim_end_matches('\n');
    line.len() - line.trim_end_matches('\r').len()
}

/// What a parser has read, from the line that it was given to just above `end`.
pub struct Parsed {
    pub content: Content,
    pub end: usize,
}

pub enum Content {
    Edits(Vec<Edit>),
    /// Their file is named outside them, if at all.
    Blocks(Vec<Block>),
}
