//! The commas and semicolons that may be left out.

use super::sibling::Sibling;
use crate::language::Language::{Go, Java, Python, Rust, Swift, TypeScript};
use crate::nodes::text_of;
use crate::words::is_word_char;

/// Where TypeScript and Go need their semicolons.
const KEEPS_SEMICOLONS: &[&str] = &[
    "for_statement",
    "for_clause",
    "if_statement",
    "expression_switch_statement",
    "type_switch_statement",
    "empty_statement",
];
/// Python's lists that may end in a comma, however short they are.
const PYTHON_LISTS: &[&str] = &[
    "argument_list",
    "parameters",
    "lambda_parameters",
    "list",
    "set",
    "dictionary",
    "list_pattern",
    "dict_pattern",
    "class_pattern",
];
/// Those in which a comma after a single item makes a tuple.
const PYTHON_TUPLES: &[&str] = &[
    "tuple",
    "tuple_pattern",
    "expression_list",
    "pattern_list",
    "expression_statement",
    "subscript",
    "type_parameter",
    "case_clause",
];
/// Nothing may follow these, not even a comma.
const LAST_ITEMS: &[&str] = &[
    "rest_pattern",
    "remaining_field_pattern",
    "base_field_initializer",
    "for_in_clause",
    "if_clause",
];
const TYPE_MEMBERS: &[&str] = &["interface_body", "object_type"];
pub const RUST_JUMPS: &[&str] = &[
    "return_expression",
    "break_expression",
    "continue_expression",
];

impl Sibling<'_, '_> {
    fn previous_text(&self) -> &str {
        let previous = self.parts[..self.index].last();
        previous.map_or("", |&node| text_of(node, self.source))
    }

    fn has_other_comma(&self) -> bool {
        self.parts[..self.index]
            .iter()
            .any(|part| part.kind() == ",")
    }

    pub fn comma_is_optional(&self) -> bool {
        let previous = self.previous_kind().unwrap_or_default();
        if matches!(previous, "," | "[" | "(" | "{") || LAST_ITEMS.contains(&previous) {
            return false;
        }
        if self.language == TypeScript && self.is_in(TYPE_MEMBERS) {
            return !self.previous_text().contains(" in ");
        }
        let is_trailing = matches!(self.next_kind(), None | Some(")" | "]" | "}" | ">"));
        is_trailing
            && match self.language {
                Python => self.python_list_may_end_in_comma(),
                Rust => self.rust_list_may_end_in_comma(),
                TypeScript => {
                    let is_rest = self.is_in(&["formal_parameters"])
                        && self.previous_text().starts_with("...");
                    !is_rest && !self.is_in(&["type_arguments"])
                }
                // Their grammars take a trailing comma only where they do.
                Go | Java | Swift => true,
            }
    }

    fn python_list_may_end_in_comma(&self) -> bool {
        if self.is_in(&[
            "import_from_statement",
            "future_import_statement",
            "with_clause",
        ]) {
            return self.next_kind() == Some(")");
        }
        self.is_in(PYTHON_LISTS) || (self.is_in(PYTHON_TUPLES) && self.has_other_comma())
    }

    /// Where the grammar cannot tell, `(x,)` is a tuple while `f(x,)` is a call.
    fn rust_list_may_end_in_comma(&self) -> bool {
        let before = self.source[..self.parent.start_byte()].trim_end();
        let follows_name = before.ends_with(is_word_char);
        let follows_label = before.trim_end_matches(is_word_char).ends_with('\'');
        let is_call =
            (follows_name && !follows_label) || before.ends_with(['!', ')', ']', '>', '?']);
        let may_be_one_value = match (self.parent.kind(), self.next_kind()) {
            ("tuple_type" | "tuple_pattern", _) => true,
            ("arguments" | "token_tree", Some(")")) => !is_call,
            ("token_tree", Some("]")) => is_call && !before.ends_with('!'),
            ("token_tree", _) => !self.parts.iter().any(|part| part.kind() == ":"),
            _ => false,
        };
        !may_be_one_value || self.has_other_comma()
    }

    pub fn semicolon_is_optional(&self) -> bool {
        match self.language {
            TypeScript if self.is_in(TYPE_MEMBERS) => self.previous_kind() != Some("{"),
            TypeScript | Go => !self.is_in(KEEPS_SEMICOLONS),
            Swift | Python => true,
            Java => self.is_in(&["class_body", "interface_body", "program", "block"]),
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

    pub fn empty_statement_is_idle(&self) -> bool {
        match self.language {
            Rust => {
                let previous = self.previous_text();
                let has_no_value = ["for ", "while "]
                    .iter()
                    .any(|start| previous.starts_with(start));
                let drops_value =
                    self.next_kind() == Some("}") && previous.ends_with('}') && !has_no_value;
                self.is_in(&["block"]) && !drops_value && !previous.starts_with('#')
            }
            // The body of a declared module takes no statements.
            TypeScript if self.is_in(&["statement_block"]) => {
                let owner = self.parent.parent();
                !owner.is_some_and(|owner| matches!(owner.kind(), "module" | "ambient_declaration"))
            }
            _ => self.is_in(&[
                "program",
                "block",
                "statement_list",
                "source_file",
                "switch_case",
                "switch_default",
            ]),
        }
    }
}
