//! A syntax tree as a stream of events, without what is forgiven.

use std::borrow::Cow;

use tree_sitter::{Node, Tree};

use super::line_breaks;
use super::roles::Role;
use super::sibling::{Sibling, is_code};
use super::spelling::{CommentWord, comment_words, string_value};
use super::touching::would_fuse;
use crate::language::Language;
use crate::nodes::{children, text_of};
use crate::words::is_comment;

pub enum Event<'t> {
    /// What the node holds follows only if the reader enters it.
    Open(Node<'t>),
    /// The end of a node that was entered.
    Close,
    Token(Cow<'t, str>),
}

enum Pending<'t> {
    Node(Node<'t>, Role),
    Ready(Event<'t>),
}

pub struct Stream<'t> {
    pub language: Language,
    pub source: &'t str,
    root: Node<'t>,
    /// What is still to be read, last first.
    pending: Vec<Pending<'t>>,
    /// The words of the comments since the last token.
    pub comments: Vec<CommentWord<'t>>,
    /// Where Python's logical lines start. While it is empty, no break in Python is illegal.
    pub python_starts: Vec<usize>,
    /// The line, from 1, of the first break met that the language's compiler rejects.
    pub illegal_break: Option<usize>,
    /// The row of the node that was read last.
    pub row: usize,
}

impl<'t> Stream<'t> {
    pub fn new(language: Language, source: &'t str, tree: &'t Tree) -> Self {
        Self {
            language,
            source,
            root: tree.root_node(),
            pending: vec![Pending::Node(tree.root_node(), Role::Wrapper)],
            comments: Vec::new(),
            python_starts: Vec::new(),
            illegal_break: None,
            row: 0,
        }
    }

    pub fn text_of(&self, node: Node) -> &'t str {
        text_of(node, self.source)
    }

    pub fn next_event(&mut self) -> Option<Event<'t>> {
        loop {
            let (node, role) = match self.pending.pop()? {
                Pending::Ready(event) => return Some(event),
                Pending::Node(node, role) => (node, role),
            };
            self.row = node.start_position().row;
            let text = self.text_of(node);
            if is_comment(node.kind()) {
                self.comments.extend(comment_words(text));
            } else if role != Role::Counts {
                self.queue_children(node, role);
            } else if let Some(value) = string_value(self.language, node, self.source) {
                return Some(Event::Token(value));
            } else if node.child_count() > 0 {
                return Some(Event::Open(node));
            } else if !text.trim().is_empty() || node.kind() == "string_fragment" {
                return Some(Event::Token(text.into()));
            }
        }
    }

    /// Goes inside the node that was just opened.
    pub fn enter(&mut self, node: Node<'t>) {
        self.pending.push(Pending::Ready(Event::Close));
        self.queue_children(node, Role::Counts);
    }

    fn queue_children(&mut self, parent: Node<'t>, parent_role: Role) {
        let children = children(parent);
        let parts: Vec<Node> = children.iter().copied().filter(is_code).collect();
        if self.illegal_break.is_none() {
            self.illegal_break = line_breaks::illegal_break(
                self.language,
                parent,
                &parts,
                self.source,
                &self.python_starts,
            );
        }
        let mut index = parts.len();
        let is_root = parent.id() == self.root.id();
        let span = if is_root {
            0..self.source.len()
        } else {
            parent.byte_range()
        };
        let mut gap_end = span.end;
        for child in children.into_iter().rev() {
            self.queue_hidden_token(child.end_byte(), gap_end);
            if child.end_byte() == gap_end && gap_end < span.end {
                self.queue_touch(parent, gap_end);
            }
            gap_end = child.start_byte();
            if is_code(&child) {
                index -= 1;
                self.queue_part(parent, parent_role, &parts, index);
            } else if is_comment(child.kind()) {
                self.pending.push(Pending::Node(child, Role::Counts));
            }
        }
        self.queue_hidden_token(span.start, gap_end);
    }

    /// Marks two tokens that touch at this offset and that a compiler would take for one.
    fn queue_touch(&mut self, parent: Node, at: usize) {
        let is_text = parent.kind().contains("string") || self.language == Language::Swift;
        let (before, after) = self.source.split_at_checked(at).unwrap_or_default();
        if !is_text && would_fuse(self.language, before, after) {
            self.pending.push(Pending::Ready(Event::Token("".into())));
        }
    }

    fn queue_part(
        &mut self,
        parent: Node<'t>,
        parent_role: Role,
        parts: &[Node<'t>],
        index: usize,
    ) {
        let is_at_an_end = index == 0 || index + 1 == parts.len();
        if parent_role == Role::Brackets && is_at_an_end {
            return;
        }
        let sibling = Sibling {
            language: self.language,
            source: self.source,
            parent,
            parts,
            index,
        };
        let role = sibling.role();
        if role != Role::Ignored {
            self.pending.push(Pending::Node(parts[index], role));
        }
    }

    /// Some grammars give an operator no node; it shows only as text between two others.
    fn queue_hidden_token(&mut self, start: usize, end: usize) {
        let gap = self.source.get(start..end).unwrap_or_default();
        let gap = if start == 0 {
            gap.trim_start_matches('\u{feff}')
        } else {
            gap
        };
        let token = gap.trim_matches(|c| is_spacing(self.language, c));
        if !token.is_empty() {
            self.pending
                .push(Pending::Ready(Event::Token(token.into())));
        }
    }
}

/// The grammars skip more kinds of space than the languages do.
fn is_spacing(language: Language, c: char) -> bool {
    c.is_ascii_whitespace()
        || match language {
            Language::TypeScript => c.is_whitespace() || c == ';',
            Language::Python => c == '\\',
            Language::Rust => false,
            _ => c == ';',
        }
}
