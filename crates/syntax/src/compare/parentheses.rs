//! Parentheses that matter although the grammar gives the same tree without them. Either it has a
//! precedence wrong, or it accepts what the language does not.

use tree_sitter::Node;

use super::python_operators::python_operands_need;
use super::sibling::{Sibling, code_in};
use crate::language::Language::{Go, Java, Python, Rust, Swift, TypeScript};
use crate::nodes::text_of;

/// Parentheses, with what they hold.
struct Group<'a, 't> {
    place: &'a Sibling<'a, 't>,
    /// Past any further parentheses.
    inner: Node<'t>,
    text: &'a str,
}

pub fn parentheses_have_meaning(place: &Sibling) -> bool {
    const MOST_LAYERS: usize = 8;
    let node = place.parts[place.index];
    let mut inner = node;
    for _ in 0..MOST_LAYERS {
        match code_in(inner)[..] {
            [_, content, _] if inner.kind() == node.kind() => inner = content,
            _ => break,
        }
    }
    let text = text_of(inner, place.source);
    let group = Group { place, inner, text };
    // The outer pair is judged for both.
    let is_doubled = place.is_in(&["parenthesized_expression"]);
    let is_too_deep = inner.kind() == node.kind();
    is_too_deep || (!is_doubled && (group.shields_from_postfix() || group.matters()))
}

impl Group<'_, '_> {
    fn matters(&self) -> bool {
        match self.place.language {
            Python => self.matters_in_python(),
            TypeScript => self.matters_in_typescript(),
            Go => self.matters_in_go(),
            Java => self.matters_in_java(),
            Rust => self.matters_in_rust(),
            Swift => false,
        }
    }

    /// The grammars may hang a postfix on a whole operation, so the text decides.
    fn shields_from_postfix(&self) -> bool {
        let end = self.place.parts[self.place.index].end_byte();
        let after = self.place.source[end..].trim_start_matches([' ', '\t']);
        let has_postfix = after.starts_with(['.', '[', '!'])
            && !after.starts_with("..")
            && !after.starts_with("!=");
        let is_operation = ["binary", "unary"]
            .iter()
            .any(|word| self.inner.kind().starts_with(word));
        has_postfix
            && (is_operation || self.text.contains("?.") && self.place.language == TypeScript)
    }

    fn is_in(&self, parent_kinds: &[&str]) -> bool {
        self.place.is_in(parent_kinds)
    }

    fn holds(&self, kinds: &[&str]) -> bool {
        kinds.contains(&self.inner.kind())
    }

    fn comes_first(&self) -> bool {
        self.place.index == 0 && self.place.parts.len() > 1
    }

    fn operator_of(&self, node: Node) -> &str {
        let operator = node.child_by_field_name("operator");
        operator.map_or("", |operator| text_of(operator, self.place.source))
    }

    /// A name, a literal, a call or the like, which no operator can tear apart.
    fn holds_primary(&self) -> bool {
        let kind = self.inner.kind();
        let ends = ["identifier", "literal", "string", "_access", "invocation"];
        let stems = [
            "call",
            "member",
            "subscript",
            "field",
            "index",
            "selector",
            "attribute",
        ];
        self.inner.child_count() == 0
            || ends.iter().any(|end| kind.ends_with(end))
            || stems.iter().any(|stem| kind.starts_with(stem))
    }

