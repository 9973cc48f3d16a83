//! The differences between two syntax trees that carry no meaning. Changing one changes verdicts: raise the edition.

use std::borrow::Cow;

use tree_sitter::Node;

use super::Language::{self, Go, Java, Python, Rust, Swift, TypeScript};
use super::{children, is_comment, is_word_char, text_of};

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
pub struct Place<'a, 't> {
    pub language: Language,
    pub source: &'a str,
    pub parent: Node<'t>,
    pub parts: &'a [Node<'t>],
    pub index: usize,
}

impl Place<'_, '_> {
    pub fn role(&self) -> Role {
        let node = self.parts[self.index];
        let parent = self.parent.kind();
        let ignored_if = |forgiven: bool| {
            if forgiven {
                Role::Ignored
            } else {
                Role::Counts
            }
        };
        match (self.language, node.kind()) {
            (_, ",") => ignored_if(self.comma_is_optional()),
            (_, ";") => ignored_if(self.semicolon_is_optional()),
            (_, "empty_statement") => ignored_if(
                [
                    "program",
                    "statement_block",
                    "block",
                    "statement_list",
                    "source_file",
                ]
                .contains(&parent),
            ),
            (_, "parenthesized_expression") if !self.parentheses_have_meaning(node) => {
                Role::Brackets
            }
            (Python, "(" | ")") => ignored_if(
                [
                    "import_from_statement",
                    "tuple",
                    "tuple_pattern",
                    "with_clause",
                ]
                .contains(&parent),
            ),
            (Swift, "tuple_expression") if code_in(node).len() == 3 => Role::Brackets,
            (TypeScript, "formal_parameters")
                if parent == "arrow_function" && code_in(node).len() == 3 =>
            {
                Role::Brackets
            }
            (TypeScript, "required_parameter") if node.child_count() == 1 => Role::Wrapper,
            (Rust, "expression_statement") => Role::Wrapper,
            (Rust, "block")
                if ["closure_expression", "match_arm"].contains(&parent)
                    && is_one_expression(node) =>
            {
                Role::Brackets
            }
            _ => Role::Counts,
        }
    }

    fn kind_at(&self, offset: isize) -> Option<&str> {
        self.parts
            .get(self.index.checked_add_signed(offset)?)
            .map(Node::kind)
    }

    fn comma_is_optional(&self) -> bool {
        let parent = self.parent.kind();
        if self.language == TypeScript && ["interface_body", "object_type"].contains(&parent) {
            return true;
        }
        let is_trailing = matches!(self.kind_at(1), None | Some(")" | "]" | "}" | ">"));
        if !is_trailing || matches!(self.kind_at(-1), Some("," | "[" | "(" | "{")) {
            return false;
        }
        let may_make_a_tuple = match self.language {
            Python => parent == "subscript",
            Rust => {
                ["tuple_type", "tuple_pattern"].contains(&parent) || self.is_bare_group_in_macro()
            }
            // Java takes a trailing comma only where its grammar does.
            _ => false,
        };
        !may_make_a_tuple || self.parts.iter().filter(|part| part.kind() == ",").count() > 1
    }

    /// In a macro's arguments, `(x,)` is a tuple while `f(x,)` is a call.
    fn is_bare_group_in_macro(&self) -> bool {
        let before = self.source[..self.parent.start_byte()].trim_end();
        self.parent.kind() == "token_tree"
            && self.kind_at(1) == Some(")")
            && !before.ends_with(|c| is_word_char(c) || c == '!')
    }

    fn semicolon_is_optional(&self) -> bool {
        let parent = self.parent.kind();
        match self.language {
            TypeScript | Go => ![
                "for_statement",
                "for_clause",
                "if_statement",
                "empty_statement",
            ]
            .contains(&parent),
            Swift | Python => true,
            Java => ["class_body", "interface_body", "program"].contains(&parent),
            Rust => {
                let rest = self.source[self.parent.end_byte()..].trim_start();
                parent == "expression_statement"
                    && match self.kind_at(-1).unwrap_or_default() {
                        "return_expression" | "break_expression" | "continue_expression" => true,
                        "for_expression" | "while_expression" => true,
                        // At the end of a block the semicolon throws the value away.
                        "if_expression" | "match_expression" => !rest.starts_with(['}', '/']),
                        _ => false,
                    }
            }
        }
    }

