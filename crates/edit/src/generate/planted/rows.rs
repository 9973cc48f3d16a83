//! How a node of a syntax tree lies on the lines of its file.

use std::ops::Range;

use repobench_patch::internal::is_blank;
use tree_sitter::Node;

/// A comment's node may take in its line's end.
pub fn rows_of(node: Node) -> Range<usize> {
    let end = node.end_position();
    node.start_position().row..end.row + usize::from(end.column > 0)
}

/// Whether nothing else is on the node's first and last line.
pub fn stands_alone(node: Node, lines: &[&str]) -> bool {
    let start = node.start_position();
    let end = node.end_position();
    let before = lines
        .get(start.row)
        .and_then(|line| line.get(..start.column));
    let after = lines.get(end.row).and_then(|line| line.get(end.column..));
    before.is_some_and(is_blank) && after.is_some_and(is_blank)
}
