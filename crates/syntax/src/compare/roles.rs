//! The punctuation and the wrapping nodes that carry no meaning.

use tree_sitter::Node;

use super::parentheses::parentheses_have_meaning;
use super::separators::RUST_JUMPS;
use super::sibling::{Sibling, code_in};
use crate::language::Language::{Java, Python, Rust, Swift, TypeScript};

/// How one node takes part in the comparison.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Counts,
    Ignored,
    /// The node stands for what it holds.
    Wrapper,
    /// The node stands for what it holds, less its brackets.
    Brackets,
}

impl Sibling<'_, '_> {
    pub fn role(&self) -> Role {
        let node = self.parts[self.index];
        match (self.language, node.kind()) {
            (_, ",") if self.comma_is_optional() => Role::Ignored,
            (_, ";") if self.semicolon_is_optional() => Role::Ignored,
            (_, "empty_statement") if self.empty_statement_is_idle() => Role::Ignored,
            (_, "parenthesized_expression") if !parentheses_have_meaning(self) => Role::Brackets,
            (Python, "(" | ")") if self.python_brackets_are_optional() => Role::Ignored,
            (Python, "tuple_pattern") if self.is_one_target(node) => Role::Brackets,
            // Only Python 2 took a bare list there.
            (Python, "expression_list") if self.is_in(&["raise_statement"]) => Role::Wrapper,
            (Python, "binary_operator") => Role::Wrapper,
            (Java, "inferred_parameters") if sole_content(node).is_some() => Role::Brackets,
            (Swift, "tuple_expression") if sole_content(node).is_some() => Role::Brackets,
            (TypeScript, "formal_parameters")
                if self.is_in(&["arrow_function"]) && sole_content(node).is_some() =>
            {
                Role::Brackets
            }
            (TypeScript, "required_parameter") if node.child_count() == 1 => Role::Wrapper,
            (Rust, "expression_statement") => Role::Wrapper,
            (Rust, "block")
                if self.is_in(&["closure_expression", "match_arm"]) && is_one_expression(node) =>
            {
                Role::Brackets
            }
            _ => Role::Counts,
        }
    }

    /// As in `(x) = 1`. Parameters and annotated names stand bare.
    fn is_one_target(&self, pattern: Node) -> bool {
        let is_parameter = self.parent.kind().contains("parameter");
        let is_plain =
            sole_content(pattern).is_some_and(|only| only.kind() != "list_splat_pattern");
        is_plain && !is_parameter && self.next_kind() != Some(":")
    }

    fn python_brackets_are_optional(&self) -> bool {
        let is_tuple = self.is_in(&["tuple", "tuple_pattern"])
            && self.parts.iter().any(|part| part.kind() == ",");
        is_tuple || self.is_in(&["import_from_statement", "with_clause"])
    }
}

/// What stands between a node's brackets, if that is one thing.
fn sole_content(node: Node<'_>) -> Option<Node<'_>> {
    match code_in(node)[..] {
        [_open, content, _close] => Some(content),
        _ => None,
    }
}

fn is_one_expression(block: Node) -> bool {
    let Some(content) = sole_content(block) else {
        return false;
    };
    let kind = content.kind();
    if kind != "expression_statement" {
        return !kind.ends_with("_declaration") && !kind.ends_with("_item");
    }
    let parts = code_in(content);
    parts.len() == 1 || RUST_JUMPS.contains(&parts[0].kind())
}
