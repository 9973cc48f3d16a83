//! One expected file of a task, taken apart so that probes can vary it.

use std::ops::Range;

use repobench_common::{Dice, Reason};
use repobench_patch::Format;
use repobench_patch::internal::FileChange;
use repobench_syntax as syntax;
use repobench_syntax::{BLOCKS, is_comment};

use super::Probe;
use crate::Task;

/// A leaf of the tree, a whole string or comment, or a statement.
pub struct Piece {
    pub bytes: Range<usize>,
    pub row: usize,
    pub kind: String,
    pub parent: String,
}

pub struct Specimen<'a> {
    pub task: &'a Task,
    pub changes: &'a [FileChange<'a>],
    pub change: &'a FileChange<'a>,
    pub text: &'a str,
    pub tokens: Vec<Piece>,
    /// Statements of one line that stand alone on it.
    pub statements: Vec<Piece>,
}

impl<'a> Specimen<'a> {
    pub fn new(task: &'a Task, changes: &'a [FileChange<'a>], dice: &mut Dice) -> Self {
        let change = &changes[dice.below(changes.len())];
        let text = task.expected[change.path].as_str();
        let (mut tokens, mut statements) = (Vec::new(), Vec::new());
        let tree = syntax::parse(task.language, text);
        tree.iter().for_each(|tree| {
            syntax::walk(tree.root_node(), |node, ancestors| {
                let (kind, row) = (node.kind(), node.start_position().row);
                let parent = ancestors.last().map_or("", |parent| parent.kind());
                let piece = || Piece {
                    bytes: node.byte_range(),
                    row,
                    kind: kind.to_owned(),
                    parent: parent.to_owned(),
                };
                let is_alone = || {
                    change
                        .new
                        .get(row)
                        .is_some_and(|line| line.trim() == syntax::text_of(node, text))
                };
                if BLOCKS.contains(&parent)
                    && node.is_named()
                    && !BLOCKS.contains(&kind)
                    && !is_comment(kind)
                    && is_alone()
                {
                    statements.push(piece());
                }
                let is_token = node.child_count() == 0
                    || kind.contains("string")
                    || is_comment(kind)
                    || kind == "token_tree";
                if is_token && !node.byte_range().is_empty() {
                    tokens.push(piece());
                }
                !is_token
            });
        });
        Self {
            task,
            changes,
            change,
            text,
            tokens,
            statements,
        }
    }

    pub fn source(&self, piece: &Piece) -> &'a str {
        &self.text[piece.bytes.clone()]
    }

    /// How many lines lie between a row and the nearest edit; 0 inside one.
    pub fn distance(&self, row: usize) -> usize {
        let gap = |lines: &Range<usize>| {
            if row < lines.start {
                lines.start - row
            } else {
                (row + 1).saturating_sub(lines.end)
            }
        };
        self.change
            .edits
            .iter()
            .map(|edit| gap(&edit.new))
            .min()
            .unwrap_or(usize::MAX)
    }

    /// One of the pieces that lie nearest to an edit.
    pub fn near_edit<'p>(
        &self,
        dice: &mut Dice,
        pieces: impl Iterator<Item = &'p Piece>,
    ) -> Option<&'p Piece> {
        dice.shuffled(pieces)
            .into_iter()
            .min_by_key(|piece| self.distance(piece.row))
    }

    pub fn spliced(&self, bytes: Range<usize>, text: &str) -> String {
        format!(
            "{}{text}{}",
            &self.text[..bytes.start],
            &self.text[bytes.end..]
        )
    }

    /// A reply that leaves `path` as `text`, and every other file as expected.
    pub fn probe_on(
        &self,
        kind: &'static str,
        path: &str,
        text: String,
        fails_as: &'static [Reason],
    ) -> Probe {
        let varied = FileChange::new(path, &self.task.files[path], &text);
        let others = self.changes.iter().filter(|change| change.path != path);
        let reply = self.task.format.render(
            others
                .chain([&varied])
                .filter(|change| !change.edits.is_empty()),
        );
        Probe {
            kind,
            reply,
            fails_as,
            file: Some((path.to_owned(), text)),
            lifts_limits: true,
        }
    }

    pub fn probe(&self, kind: &'static str, text: String, fails_as: &'static [Reason]) -> Probe {
        self.probe_on(kind, self.change.path, text, fails_as)
    }

    pub fn format(&self) -> Format {
        self.task.format
    }
}

impl Probe {
    /// A reply that is held to the task's own limits.
    pub(super) fn of_reply(kind: &'static str, reply: String, fails_as: &'static [Reason]) -> Self {
        Self {
            kind,
            reply,
            fails_as,
            file: None,
            lifts_limits: false,
        }
    }
}
