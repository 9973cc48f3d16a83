//! Line breaks that the grammars take for spacing although the language ends a statement there,
//! and one that Go needs.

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
];
const GO_CASES: &[&str] = &[
    "expression_case",
    "type_case",
    "communication_case",
    "default_case",
];
/// TypeScript takes no break after these tokens, nor before those.
const TYPESCRIPT_LEADERS: &[&str] = &[
    "yield",
    "throw",
    "async",
    "abstract",
    "interface",
    "module",
    "namespace",
    "declare",
    "asserts",
    "readonly",
    "accessibility_modifier",
    "override_modifier",
];
const TYPESCRIPT_FOLLOWERS: [(&str, &str); 12] = [
    ("generic_type", "type_arguments"),
    ("update_expression", "++"),
    ("update_expression", "--"),
    ("non_null_expression", "!"),
    ("as_expression", "as"),
    ("satisfies_expression", "satisfies"),
    ("arrow_function", "=>"),
    ("conditional_type", "extends"),
    ("optional_type", "?"),
    ("type_predicate", "is"),
    ("array_type", "["),
    ("lookup_type", "["),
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
        if language == Language::Go && go_lacks_semicolon(before, after, source) {
            return Some(row + 1);
        }
        if row >= after.start_position().row {
            continue;
        }
        let is_illegal = match language {
            Language::Go => go_rejects_break(parent, before, after, source),
            Language::TypeScript => typescript_rejects_break(parent, before, after),
            Language::Python => python_rejects_break(parent, after, python_starts),
            _ => false,
        };
        if is_illegal {
            return Some(row + 1);
        }
    }
    None
}

fn typescript_rejects_break(parent: Node, before: Node, after: Node) -> bool {
    let is_keyword =
        |kind: &str| before.kind() == kind && (!before.is_named() || kind.ends_with("_modifier"));
    TYPESCRIPT_LEADERS.iter().copied().any(is_keyword)
        || (parent.kind(), before.kind()) == ("type_alias_declaration", "type")
        || TYPESCRIPT_FOLLOWERS.contains(&(parent.kind(), after.kind()))
}

fn go_rejects_break(parent: Node, before: Node, after: Node, source: &str) -> bool {
    let is_in_list = GO_LISTS.contains(&parent.kind()) || GO_CASES.contains(&before.kind());
    !is_in_list && !GO_CASES.contains(&after.kind()) && go_adds_semicolon_after(before, source)
}

/// A case that follows a statement on its line.
fn go_lacks_semicolon(before: Node, after: Node, source: &str) -> bool {
    let above = source[..after.start_byte()].trim_end_matches([' ', '\t']);
    GO_CASES.contains(&before.kind())
        && GO_CASES.contains(&after.kind())
        && !above.ends_with(['\n', ';', ':', '/'])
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