    fn matters_in_python(&self) -> bool {
        let is_test = self.is_in(&["if_statement", "elif_clause", "while_statement"]);
        let is_whole_value =
            self.is_in(&["expression_statement", "assignment", "augmented_assignment"]);
        let is_target = self.comes_first() && self.is_in(&["keyword_argument", "named_expression"]);
        let is_loose = self.holds(&["lambda", "conditional_expression"]);
        match self.inner.kind() {
            "named_expression" => !is_test,
            "yield" => !is_whole_value,
            "as_pattern" | "list_splat" => true,
            // A name that is bound stands bare, but for one in `with`.
            _ if self.is_in(&["as_pattern_target"]) => true,
            "identifier"
                if self.is_in(&["type", "splat_type", "unary_operator", "list_splat"])
                    && self.is_type_parameter() =>
            {
                true
            }
            _ if is_target || self.is_in(&["with_item"]) && self.text.contains(',') => true,
            _ if self.is_in(&["interpolation"]) => {
                self.holds(&["lambda"]) || self.text.starts_with('{')
            }
            _ if self.is_in(&["if_clause", "for_in_clause"]) => is_loose,
            _ if self.is_in(&["conditional_expression"]) => {
                is_loose && self.place.next_kind().is_some()
            }
            _ if self.is_in(&["await", "list_splat", "dictionary_splat"]) => !self.holds_primary(),
            "await" => {
                self.comes_first() && !self.is_in(&["boolean_operator", "comparison_operator"])
            }
            "binary_operator" => python_operands_need(self.place, self.inner),
            _ => is_loose && self.is_in(&["boolean_operator", "not_operator"]),
        }
    }

    fn is_type_parameter(&self) -> bool {
        let above = std::iter::successors(Some(self.place.parent), Node::parent);
        above.take(5).any(|node| node.kind() == "type_parameter")
    }

    fn matters_in_typescript(&self) -> bool {
        let starts_as_statement = ["{", "function", "class", "async function", "let"]
            .iter()
            .any(|start| self.text.starts_with(start));
        let is_operand = self.is_in(&["binary_expression", "unary_expression", "await_expression"]);
        let is_tight_place = self.comes_first()
            && !self.is_in(&[
                "binary_expression",
                "ternary_expression",
                "as_expression",
                "satisfies_expression",
                "sequence_expression",
                "expression_statement",
            ])
            || self.is_in(&["type_assertion", "extends_clause", "update_expression"]);
        match self.inner.kind() {
            "super" | "import" => true,
            "string" | "template_string" if self.is_in(&["expression_statement"]) => true,
            "object" | "array" if self.comes_first() && self.is_in(&["assignment_expression"]) => {
                true
            }
            _ if starts_as_statement
                && (self.place.index == 0
                    || self.is_in(&["arrow_function", "export_statement"])) =>
            {
                true
            }
            _ if self.is_in(&["decorator", "computed_property_name"]) => true,
            "sequence_expression" => !self.is_in(&["expression_statement", "return_statement"]),
            _ if self.is_in(&["new_expression"]) => {
                self.text.contains(['(', '?']) || !self.holds_primary()
            }
            // They end an optional chain.
            _ if is_tight_place => {
                !self.holds_primary() && !self.is_constructor_call() || self.text.contains("?.")
            }
            "arrow_function" | "yield_expression" | "assignment_expression" => {
                is_operand || self.comes_first()
            }
            "as_expression" | "satisfies_expression" | "type_assertion" => is_operand,
            "binary_expression" => self.typescript_operators_clash(),
            _ => {
                self.comes_first()
                    && self.operator_of(self.place.parent) == "**"
                    && !self.holds_primary()
            }
        }
    }

    fn is_constructor_call(&self) -> bool {
        self.holds(&["new_expression", "non_null_expression"]) && self.text.ends_with([')', '!'])
    }

    /// `??` mixes with neither `&&` nor `||`, `in` may end a loop's head, and `<` may open types.
    fn typescript_operators_clash(&self) -> bool {
        let operators = [
            self.operator_of(self.inner),
            self.operator_of(self.place.parent),
        ];
        let is_operand = self.is_in(&["binary_expression"]);
        let mixes =
            operators.contains(&"??") && operators.iter().any(|op| matches!(*op, "&&" | "||"));
        let is_in_declaration = self.is_in(&["variable_declarator", "assignment_expression"]);
        mixes
            || (operators[0] == "in" && is_in_declaration)
            || (is_operand && operators[0] == "<" && operators[1].starts_with(['<', '>']))
            || self.is_in(&["as_expression", "satisfies_expression"])
    }

