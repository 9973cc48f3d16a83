//! Something that another file can use, and the snippet that shows it.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use repobench_syntax::children;
use tree_sitter::Node;

/// A longer class is shown by its members' first lines, as in the official rows.
const MOST_SNIPPET_LINES: usize = 200;
/// How far past its first line a declaration's head is shown.
const MOST_FURTHER_HEAD_LINES: usize = 12;

pub struct Definition {
    pub name: String,
    pub snippet: String,
    /// What the snippet adds to a prompt. Many rows share it, so it is counted once.
    pub tokens: OnceLock<usize>,
}

impl Definition {
    /// `outline` picks the lines that stand for a definition too long to show. If it picks none,
    /// the whole is shown after all.
    pub fn new(name: &str, node: Node, text: &str, outline: impl FnOnce() -> Vec<usize>) -> Self {
        let before_indentation = text[..node.start_byte()].trim_end_matches([' ', '\t']);
        let whole = &text[before_indentation.len()..node.end_byte()];
        let first_line = node.start_position().row;
        let is_long = node.end_position().row - first_line >= MOST_SNIPPET_LINES;
        let outline = if is_long { outline() } else { Vec::new() };
        let snippet = if outline.is_empty() {
            whole.to_owned()
        } else {
            only_lines(whole, first_line, &outline)
        };
        Self {
            name: name.to_owned(),
            snippet,
            tokens: OnceLock::new(),
        }
    }
}

/// The first lines of a declaration and of each member of its body, and its last line.
pub fn outline_of(declaration: Node) -> Vec<usize> {
    let Some(body) = declaration.child_by_field_name("body") else {
        return Vec::new();
    };
    let members = children(body)
        .into_iter()
        .filter(|member| member.is_named() && !member.is_extra());
    let heads = members.flat_map(head_lines);
    let mut lines = Vec::from_iter(head_lines(declaration).chain(heads));
    lines.push(declaration.end_position().row);
    lines.sort_unstable();
    lines
}

fn only_lines(text: &str, first_line: usize, wanted: &[usize]) -> String {
    let kept: Vec<&str> = (first_line..)
        .zip(text.lines())
        .filter(|(line, _)| wanted.binary_search(line).is_ok())
        .map(|(_, text)| text)
        .collect();
    kept.join("\n")
}

/// The lines from a declaration's start to where its body opens.
pub fn head_lines(declaration: Node) -> RangeInclusive<usize> {
    let first = declaration.start_position().row;
    let last = declaration
        .child_by_field_name("body")
        .and_then(|body| body.prev_sibling())
        .map_or(first, |before_body| before_body.end_position().row);
    first..=last.min(first + MOST_FURTHER_HEAD_LINES)
}
