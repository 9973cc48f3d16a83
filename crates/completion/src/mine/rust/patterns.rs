//! The variables that patterns bind, and where each is visible.

use std::ops::Range;

use tree_sitter::Node;

use crate::mine::source::is_field;

/// The bytes in which the name is visible, if it stands where a pattern can bind it.
pub fn bound_over(name: Node, ancestors: &[Node]) -> Option<Range<usize>> {
    let mut pattern = name;
    for (depth, &owner) in ancestors.iter().enumerate().rev() {
        let outer = &ancestors[..depth];
        let is_pattern = || is_field(pattern, "pattern", owner);
        let to_end_of = |kinds: &[&str]| {
            let block = outer.iter().rfind(|node| kinds.contains(&node.kind()))?;
            // The `else` of an `if let` does not see what it binds.
            let end = block
                .child_by_field_name("consequence")
                .unwrap_or(*block)
                .end_byte();
            Some(owner.end_byte()..end)
        };
        match owner.kind() {
            "tuple_struct_pattern" | "struct_pattern" if is_field(pattern, "type", owner) => {
                return None;
            }
            "match_pattern" if is_field(pattern, "condition", owner) => return None,
            "match_arm" if is_pattern() => return Some(owner.byte_range()),
            "let_declaration" if is_pattern() => return to_end_of(&["block"]),
            "let_condition" if is_pattern() => {
                return to_end_of(&["if_expression", "while_expression", "match_arm"]);
            }
            "for_expression" if is_pattern() => return Some(body_of(owner)),
            "parameter" if is_pattern() => return Some(body_of(*outer.iter().rev().nth(1)?)),
            "closure_parameters" => return Some(body_of(*outer.last()?)),
            kind if kind.ends_with("_pattern") => pattern = owner,
            _ => return None,
        }
    }
    None
}

fn body_of(owner: Node) -> Range<usize> {
    owner
        .child_by_field_name("body")
        .map_or(0..0, |body| body.byte_range())
}
