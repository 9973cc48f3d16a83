//! The declarations that other Java files can name: types and their static members.

use repobench_syntax::{children, is_comment, text_of};
use tree_sitter::Node;

use super::names::{NameKind, QualifiedName};
use crate::mine::definition::head_lines;

pub const TYPE_DECLARATIONS: [&str; 5] = [
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
    "annotation_type_declaration",
];
const IMPLICITLY_STATIC: [&str; 2] = ["enum_constant", "constant_declaration"];

pub struct Declaration<'a, 't> {
    pub node: Node<'t>,
    kind: NameKind,
    /// The nodes round it, from the root inwards.
    outer: &'a [Node<'t>],
}

impl<'a, 't> Declaration<'a, 't> {
    /// The declaration of the name that has these ancestors, if other files can name it.
    pub fn importable(ancestors: &'a [Node<'t>], text: &str) -> Option<Self> {
        let (&parent, outer) = ancestors.split_last()?;
        let declaration = match parent.kind() {
            "variable_declarator" => {
                let (&field, outer) = outer.split_last()?;
                Self::new(field, NameKind::Value, outer)
            }
            "enum_constant" => Self::new(parent, NameKind::Value, outer),
            "method_declaration" => Self::new(parent, NameKind::Method, outer),
            kind if TYPE_DECLARATIONS.contains(&kind) => Self::new(parent, NameKind::Type, outer),
            _ => return None,
        };
        let is_importable = declaration.is_outside_code() && declaration.needs_no_instance(text);
        is_importable.then_some(declaration)
    }

    fn new(node: Node<'t>, kind: NameKind, outer: &'a [Node<'t>]) -> Self {
        Self { node, kind, outer }
    }

    fn is_outside_code(&self) -> bool {
        let mut below_root = self.outer.iter().skip(1);
        below_root.all(|node| holds_members(node.kind()))
    }

    fn needs_no_instance(&self, text: &str) -> bool {
        self.kind == NameKind::Type
            || IMPLICITLY_STATIC.contains(&self.node.kind())
            || self
                .node
                .child(0)
                .is_some_and(|first| says_static(first, text))
    }

    pub fn qualify(&self, name: &str, package: &str, text: &str) -> QualifiedName {
        let enclosing_types = self
            .outer
            .iter()
            .filter(|node| TYPE_DECLARATIONS.contains(&node.kind()))
            .filter_map(|node| node.child_by_field_name("name"));
        let mut parts = Vec::new();
        if !package.is_empty() {
            parts.push(package);
        }
        parts.extend(enclosing_types.map(|name| text_of(name, text)));
        parts.push(name);
        QualifiedName {
            kind: self.kind,
            name: parts.join("."),
        }
    }

    /// A type's head, its members' heads and its last line. Empty for anything without members.
    pub fn outline(&self) -> Vec<usize> {
        let member_heads: Vec<usize> = self
            .members()
            .into_iter()
            .filter(|member| member.is_named() && !is_comment(member.kind()))
            .flat_map(head_lines)
            .collect();
        if member_heads.is_empty() {
            return Vec::new();
        }
        let last_line = self.node.end_position().row;
        head_lines(self.node)
            .chain(member_heads)
            .chain([last_line])
            .collect()
    }

    fn members(&self) -> Vec<Node<'t>> {
        let mut members = Vec::new();
        if self.kind == NameKind::Type
            && let Some(body) = self.node.child_by_field_name("body")
        {
            for part in children(body) {
                if part.kind() == "enum_body_declarations" {
                    members.extend(children(part));
                } else {
                    members.push(part);
                }
            }
        }
        members
    }
}

fn holds_members(kind: &str) -> bool {
    TYPE_DECLARATIONS.contains(&kind) || kind.ends_with("_body") || kind == "enum_body_declarations"
}

fn says_static(node: Node, text: &str) -> bool {
    node.kind() == "modifiers"
        && text_of(node, text)
            .split_whitespace()
            .any(|word| word == "static")
}
