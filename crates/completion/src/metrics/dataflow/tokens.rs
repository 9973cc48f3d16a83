//! The tokens of a line, as the CodeBLEU package cuts them.

use std::ops::Range;

use repobench_syntax::{text_of, walk};
use tree_sitter::{Node, Tree};

const UNDIVIDED_KINDS: [&str; 3] = ["string_literal", "string", "character_literal"];

/// A token's place among those of its line.
pub type TokenIndex = usize;

pub struct Token {
    bytes: Range<usize>,
    pub text: String,
    /// Not punctuation or a keyword.
    is_value: bool,
    pub is_identifier: bool,
}

pub fn is_token(node: Node) -> bool {
    (node.child_count() == 0 || UNDIVIDED_KINDS.contains(&node.kind())) && node.kind() != "comment"
}

pub fn tokens_of(tree: &Tree, code: &str) -> Vec<Token> {
    let lines: Vec<&str> = code.split('\n').collect();
    let mut tokens = Vec::new();
    walk(tree.root_node(), |node, _| {
        let is_token = is_token(node);
        if is_token {
            tokens.push(Token::of(node, code, &lines));
        }
        !is_token
    });
    tokens
}

impl Token {
    fn of(node: Node, code: &str, lines: &[&str]) -> Self {
        let text = text_in_package(node, code, lines);
        let kind = node.kind();
        Self {
            bytes: node.byte_range(),
            is_value: kind != text,
            is_identifier: kind == "identifier",
            text,
        }
    }
}

/// The package indexes characters with byte columns, which garbles lines that are not ASCII.
fn text_in_package(node: Node, code: &str, lines: &[&str]) -> String {
    let start = node.start_position();
    let end = node.end_position();
    if code.is_ascii() || start.row != end.row {
        return text_of(node, code).to_owned();
    }
    let line = lines.get(start.row).copied().unwrap_or_default();
    line.chars().take(end.column).skip(start.column).collect()
}

/// The token that the node is, if it is a value.
pub fn value_at(tokens: &[Token], node: Node) -> Option<TokenIndex> {
    let span = (node.start_byte(), node.end_byte());
    let after = tokens.partition_point(|token| (token.bytes.start, token.bytes.end) <= span);
    after.checked_sub(1).filter(|&at| tokens[at].is_value)
}

pub fn values_in(tokens: &[Token], node: Node) -> Vec<TokenIndex> {
    let range = node.byte_range();
    // A missing token has no width, and belongs to a neighbour unless it is all there is.
    let owns_missing_tokens = range.is_empty() || node.has_error();
    let first = tokens.partition_point(|token| token.bytes.start < range.start);
    (first..tokens.len())
        .take_while(|&at| tokens[at].bytes.end <= range.end)
        .filter(|&at| tokens[at].is_value && (owns_missing_tokens || !tokens[at].bytes.is_empty()))
        .collect()
}
