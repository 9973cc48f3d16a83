//! The calls in real code.

use std::ops::Range;

use repobench_syntax::{children, identifiers, is_word_char, text_of};
use tree_sitter::Node;

use super::rows::rows_of;

const CALL_KINDS: [&str; 3] = ["call", "call_expression", "method_invocation"];
/// A node whose kind holds one of these is no plain positional argument.
const NOT_POSITIONAL: [&str; 6] = [
    "keyword", "splat", "spread", "variadic", "comment", "for_in",
];

pub struct Call {
    /// The last word before the arguments.
    pub callee: String,
    /// The bytes of each.
    pub arguments: Vec<Range<usize>>,
    /// On one line, with two or more arguments, the first two of them positional.
    pub can_swap: bool,
}

impl Call {
    /// `None` if the node is no call.
    pub fn of(node: Node, text: &str) -> Option<Self> {
        if !CALL_KINDS.contains(&node.kind()) {
            return None;
        }
        let list = argument_list(node)?;
        let head = text[node.start_byte()..list.start_byte()].trim_end();
        let callee = head.rsplit(|c| !is_word_char(c)).next()?;
        let arguments: Vec<Node> = children(list).into_iter().filter(Node::is_named).collect();
        let can_swap = rows_of(list).len() == 1
            && arguments.len() >= 2
            && !list.kind().contains("generator")
            && arguments[..2].iter().all(is_positional);
        Some(Self {
            callee: callee.to_owned(),
            arguments: arguments.iter().map(Node::byte_range).collect(),
            can_swap,
        })
    }

    /// Calls inside a macro are not parsed, so they could be neither found nor ruled out. Every
    /// word there counts as one.
    pub fn possible_in_macro(tokens: Node, text: &str) -> impl Iterator<Item = Self> {
        identifiers(text_of(tokens, text)).map(|word| Self {
            callee: word.to_owned(),
            arguments: Vec::new(),
            can_swap: false,
        })
    }
}

fn argument_list(call: Node) -> Option<Node> {
    if let Some(list) = call.child_by_field_name("arguments") {
        return Some(list);
    }
    // Swift's grammar has no field for it.
    let list = children(call).last()?.child(0)?;
    (list.kind() == "value_arguments").then_some(list)
}

fn is_positional(argument: &Node) -> bool {
    let kind = argument.kind();
    let has_label = kind == "value_argument" && argument.child_by_field_name("name").is_some();
    !has_label && !NOT_POSITIONAL.iter().any(|word| kind.contains(word))
}
