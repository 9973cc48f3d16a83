//! Tree-sitter parsing with bounded work.

use std::cell::RefCell;
use std::ops::ControlFlow;

use tree_sitter::{InputEdit, Node, ParseOptions, ParseState, Parser, Point, Tree};

use crate::language::Language;
use crate::nodes::children;
use crate::python_lines;

/// Work is counted in steps, not seconds, so that a verdict does not depend on the machine.
const STEPS_FOR_ANY_TEXT: usize = 1_000;
/// Real code needs one step for 100 bytes.
const BYTES_PER_FURTHER_STEP: usize = 10;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// Gives `None` when the text takes far more work than real code of its size.
pub fn parse(language: Language, source: &str) -> Option<Tree> {
    parse_from(&grammar(language), source, None)
}

/// As `parse`, for TypeScript with JSX.
pub fn parse_tsx(source: &str) -> Option<Tree> {
    parse_from(&tree_sitter_typescript::LANGUAGE_TSX.into(), source, None)
}

/// Parses `source`, reusing the start and end that it shares with a text that is parsed already.
pub fn reparse(
    language: Language,
    source: &str,
    old_source: &str,
    old_tree: &Tree,
) -> Option<Tree> {
    let mut tree = old_tree.clone();
    tree.edit(&edit_between(old_source.as_bytes(), source.as_bytes()));
    parse_from(&grammar(language), source, Some(&tree))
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
    let Some(tree) = parse(language, source) else {
        return Some(1);
    };
    match first_error_line(&tree) {
        None if language == Language::Python => python_lines::logical_starts(source).err(),
        line => line,
    }
}

fn parse_from(
    grammar: &tree_sitter::Language,
    source: &str,
    old_tree: Option<&Tree>,
) -> Option<Tree> {
    let mut steps_left = STEPS_FOR_ANY_TEXT + source.len() / BYTES_PER_FURTHER_STEP;
    PARSER.with_borrow_mut(|parser| {
        parser
            .set_language(grammar)
            .expect("the grammars are built with this library");
        parser.parse_with_options(
            &mut |offset, _| source.as_bytes().get(offset..).unwrap_or_default(),
            old_tree,
            Some(
                ParseOptions::new().progress_callback(&mut |_: &ParseState| spend(&mut steps_left)),
            ),
        )
    })
}

fn grammar(language: Language) -> tree_sitter::Language {
    match language {
        Language::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
        Language::Go => tree_sitter_go::LANGUAGE.into(),
        Language::Swift => tree_sitter_swift::LANGUAGE.into(),
        Language::Python => tree_sitter_python::LANGUAGE.into(),
        Language::Java => tree_sitter_java::LANGUAGE.into(),
        Language::Rust => tree_sitter_rust::LANGUAGE.into(),
    }
}

fn spend(steps_left: &mut usize) -> ControlFlow<()> {
    *steps_left = steps_left.saturating_sub(1);
    if *steps_left == 0 {
        ControlFlow::Break(())
    } else {
        ControlFlow::Continue(())
    }
}

/// One edit that spans every difference. It takes whole lines, for a token's meaning can depend
/// on the indentation before it.
fn edit_between(old: &[u8], new: &[u8]) -> InputEdit {
    let shared_head = count_shared(old.iter(), new.iter());
    let shared_tail = count_shared(
        old[shared_head..].iter().rev(),
        new[shared_head..].iter().rev(),
    );
    let start_byte = memchr::memrchr(b'\n', &old[..shared_head]).unwrap_or(0);
    let kept_tail = match memchr::memchr(b'\n', &old[old.len() - shared_tail..]) {
        Some(rest_of_line) => shared_tail - rest_of_line,
        None => 0,
    };
    let old_end_byte = old.len() - kept_tail;
    let new_end_byte = new.len() - kept_tail;
    InputEdit {
        start_byte,
        old_end_byte,
        new_end_byte,
        start_position: point_after(&old[..start_byte]),
        old_end_position: point_after(&old[..old_end_byte]),
        new_end_position: point_after(&new[..new_end_byte]),
    }
}

fn count_shared<'a>(old: impl Iterator<Item = &'a u8>, new: impl Iterator<Item = &'a u8>) -> usize {
    old.zip(new).take_while(|(old, new)| old == new).count()
}

fn point_after(text: &[u8]) -> Point {
    let row = memchr::memchr_iter(b'\n', text).count();
    let column = text.iter().rev().take_while(|&&byte| byte != b'\n').count();
    Point::new(row, column)
}