    fn matters_in_go(&self) -> bool {
        let source = self.place.source;
        let declares = source[self.place.parent.end_byte()..]
            .trim_start()
            .starts_with(":=");
        // In the head of a statement, a brace would open its body.
        let has_braces = self.text.contains('{') && !self.is_in(&["argument_list"]);
        declares
            || has_braces
            || self.is_in(&["defer_statement", "go_statement"])
            || (self.comes_first()
                && self.text.starts_with("<-")
                && !self.is_in(&["binary_expression"]))
    }

    fn matters_in_java(&self) -> bool {
        let is_statement = self.holds(&[
            "assignment_expression",
            "update_expression",
            "method_invocation",
            "object_creation_expression",
        ]);
        let is_receiver = self.comes_first()
            && self.is_in(&["field_access", "method_invocation", "method_reference"]);
        let is_condition =
            self.place.previous_kind() != Some("(") && self.place.next_kind() == Some(";");
        match self.inner.kind() {
            "super" => true,
            _ if self.is_in(&["expression_statement", "switch_label"]) => true,
            _ if self.is_in(&["for_statement"]) => {
                !is_condition && self.place.next_kind() != Some(";") || is_statement
            }
            // The body of a lambda that gives no value must be a statement.
            _ if self.is_in(&["lambda_expression"]) => is_statement,
            // It may be a type or a package.
            "identifier" | "field_access" if is_receiver => true,
            // After a cast, a sign would add or subtract.
            _ if self.is_in(&["cast_expression"]) => self.text.starts_with(['+', '-']),
            "array_creation_expression" | "lambda_expression" | "switch_expression" => {
                self.comes_first()
            }
            "assignment_expression" => self.is_in(&[
                "binary_expression",
                "ternary_expression",
                "unary_expression",
            ]),
            _ => self.is_in(&["update_expression"]) && !self.holds_primary(),
        }
    }

    fn matters_in_rust(&self) -> bool {
        const COMPARISONS: [&str; 6] = ["==", "!=", "<", ">", "<=", ">="];
        let outer_operator = self.operator_of(self.place.parent);
        let is_argument = self.is_in(&["arguments", "array_expression", "tuple_expression"]);
        let is_operand = self.is_in(&[
            "binary_expression",
            "unary_expression",
            "reference_expression",
            "type_cast_expression",
            "range_expression",
        ]);
        let ends_in_type = self.text.contains(" as ") && outer_operator.starts_with('<');
        match self.inner.kind() {
            // A macro wants its format, and the names of its arguments, bare.
            "string_literal" | "assignment_expression" => true,
            _ if self.comes_first() && self.is_in(&["assignment_expression"]) => true,
            // A brace would open a body, or end a statement.
            _ if self.text.contains('{') && !is_argument => true,
            // `(a.f)()` calls a field, `a.f()` a method.
            "field_expression" | "generic_function" => self.is_in(&["call_expression"]),
            "float_literal" => self.comes_first() && self.text.ends_with('.'),
            "range_expression" | "closure_expression" | "return_expression"
            | "break_expression" => is_operand || self.comes_first(),
            "binary_expression" if matches!(self.operator_of(self.inner), "&&" | "||") => {
                self.is_in(&["let_condition"]) || self.place.next_kind() == Some("else")
            }
            "binary_expression" if COMPARISONS.contains(&outer_operator) => {
                ends_in_type || COMPARISONS.contains(&self.operator_of(self.inner))
            }
            _ => {
                let is_receiver = self.comes_first()
                    && !is_operand
                    && !self.is_in(&["expression_statement", "compound_assignment_expr"]);
                ends_in_type || (is_receiver && self.holds(&["type_cast_expression"]))
            }
        }
    }
}
