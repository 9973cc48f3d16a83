//! One expected file of a task, taken apart so that probes can vary it.

use std::ops::Range;

use repobench_common::{Dice, Reason};
use repobench_patch::internal::{FileChange, indent_of};
use repobench_syntax as syntax;
use repobench_syntax::{BLOCKS, is_comment};
use tree_sitter::Node;

use super::probe::Probe;
use crate::generate::recipe_of;
use crate::task::Task;

/// A leaf of the tree, a whole string or comment, or a statement.
pub struct Piece<'a> {
    pub text: &'a str,
    pub bytes: Range<usize>,
    pub row: usize,
    pub kind: String,
    pub parent_kind: String,
}

impl<'a> Piece<'a> {
    fn new(node: Node, parent_kind: &str, source: &'a str) -> Self {
        Self {
            text: syntax::text_of(node, source),
            bytes: node.byte_range(),
            row: node.start_position().row,
            kind: node.kind().to_owned(),
            parent_kind: parent_kind.to_owned(),
        }
    }

    /// Whether the kind of its parent holds any of the words.
    pub fn parent_is_like(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.parent_kind.contains(word))
    }

    pub fn is_number(&self) -> bool {
        self.text.bytes().all(|byte| byte.is_ascii_digit())
    }
}

pub struct Specimen<'a> {
    pub task: &'a Task,
    /// All the task's changes.
    pub changes: &'a [FileChange<'a>],
    /// This file's.
    pub change: &'a FileChange<'a>,
    /// The text that this file must have.
    pub text: &'a str,
    pub tokens: Vec<Piece<'a>>,
    /// Statements of one line that stand alone on it.
    pub statements: Vec<Piece<'a>>,
}

impl<'a> Specimen<'a> {
    pub fn new(task: &'a Task, changes: &'a [FileChange<'a>], dice: &mut Dice) -> Self {
        let change = &changes[dice.below(changes.len())];
        let mut specimen = Self {
            task,
            changes,
            change,
            text: &task.expected[change.path],
            tokens: Vec::new(),
            statements: Vec::new(),
        };
        if let Some(tree) = syntax::parse(task.language, specimen.text) {
            syntax::walk(tree.root_node(), |node, ancestors| {
                specimen.note(node, ancestors.last().map_or("", |parent| parent.kind()));
                !is_token(node)
            });
        }
        specimen
    }

    fn note(&mut self, node: Node, parent_kind: &str) {
        if is_statement(node, parent_kind) && self.fills_its_line(node) {
            self.statements
                .push(Piece::new(node, parent_kind, self.text));
        }
        if is_token(node) && !node.byte_range().is_empty() {
            self.tokens.push(Piece::new(node, parent_kind, self.text));
        }
    }

    fn fills_its_line(&self, node: Node) -> bool {
        let line = self.change.new.get(node.start_position().row);
        line.is_some_and(|line| line.trim() == syntax::text_of(node, self.text))
    }

    // Finding pieces.

    pub fn margin(&self, row: usize) -> &'a str {
        indent_of(self.change.new[row])
    }

    /// How many lines lie between a row and the nearest edit; 0 inside one.
    pub fn distance_to_edit(&self, row: usize) -> usize {
        let edits = self.change.edits.iter();
        let distances = edits.map(|edit| distance(row, &edit.new));
        distances.min().unwrap_or(usize::MAX)
    }

    /// One of the suitable tokens that lie nearest to an edit.
    pub fn token_near_edit(
        &self,
        dice: &mut Dice,
        suits: impl Fn(&Piece) -> bool,
    ) -> Option<&Piece<'a>> {
        self.nearest(dice.shuffled(self.tokens.iter().filter(|token| suits(token))))
    }

    /// One of the suitable statements that lie nearest to an edit.
    pub fn statement_near_edit(
        &self,
        dice: &mut Dice,
        suits: impl Fn(&Piece) -> bool,
    ) -> Option<&Piece<'a>> {
        self.nearest(dice.shuffled(self.statements.iter().filter(|statement| suits(statement))))
    }

    fn nearest<'p>(&self, pieces: Vec<&'p Piece<'a>>) -> Option<&'p Piece<'a>> {
        let pieces = pieces.into_iter();
        pieces.min_by_key(|piece| self.distance_to_edit(piece.row))
    }

    // Varying the text.

    pub fn spliced(&self, bytes: Range<usize>, text: &str) -> String {
        [&self.text[..bytes.start], text, &self.text[bytes.end..]].concat()
    }

    pub fn with_replaced(&self, piece: &Piece, text: &str) -> String {
        self.spliced(piece.bytes.clone(), text)
    }

    pub fn with_appended(&self, piece: &Piece, text: &str) -> String {
        self.spliced(piece.bytes.end..piece.bytes.end, text)
    }

    // Making probes.

    pub fn has_ambiguous_diff(&self) -> bool {
        recipe_of(self.task.family).has_ambiguous_diff
    }

    pub fn parses(&self, text: &str) -> bool {
        syntax::syntax_error_line(self.task.language, text).is_none()
    }

    /// A reply that makes this change to its file, and leaves every other file as expected.
    pub fn reply_with(&self, varied: &FileChange) -> String {
        let mut changes: Vec<&FileChange> = self.changes.iter().collect();
        changes.retain(|change| change.path != varied.path);
        changes.push(varied);
        changes.retain(|change| !change.edits.is_empty());
        self.task.format.render(changes)
    }

    /// A reply that leaves `path` as `text`, and every other file as expected.
    pub fn probe_on(
        &self,
        kind: &'static str,
        path: &str,
        text: String,
        fails_as: &'static [Reason],
    ) -> Probe {
        let reply = self.reply_with(&FileChange::new(path, &self.task.files[path], &text));
        Probe {
            kind,
            reply,
            fails_as,
            file: Some((path.to_owned(), text)),
            lifts_limits: true,
        }
    }

    /// A reply that leaves this file as `text`.
    pub fn probe(&self, kind: &'static str, text: String, fails_as: &'static [Reason]) -> Probe {
        self.probe_on(kind, self.change.path, text, fails_as)
    }
}

fn is_token(node: Node) -> bool {
    if node.child_count() == 0 {
        return true;
    }
    let kind = node.kind();
    kind.contains("string") || is_comment(kind) || kind == "token_tree"
}

fn is_statement(node: Node, parent_kind: &str) -> bool {
    BLOCKS.contains(&parent_kind)
        && node.is_named()
        && !BLOCKS.contains(&node.kind())
        && !is_comment(node.kind())
}

fn distance(row: usize, rows: &Range<usize>) -> usize {
    if row < rows.start {
        rows.start - row
    } else {
        (row + 1).saturating_sub(rows.end)
    }
}
