//! A node in its place, which is all that decides its role.

use tree_sitter::Node;

use crate::language::Language;
use crate::nodes::children;
use crate::words::is_comment;

/// A node among its siblings, with comments left out.
pub struct Sibling<'a, 't> {
    pub language: Language,
    pub source: &'a str,
    pub parent: Node<'t>,
    pub parts: &'a [Node<'t>],
    pub index: usize,
}

impl Sibling<'_, '_> {
    pub fn is_in(&self, parent_kinds: &[&str]) -> bool {
        parent_kinds.contains(&self.parent.kind())
    }

    pub fn previous_kind(&self) -> Option<&str> {
        self.parts[..self.index].last().map(Node::kind)
    }

    pub fn next_kind(&self) -> Option<&str> {
        self.parts.get(self.index + 1).map(Node::kind)
    }
}

pub fn is_code(node: &Node) -> bool {
    let kind = node.kind();
    !is_comment(kind) && kind != "line_continuation"
}

pub fn code_in(node: Node<'_>) -> Vec<Node<'_>> {
    let mut parts = children(node);
    parts.retain(is_code);
    parts
}
