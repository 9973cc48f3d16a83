//! Line breaks that the grammars take for spacing although Go and Python end a statement there.

use tree_sitter::Node;

use crate::language::Language;
use crate::nodes::text_of;
use crate::words::is_word_char;

/// The kinds of node whose parts may stand on lines of their own.
const GO_LISTS: &[&str] = &[
    "source_file",
    "block",
    "statement_list",
    "field_declaration_list",
    "interface_type",
    "import_spec_list",
    "const_declaration",
    "var_declaration",
    "var_spec_list",
    "type_declaration",
    "expression_switch_statement",
    "type_switch_statement",
    "select_statement",
];
const PYTHON_LISTS: &[&str] = &["module", "block", "decorated_definition"];
/// The parts of a compound statement that may start a line.
const PYTHON_CLAUSES: &[&str] = &[
    "block",
    "elif_clause",
    "else_clause",
    "except_clause",
    "finally_clause",
];

/// The line, from 1, of a break between two of `parts` that the language's compiler rejects.
pub fn illegal_break(
    language: Language,
    parent: Node,
    parts: &[Node],
    source: &str,
    python_starts: &[usize],
) -> Option<usize> {
    for &[before, after] in parts.array_windows() {
        let row = before.end_position().row;
        if row >= after.start_position().row {
            continue;
        }
        let is_illegal = match language {
            Language::Go => go_rejects_break(parent, before, source),
            Language::Python => python_rejects_break(parent, after, python_starts),
            _ => false,
        };
        if is_illegal {
            return Some(row + 1);
        }
    }
    None
}

fn go_rejects_break(parent: Node, before: Node, source: &str) -> bool {
    !GO_LISTS.contains(&parent.kind()) && go_adds_semicolon_after(before, source)
}

fn go_adds_semicolon_after(node: Node, source: &str) -> bool {
    let text = text_of(node, source);
    text.ends_with([')', ']', '}', '"', '\'', '`'])
        || text.ends_with("++")
        || text.ends_with("--")
        || text == "return"
        || (node.is_named() && text.ends_with(is_word_char))
}

fn python_rejects_break(parent: Node, after: Node, logical_starts: &[usize]) -> bool {
    !PYTHON_LISTS.contains(&parent.kind())
        && !PYTHON_CLAUSES.contains(&after.kind())
        && logical_starts.binary_search(&after.start_byte()).is_ok()
}
