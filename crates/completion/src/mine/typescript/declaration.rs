//! Whether a name declares something, and where that is visible.

use std::ops::Range;

use tree_sitter::Node;

use super::names::Space;
use crate::mine::source::is_field;

const BOTH: &[Space] = &[Space::Value, Space::Type];
const FUNCTIONS: [&str; 7] = [
    "function_declaration",
    "generator_function_declaration",
    "function_expression",
    "generator_function",
    "arrow_function",
    "method_definition",
    "internal_module",
];
const BLOCKS: [&str; 4] = [
    "statement_block",
    "for_statement",
    "for_in_statement",
    "switch_body",
];

pub enum Declaration<'t> {
    Local {
        spaces: &'static [Space],
        bytes: Range<usize>,
    },
    /// `None` for a name in a pattern, which has no definition of its own.
    TopLevel(Option<Node<'t>>),
}

impl<'t> Declaration<'t> {
    pub fn of(name: Node<'t>, ancestors: &[Node<'t>]) -> Option<Self> {
        let (pattern, ancestors) = whole_pattern(name, ancestors);
        let (&owner, outer) = ancestors.split_last()?;
        let is = |field| is_field(pattern, field, owner);
        let local = |spaces, node: Node| {
            Some(Self::Local {
                spaces,
                bytes: node.byte_range(),
            })
        };
        let in_block = |spaces, kinds: &[&str]| match enclosing(outer, kinds) {
            Some(block) => local(spaces, block),
            None => Some(Self::TopLevel((pattern == name).then_some(owner))),
        };
        let (value, types) = (&[Space::Value][..], &[Space::Type][..]);
        match owner.kind() {
            "variable_declarator" if is("name") => match outer.last()?.kind() {
                "variable_declaration" => in_block(value, &FUNCTIONS),
                _ => in_block(value, &BLOCKS),
            },
            "required_parameter" | "optional_parameter" if is("pattern") => {
                local(value, *outer.iter().rev().nth(1)?)
            }
            // The label of a tuple's element.
            "required_parameter" | "optional_parameter" | "index_signature" if is("name") => {
                local(value, name)
            }
            "arrow_function" | "catch_clause" if is("parameter") => local(value, owner),
            "for_in_statement" if is("left") && owner.child_by_field_name("kind").is_some() => {
                local(value, owner)
            }
            "function_expression" | "generator_function" | "class" if is("name") => {
                local(BOTH, owner)
            }
            "function_declaration" | "generator_function_declaration" | "function_signature"
                if is("name") =>
            {
                in_block(value, &BLOCKS)
            }
            "interface_declaration" | "type_alias_declaration" if is("name") => {
                in_block(types, &BLOCKS)
            }
            "class_declaration"
            | "abstract_class_declaration"
            | "enum_declaration"
            | "internal_module"
            | "module"
                if is("name") =>
            {
                in_block(BOTH, &BLOCKS)
            }
            "import_alias" if owner.named_child(0) == Some(name) => in_block(BOTH, &BLOCKS),
            "type_parameter" if is("name") => local(types, *outer.iter().rev().nth(1)?),
            "mapped_type_clause" if is("name") => local(types, *outer.last()?),
            "infer_type" if owner.named_child(0) == Some(name) => local(
                types,
                enclosing(outer, &["conditional_type"]).unwrap_or(owner),
            ),
            _ => None,
        }
    }
}

/// The outermost pattern that binds the name, or else the name, with its ancestors.
fn whole_pattern<'a, 't>(
    mut node: Node<'t>,
    mut ancestors: &'a [Node<'t>],
) -> (Node<'t>, &'a [Node<'t>]) {
    while let Some((&parent, outer)) = ancestors.split_last() {
        let binds = match parent.kind() {
            "object_pattern" | "array_pattern" | "rest_pattern" => true,
            "pair_pattern" => is_field(node, "value", parent),
            "assignment_pattern" | "object_assignment_pattern" => is_field(node, "left", parent),
            _ => false,
        };
        if !binds {
            break;
        }
        (node, ancestors) = (parent, outer);
    }
    (node, ancestors)
}

fn enclosing<'t>(ancestors: &[Node<'t>], kinds: &[&str]) -> Option<Node<'t>> {
    ancestors
        .iter()
        .rfind(|node| kinds.contains(&node.kind()))
        .copied()
}
