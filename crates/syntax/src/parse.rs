//! Tree-sitter parsing with bounded work, and tree walks that do not recurse.

use std::cell::RefCell;
use std::ops::ControlFlow;

use tree_sitter::{InputEdit, Node, ParseOptions, ParseState, Parser, Point, Tree};

use super::{Language, python_lines};

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

fn grammar(language: Language) -> tree_sitter::Language {
    match language {
        Language::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        Language::Go => tree_sitter_go::LANGUAGE,
        Language::Swift => tree_sitter_swift::LANGUAGE,
        Language::Python => tree_sitter_python::LANGUAGE,
        Language::Java => tree_sitter_java::LANGUAGE,
        Language::Rust => tree_sitter_rust::LANGUAGE,
    }
    .into()
}

/// Gives `None` when the text takes far more work than real code of its size.
pub fn parse(language: Language, source: &str) -> Option<Tree> {
    parse_from(language, source, None)
}

/// Parses `source`, reusing the start and end that it shares with a text that is parsed already.
pub fn reparse(
    language: Language,
    source: &str,
    old_source: &str,
    old_tree: &Tree,
) -> Option<Tree> {
    let (old, new) = (old_source.as_bytes(), source.as_bytes());
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let tail = old[start..]
        .iter()
        .rev()
        .zip(new[start..].iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let point = |text: &[u8]| {
        Point::new(
            memchr::memchr_iter(b'\n', text).count(),
            text.iter().rev().take_while(|&&byte| byte != b'\n').count(),
        )
    };
    // Whole lines, for a token's meaning can depend on the indentation before it.
    let start = memchr::memrchr(b'\n', &old[..start]).unwrap_or(0);
    let tail = memchr::memchr(b'\n', &old[old.len() - tail..]).map_or(0, |skipped| tail - skipped);
    let (old_end_byte, new_end_byte) = (old.len() - tail, new.len() - tail);
    let mut tree = old_tree.clone();
    tree.edit(&InputEdit {
        start_byte: start,
        old_end_byte,
        new_end_byte,
        start_position: point(&old[..start]),
        old_end_position: point(&old[..old_end_byte]),
        new_end_position: point(&new[..new_end_byte]),
    });
    parse_from(language, source, Some(&tree))
}

fn parse_from(language: Language, source: &str, old_tree: Option<&Tree>) -> Option<Tree> {
    // Steps, not seconds, so that a verdict does not depend on the machine. Real code needs one for 100 bytes.
    let mut steps_left = 1_000 + source.len() / 10;
    let mut spend = |_: &ParseState| {
        steps_left = steps_left.saturating_sub(1);
        if steps_left == 0 {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    PARSER.with_borrow_mut(|parser| {
        parser
            .set_language(&grammar(language))
            .expect("the grammars are built with this library");
        parser.parse_with_options(
            &mut |offset, _| source.as_bytes().get(offset..).unwrap_or_default(),
            old_tree,
            Some(ParseOptions::new().progress_callback(&mut spend)),
        )
    })
}

/// The line, from 1, of the first thing that the grammar rejects.
pub fn first_error_line(tree: &Tree) -> Option<usize> {
    let mut node = tree.root_node();
    if !node.has_error() {
        return None;
    }
    while let Some(child) = children(node).into_iter().find(Node::has_error) {
        node = child;
    }
    Some(node.start_position().row + 1)
}

/// The first line that the grammar, or Python's rules of indentation, reject.
pub fn syntax_error_line(language: Language, source: &str) -> Option<usize> {
    let indentation = || {
        (language == Language::Python)
            .then(|| python_lines::logical_starts(source).err())
            .flatten()
    };
    parse(language, source)
        .map_or(Some(1), |tree| first_error_line(&tree))
        .or_else(indentation)
}

pub fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).collect()
}

pub fn text_of<'a>(node: Node<'_>, source: &'a str) -> &'a str {
    source.get(node.byte_range()).unwrap_or_default()
}

/// Visits nodes in source order with their ancestors, outermost first. `visit` says whether to go inside.
pub fn walk<'t>(root: Node<'t>, mut visit: impl FnMut(Node<'t>, &[Node<'t>]) -> bool) {
    let mut cursor = root.walk();
    let mut ancestors = Vec::new();
    loop {
        let node = cursor.node();
        if visit(node, &ancestors) && cursor.goto_first_child() {
            ancestors.push(node);
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
            ancestors.pop();
        }
    }
}