    fn parentheses_have_meaning(&self, node: Node) -> bool {
        let parent = self.parent.kind();
        match self.language {
            // `(a.f)()` calls a field, `a.f()` a method.
            Rust => {
                parent == "call_expression"
                    && node
                        .named_child(0)
                        .is_some_and(|n| n.kind() == "field_expression")
            }
            // They end an optional chain.
            TypeScript => {
                self.index == 0 && self.parts.len() > 1 && text_of(node, self.source).contains("?.")
            }
            Java => parent == "expression_statement",
            Go => ["defer_statement", "go_statement"].contains(&parent),
            Swift | Python => false,
        }
    }
}

fn code_in(node: Node<'_>) -> Vec<Node<'_>> {
    children(node)
        .into_iter()
        .filter(|child| !is_comment(child.kind()))
        .collect()
}

fn is_one_expression(block: Node) -> bool {
    let [_, only, _] = code_in(block)[..] else {
        return false;
    };
    if only.kind() != "expression_statement" {
        return !only.kind().ends_with("_declaration") && !only.kind().ends_with("_item");
    }
    let parts = code_in(only);
    parts.len() == 1
        || [
            "return_expression",
            "break_expression",
            "continue_expression",
        ]
        .contains(&parts[0].kind())
}

/// Kinds that are one thing written with and without parentheses share a name.
pub fn kind<'t>(language: Language, node: Node<'t>) -> &'t str {
    match (language, node.kind()) {
        (Python, "expression_list") => "tuple",
        (Python, "pattern_list") => "tuple_pattern",
        (_, kind) => kind,
    }
}

/// A string literal in a form that does not depend on its quotes.
pub fn string_value<'a>(language: Language, node: Node, source: &'a str) -> Option<Cow<'a, str>> {
    let text = text_of(node, source);
    let value = match (language, node.kind()) {
        (Python, "string") if node.is_named() => {
            let (prefix, quoted) = text.split_at(text.find(['"', '\''])?);
            let width =
                if quoted.len() >= 6 && ["\"\"\"", "'''"].iter().any(|q| quoted.starts_with(q)) {
                    3
                } else {
                    1
                };
            let (prefix, content) = (
                prefix.to_lowercase(),
                quoted.get(width..quoted.len().checked_sub(width)?)?,
            );
            let content = if prefix.contains('r') {
                content.to_owned()
            } else {
                unescape_quotes(content)
            };
            format!("{prefix}\"{content}")
        }
        (TypeScript, "template_string") if text.contains("${") => return None,
        (TypeScript, "string" | "template_string") | (Go, "interpreted_string_literal")
            if node.is_named() =>
        {
            format!(
                "\"{}",
                unescape_quotes(text.get(1..text.len().checked_sub(1)?)?)
            )
        }
        (Go, "raw_string_literal") => format!("\"{}", text.trim_matches('`').replace('\\', "\\\\")),
        (Rust, "string_literal" | "raw_string_literal") => {
            let (open, close) = (text.find('"')?, text.rfind('"')?);
            let (prefix, content) = (&text[..open], text.get(open + 1..close)?);
            let content = if prefix.contains('r') {
                content.replace('\\', "\\\\")
            } else {
                unescape_quotes(content)
            };
            format!("{}\"{content}", prefix.replace(['r', '#'], ""))
        }
        (Java | Swift, kind) if kind.ends_with("string_literal") => return Some(text.into()),
        _ => return None,
    };
    Some(value.replace("\r\n", "\n").into())
}

fn unescape_quotes(content: &str) -> String {
    let mut value = String::with_capacity(content.len());
    let mut chars = content.chars();
    while let Some(c) = chars.next() {
        let escaped = if c == '\\' { chars.next() } else { None };
        if !matches!(escaped, Some('"' | '\'' | '`')) {
            value.push(c);
        }
        value.extend(escaped);
    }
    value
}

/// A comment's words, each with the marker that opens the comment, so that wrapping is free and `///` is not `//`.
pub fn comment_words(comment: &str) -> impl Iterator<Item = (&str, &str)> {
    let markers = ["///", "//!", "//", "/**", "/*!", "/*", "#"];
    let marker = markers
        .into_iter()
        .find(|marker| comment.starts_with(marker))
        .unwrap_or_default();
    let is_block = marker.starts_with("/*");
    let body = &comment[marker.len()..];
    let body = if is_block {
        body.strip_suffix("*/").unwrap_or(body)
    } else {
        body
    };
    body.lines()
        .map(move |line| {
            line.trim_start()
                .strip_prefix('*')
                .filter(|_| is_block)
                .unwrap_or(line)
        })
        .flat_map(str::split_whitespace)
        .map(move |word| (marker, word))
}
