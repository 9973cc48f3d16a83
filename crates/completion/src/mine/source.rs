//! What mining needs to know of one file, so that its tree can go.

use std::ops::Range;

use repobench_syntax::{Language, text_of};
use tree_sitter::Node;

use super::definition::Definition;
use super::go::names::GoNames;
use super::java::names::JavaNames;
use super::python::names::PythonNames;
use super::rust::names::RustNames;
use super::typescript::names::TypeScriptNames;
use crate::paths::count_shared_parts;

pub struct Source {
    pub path: String,
    pub text: String,
    pub definitions: Vec<Definition>,
    pub lines: Lines,
    pub names: Names,
}

pub enum Names {
    Python(PythonNames),
    Java(JavaNames),
    TypeScript(TypeScriptNames),
    Go(GoNames),
    Rust(RustNames),
}

/// Which of a file's lines are of which kind, noted in source order.
#[derive(Default)]
pub struct Lines {
    /// The lines that are lifted out as imports.
    pub imports: Vec<Range<usize>>,
    /// The lines that hold a name and start outside any string or comment.
    pub code: Vec<usize>,
    /// The lines that give a new function, type or test its name.
    pub new_names: Vec<usize>,
    /// The lines of tests that stand in a file of other code.
    pub tests: Vec<Range<usize>>,
    /// Where the latest string or comment that spans lines ends.
    end_of_long_text: Option<usize>,
}

impl Source {
    pub fn language(&self) -> Language {
        match self.names {
            Names::Python(_) => Language::Python,
            Names::Java(_) => Language::Java,
            Names::TypeScript(_) => Language::TypeScript,
            Names::Go(_) => Language::Go,
            Names::Rust(_) => Language::Rust,
        }
    }
}

impl Lines {
    pub fn note_name(&mut self, line: usize) {
        let starts_in_code = self.end_of_long_text.is_none_or(|end| line > end);
        if starts_in_code && self.code.last() != Some(&line) {
            self.code.push(line);
        }
    }

    pub fn note_new_name(&mut self, name: Node) {
        self.new_names.push(name.start_position().row);
    }

    /// For a string or a comment.
    pub fn note_text(&mut self, node: Node) {
        if spans_lines(node) {
            self.end_of_long_text = self.end_of_long_text.max(Some(node.end_position().row));
        }
    }

    pub fn all_imports(&self) -> impl Iterator<Item = usize> {
        self.imports.iter().cloned().flatten()
    }
}

pub fn lines_of(node: Node) -> Range<usize> {
    node.start_position().row..node.end_position().row + 1
}

fn spans_lines(node: Node) -> bool {
    lines_of(node).len() > 1
}

pub fn is_field(node: Node, field: &str, parent: Node) -> bool {
    parent.child_by_field_name(field) == Some(node)
}

/// The text of a string literal without escapes.
pub fn unquoted<'a>(literal: Node, text: &'a str) -> &'a str {
    text_of(literal, text).trim_matches(['"', '\'', '`'])
}

/// Of several items, the one whose file shares the most folders with `path`, if just one does.
pub fn nearest<'a, T>(
    items: &'a [T],
    path: &str,
    source_of: impl Fn(&T) -> &'a Source,
) -> Option<&'a T> {
    let mut best = None;
    let mut most_shared = None;
    for item in items {
        let shared = Some(count_shared_parts(&source_of(item).path, path));
        if shared > most_shared {
            most_shared = shared;
            best = Some(item);
        } else if shared == most_shared {
            best = None;
        }
    }
    best
}
