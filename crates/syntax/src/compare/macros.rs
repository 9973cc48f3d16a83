//! Rust's own macros that take values. The grammar sees only tokens in any macro.

use tree_sitter::Node;

use crate::nodes::text_of;

const TAKING_VALUES: &str = "\
assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne dbg eprint eprintln format \
format_args panic print println todo unimplemented unreachable vec write writeln";

/// A source that is the same as another's just if the two macro calls are.
pub fn as_plain_code(node: Node, source: &str) -> Option<String> {
    if node.kind() != "macro_invocation" {
        return None;
    }
    let (name, rest) = text_of(node, source).split_once('!')?;
    let name = name.trim_end();
    let arguments = rest.trim_start();
    let is_known = TAKING_VALUES.split(' ').any(|known| known == name);
    let callee = if arguments.starts_with('[') {
        "= "
    } else {
        "= f"
    };
    is_known.then(|| format!("fn {name}() {{ x {callee}{arguments} }}"))
}
