//! Reads the arguments of macros, which the grammar leaves as bare tokens.

use std::ops::Range;

use repobench_syntax::{identifiers, text_of};
use tree_sitter::Node;

use super::names::{Item, Scope, Space, Visibility};

/// The standard library's macros whose arguments are expressions and patterns. What another macro
/// does with a name is its own affair.
const TAKE_EXPRESSIONS: &str = "assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne \
    dbg eprint eprintln format format_args matches panic print println todo unimplemented \
    unreachable vec write writeln";
const ITEM_KEYWORDS: [&str; 10] = [
    "const", "enum", "fn", "mod", "ref", "static", "struct", "trait", "type", "union",
];

pub struct TokenPath<'t> {
    pub names: Vec<Node<'t>>,
    pub space: Space,
    /// Whether it cannot be a field, a label or a variable that the tokens bind.
    pub is_certain: bool,
}

pub fn takes_expressions(invocation: Node, text: &str) -> bool {
    let name = invocation
        .child_by_field_name("macro")
        .map(|name| text_of(name, text));
    TAKE_EXPRESSIONS.split(' ').any(|known| Some(known) == name)
}

/// The paths among the tokens of one pair of brackets.
pub fn paths_in<'t>(tokens: &[Node<'t>], text: &str) -> Vec<TokenPath<'t>> {
    let word = |at: usize| tokens.get(at).map_or("", |&token| text_of(token, text));
    let is_name = |at: usize| {
        let kind = tokens.get(at).map(Node::kind);
        matches!(kind, Some("identifier" | "crate" | "self" | "super"))
    };
    let mut paths = Vec::new();
    for start in (0..tokens.len()).filter(|&at| is_name(at)) {
        let before = |tokens: usize| start.checked_sub(tokens).map_or("", word);
        let is_global =
            before(1) == "::" && before(2) != ">" && !start.checked_sub(2).is_some_and(is_name);
        if matches!(before(1), "." | "::" | "'") && !is_global {
            continue;
        }
        let mut end = start + 1;
        while word(end) == "::" && is_name(end + 1) {
            end += 2;
        }
        let names = Vec::from_iter(tokens[start..end].iter().step_by(2).copied());
        let next = word(end);
        if next == ":" || (word(start) == "self" && names.len() == 1) {
            continue;
        }
        let is_plain_word = names.len() == 1 && !word(start).starts_with(char::is_uppercase);
        paths.push(TokenPath {
            names,
            space: match next {
                "!" => Space::Macro,
                _ if is_plain_word || next.starts_with('(') => Space::Value,
                _ => Space::TypeOrValue,
            },
            is_certain: !is_global
                && next != "="
                && (!is_plain_word || next.starts_with(['(', '!'])),
        });
    }
    paths
}

/// For a macro that stands among items, such as `cfg_if!`, and most likely passes them on.
pub fn bind_items_in(tokens: &[Node], text: &str, scope: &mut Scope) {
    let words = Vec::from_iter(tokens.iter().map(|&token| text_of(token, text)));
    let has_path = words
        .iter()
        .any(|word| word.starts_with("[path") || word.starts_with("[cfg_attr"));
    for (at, three) in words.windows(3).enumerate() {
        let item = match three {
            _ if tokens[at + 1].kind() != "identifier" => continue,
            ["mod", _, ";"] if !has_path => Item::FileModule {
                path: None,
                shares_macros: false,
            },
            [keyword, ..] if ITEM_KEYWORDS.contains(keyword) => Item::Unclear,
            _ => continue,
        };
        scope.bind(three[1], item, Visibility::Crate);
    }
}

/// The bytes of the names that a format string may capture, as in `{name}` and `{:width$}`.
pub fn captures(literal: Node, text: &str) -> Vec<Range<usize>> {
    let string = text_of(literal, text);
    let bytes_of = |word: &str| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        start..start + word.len()
    };
    let is_captured = |bytes: &Range<usize>| {
        text[..bytes.start].ends_with('{') || text[bytes.end..].starts_with('$')
    };
    identifiers(string)
        .map(bytes_of)
        .filter(is_captured)
        .collect()
}
