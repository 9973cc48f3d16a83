//! The punctuation and the wrapping nodes that carry no meaning.

use tree_sitter::Node;

use super::parentheses::parentheses_have_meaning;
use crate::language::Language::{self, Go, Java, Python, Rust, Swift, TypeScript};
use crate::nodes::children;
use crate::words::{is_comment, is_word_char};

const STATEMENT_LISTS: &[&str] = &[
    "program",
    "statement_block",
    "block",
    "statement_list",
    "source_file",
];
/// Where TypeScript and Go need their semicolons.
const KEEPS_SEMICOLONS: &[&str] = &[
    "for_statement",
    "for_clause",
    "if_statement",
    "empty_statement",
];
const PYTHON_OPTIONAL_PARENTHESES: &[&str] = &[
    "import_from_statement",
    "tuple",
    "tuple_pattern",
    "with_clause",
];
const RUST_JUMPS: &[&str] = &[
    "return_expression",
    "break_expression",
    "continue_expression",
];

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

/// A node among its siblings, with comments left out.
pub struct Sibling<'a, 't> {
    pub language: Language,
    pub source: &'a str,
    pub parent: Node<'t>,
    pub parts: &'a [Node<'t>],
    pub index: usize,
}

impl Sibling<'_, '_> {
    pub fn role(&self) -> Role {
        let node = self.parts[self.index];
        match (self.language, node.kind()) {
            (_, ",") if self.comma_is_optional() => Role::Ignored,
            (_, ";") if self.semicolon_is_optional() => Role::Ignored,
            (_, "empty_statement") if self.is_in(STATEMENT_LISTS) => Role::Ignored,
            (_, "parenthesized_expression") if !parentheses_have_meaning(self) => Role::Brackets,
            (Python, "(" | ")") if self.is_in(PYTHON_OPTIONAL_PARENTHESES) => Role::Ignored,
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

    pub fn is_in(&self, parent_kinds: &[&str]) -> bool {
        parent_kinds.contains(&self.parent.kind())
    }

    pub fn previous_kind(&self) -> Option<&str> {
        self.parts[..self.index].last().map(Node::kind)
    }

    pub fn next_kind(&self) -> Option<&str> {
        self.parts.get(self.index + 1).map(Node::kind)
    }

    fn comma_is_optional(&self) -> bool {
        if self.language == TypeScript && self.is_in(&["interface_body", "object_type"]) {
            return true;
        }
        let is_trailing = matches!(self.next_kind(), None | Some(")" | "]" | "}" | ">"));
        if !is_trailing || matches!(self.previous_kind(), Some("," | "[" | "(" | "{")) {
            return false;
        }
        let may_make_a_tuple = match self.language {
            Python => self.is_in(&["subscript"]),
            Rust => self.is_in(&["tuple_type", "tuple_pattern"]) || self.is_bare_group_in_macro(),
            // Java takes a trailing comma only where its grammar does.
            _ => false,
        };
        !may_make_a_tuple || self.parts.iter().filter(|part| part.kind() == ",").count() > 1
    }

    /// In a macro's arguments, `(x,)` is a tuple while `f(x,)` is a call.
    fn is_bare_group_in_macro(&self) -> bool {
        let before = self.source[..self.parent.start_byte()].trim_end();
        self.is_in(&["token_tree"])
            && self.next_kind() == Some(")")
            && !before.ends_with(|c| is_word_char(c) || c == '!')
    }

    fn semicolon_is_optional(&self) -> bool {
        match self.language {
            TypeScript | Go => !self.is_in(KEEPS_SEMICOLONS),
            Swift | Python => true,
            Java => self.is_in(&["class_body", "interface_body", "program"]),
            Rust => self.is_in(&["expression_statement"]) && self.rust_semicolon_is_optional(),
        }
    }

    fn rust_semicolon_is_optional(&self) -> bool {
        match self.previous_kind().unwrap_or_default() {
            "for_expression" | "while_expression" => true,
            // At the end of a block the semicolon throws the value away.
            "if_expression" | "match_expression" => {
                let rest = self.source[self.parent.end_byte()..].trim_start();
                !rest.starts_with(['}', '/'])
            }
            kind => RUST_JUMPS.contains(&kind),
        }
    }
}

pub fn code_in(node: Node<'_>) -> Vec<Node<'_>> {
    let mut parts = children(node);
    parts.retain(|part| !is_comment(part.kind()));
    parts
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
