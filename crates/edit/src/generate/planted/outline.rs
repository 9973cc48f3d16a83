//! A real file, with the functions that a change can be planted in.

use std::ops::{Range, RangeInclusive};
use std::path::Path;

use repobench_patch::internal::{diff, indent_of, is_blank, join_lines};
use repobench_syntax as syntax;
use repobench_syntax::{Language, sources, text_of};
use tree_sitter::{Node, Tree};

use super::function::{FunctionReader, RealFunction};

const FUNCTION_KINDS: [&str; 5] = [
    "function_declaration",
    "function_definition",
    "function_item",
    "method_declaration",
    "method_definition",
];
const USABLE_LINE_COUNTS: RangeInclusive<usize> = 30..=2_500;
const MOST_LINE_BYTES: usize = 400;
const MOST_MOVABLE_ROWS: usize = 40;

pub struct Outline {
    pub path: String,
    pub language: Language,
    pub text: String,
    pub line_count: usize,
    /// Those that stand in no other function, and whose name no other in the file has.
    pub functions: Vec<RealFunction>,
}

impl Outline {
    /// `None` if the file is of no use for a task.
    pub fn read(root: &Path, path: String, language: Language) -> Option<Self> {
        let (mut text, tree) = sources::read(&root.join(&path), language)?;
        if !text.ends_with('\n') {
            text.push('\n');
        }
        let lines = diff::lines(&text);
        let line_count = lines.len();
        if !USABLE_LINE_COUNTS.contains(&line_count) || lines.iter().any(|line| is_unwieldy(line)) {
            return None;
        }
        let reader = FunctionReader {
            language,
            text: &text,
            lines: &lines,
        };
        let functions = usable_functions(&reader, &tree);
        if functions.is_empty() {
            return None;
        }
        Some(Self {
            path,
            language,
            text,
            line_count,
            functions,
        })
    }

    pub fn lines(&self, rows: &Range<usize>) -> String {
        join_lines(self.text.lines().skip(rows.start).take(rows.len()))
    }

    /// With its line end. Empty below the last line.
    pub fn line(&self, row: usize) -> String {
        self.lines(&(row..row + 1))
    }

    pub fn margin(&self, row: usize) -> String {
        indent_of(&self.line(row)).to_owned()
    }

    /// A whole line with this statement, indented like the line at `row`.
    pub fn statement(&self, row: usize, code: &str) -> String {
        let terminator = match self.language {
            Language::Python | Language::Go | Language::Swift => "",
            _ => ";",
        };
        format!("{}{code}{terminator}\n", self.margin(row))
    }

    /// The name as this language would spell a function's.
    pub fn function_name(&self, snake_case: &str) -> String {
        match self.language {
            Language::Python | Language::Rust => snake_case.to_owned(),
            _ => heck::AsLowerCamelCase(snake_case).to_string(),
        }
    }

    /// Blank lines on both sides leave no doubt which comments are the function's own.
    pub fn is_movable(&self, function: &RealFunction) -> bool {
        let Range { start, end } = function.rows;
        let below = self.line(end);
        start > 0
            && is_blank(&self.line(start - 1))
            && (is_blank(&below) || below.trim() == "}")
            && function.is_plain
            && function.rows.len() <= MOST_MOVABLE_ROWS
    }
}

fn is_unwieldy(line: &str) -> bool {
    line.len() > MOST_LINE_BYTES || line.contains('\r')
}

fn is_function(node: &Node) -> bool {
    FUNCTION_KINDS.contains(&node.kind())
}

fn usable_functions(reader: &FunctionReader, tree: &Tree) -> Vec<RealFunction> {
    let mut functions = Vec::new();
    let mut names = Vec::new();
    syntax::walk(tree.root_node(), |node, ancestors| {
        if is_function(&node) {
            let name = node.child_by_field_name("name");
            names.extend(name.map(|name| text_of(name, reader.text)));
            if !ancestors.iter().any(is_function) {
                functions.extend(reader.read(node, ancestors));
            }
        }
        true
    });
    functions.retain(|function| names.iter().filter(|&&name| name == function.name).count() == 1);
    functions
}
