//! Line breaks that the grammars take for spacing although Go and Python end a statement there.

use tree_sitter::Node;

use super::{Language, text_of};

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

/// The line, from 1, of a break between two of `parts` that the language's compiler rejects.
pub fn illegal_break(
    language: Language,
    parent: Node,
    parts: &[Node],
    source: &str,
    python_starts: &[usize],
) -> Option<usize> {
    let ends_statement = |before: Node, after: Node| match language {
        Language::Go => !GO_LISTS.contains(&parent.kind()) && go_adds_semicolon(before, source),
        Language::Python => {
            !PYTHON_LISTS.contains(&parent.kind())
                && after.kind() != "block"
                && ![
                    "elif_clause",
                    "else_clause",
                    "except_clause",
                    "finally_clause",
                ]
                .contains(&after.kind())
                && python_starts.binary_search(&after.start_byte()).is_ok()
        }
        _ => false,
    };
    parts
        .windows(2)
        .find(|pair| {
            pair[0].end_position().row < pair[1].start_position().row
                && ends_statement(pair[0], pair[1])
        })
        .map(|pair| pair[0].end_position().row + 1)
}

fn go_adds_semicolon(node: Node, source: &str) -> bool {
    let text = text_of(node, source);
    let closes = text.ends_with([')', ']', '}', '"', '\'', '`'])
        || text.ends_with("++")
        || text.ends_with("--");
    closes || text == "return" || (node.is_named() && text.ends_with(super::is_word_char))
}
