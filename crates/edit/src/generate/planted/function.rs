//! What a real function offers to plant a change in: its statements, calls and closing lines.

use std::ops::Range;

use repobench_patch::internal::is_blank;
use repobench_syntax as syntax;
use repobench_syntax::{BLOCKS, Language, children, is_comment, text_of};
use tree_sitter::Node;

use super::call::Call;
use super::rows::{rows_of, stands_alone};

/// Nodes that hold a function with its decorators or its `export`.
const WRAPPER_KINDS: [&str; 2] = ["decorated_definition", "export_statement"];
const STATEMENT_LIST_KINDS: [&str; 2] = ["statement_list", "statements"];
const RECEIVERS: [&str; 2] = ["self", "cls"];
/// How comments, attributes and decorators start.
const ANNOTATION_MARKS: [&str; 5] = ["//", "#", "/*", "*", "@"];
/// How a line may go on with the statement above: a chained call, `else`, `catch` or `finally`.
const CONTINUATION_MARKS: [char; 4] = ['.', 'e', 'c', 'f'];

/// A function that starts and ends its own lines, as do the statements of its body.
pub struct RealFunction {
    pub name: String,
    /// Its rows, with the comments and attributes above it.
    pub rows: Range<usize>,
    /// Identifies what it stands in.
    pub container: usize,
    /// The rows of the statements directly in its body, a docstring left out. Never empty.
    pub statements: Vec<Range<usize>>,
    pub parameters: Vec<String>,
    pub calls: Vec<Call>,
    /// Rows that hold only the end of a block (in Python, of brackets), with code right below.
    pub closers: Vec<usize>,
    /// No string in it spans lines, and no comment opens or closes its body.
    pub is_plain: bool,
}

impl RealFunction {
    /// From its first statement to its last.
    pub fn body_rows(&self) -> Range<usize> {
        self.statements[0].start..self.statements[self.statements.len() - 1].end
    }
}

/// Reads the functions of one file.
pub struct FunctionReader<'a> {
    pub language: Language,
    pub text: &'a str,
    pub lines: &'a [&'a str],
}

impl FunctionReader<'_> {
    pub fn read<'t>(&self, node: Node<'t>, ancestors: &[Node<'t>]) -> Option<RealFunction> {
        let mut outwards = ancestors.iter().rev().copied();
        let mut whole = node;
        let mut container = outwards.next()?;
        if WRAPPER_KINDS.contains(&container.kind()) {
            whole = container;
            container = outwards.next()?;
        }
        let body = node.child_by_field_name("body")?;
        let statements = self.statements(body);
        let all_stand_alone = stands_alone(whole, self.lines)
            && statements
                .iter()
                .all(|&part| stands_alone(part, self.lines));
        if statements.is_empty() || !all_stand_alone {
            return None;
        }
        let mut function = RealFunction {
            name: text_of(node.child_by_field_name("name")?, self.text).to_owned(),
            rows: self.rows_with_annotations(whole),
            container: container.id(),
            statements: statements.into_iter().map(rows_of).collect(),
            parameters: Vec::new(),
            calls: Vec::new(),
            closers: Vec::new(),
            is_plain: true,
        };
        syntax::walk(node, |part, outer| {
            let parent_kind = outer.last().map_or("", |parent| parent.kind());
            self.note(&mut function, part, parent_kind, body);
            !is_macro_input(part)
        });
        Some(function)
    }

    fn statements<'t>(&self, body: Node<'t>) -> Vec<Node<'t>> {
        let list = children(body)
            .into_iter()
            .find(|part| STATEMENT_LIST_KINDS.contains(&part.kind()));
        let mut statements = children(list.unwrap_or(body));
        statements.retain(|part| part.is_named() && !is_comment(part.kind()));
        if self.language == Language::Python && statements.first().is_some_and(is_bare_string) {
            statements.remove(0);
        }
        statements
    }

    fn rows_with_annotations(&self, node: Node) -> Range<usize> {
        let mut rows = rows_of(node);
        while rows.start > 0 && is_annotation(self.lines[rows.start - 1]) {
            rows.start -= 1;
        }
        rows
    }

    /// Records what one node inside the function is good for.
    fn note(&self, function: &mut RealFunction, part: Node, parent_kind: &str, body: Node) {
        let body_rows = function.body_rows();
        if part.end_byte() < body.start_byte()
            && let Some(name) = self.parameter_name(part, parent_kind)
        {
            function.parameters.push(name.to_owned());
        }
        if self.spoils_plainness(part, &body_rows) {
            function.is_plain = false;
        }
        if is_macro_input(part) {
            let calls = Call::possible_in_macro(part, self.text);
            function.calls.extend(calls);
        } else if let Some(call) = Call::of(part, self.text) {
            function.calls.push(call);
        }
        if self.is_closer(part.kind(), parent_kind)
            && body_rows.contains(&part.start_position().row)
            && self.is_alone_amid_code(part)
        {
            function.closers.push(part.start_position().row);
        }
    }

    fn parameter_name(&self, part: Node, parent_kind: &str) -> Option<&str> {
        let is_name = part.kind().ends_with("identifier") && part.kind() != "type_identifier";
        let name = text_of(part, self.text);
        let is_usable = name.len() > 1 && !RECEIVERS.contains(&name);
        (is_name && parent_kind.contains("param") && is_usable).then_some(name)
    }

    fn spoils_plainness(&self, part: Node, body_rows: &Range<usize>) -> bool {
        let kind = part.kind();
        let rows = rows_of(part);
        let is_docstring = self.language == Language::Python && rows.end <= body_rows.start;
        let is_long_string = rows.len() > 1 && kind.contains("string") && !is_docstring;
        let is_outer_comment = is_comment(kind) && !body_rows.contains(&rows.start);
        is_long_string || is_outer_comment
    }

    fn is_closer(&self, kind: &str, parent_kind: &str) -> bool {
        if self.language == Language::Python {
            return [")", "]", "}"].contains(&kind);
        }
        kind == "}" && (BLOCKS.contains(&parent_kind) || parent_kind.ends_with("_statement"))
    }

    fn is_alone_amid_code(&self, closer: Node) -> bool {
        let rows = rows_of(closer);
        let below = self.lines.get(rows.end).copied();
        self.lines[rows.start].trim() == closer.kind()
            && below.is_some_and(starts_afresh)
            && !is_annotation(self.lines[rows.start - 1])
    }
}

fn is_macro_input(node: Node) -> bool {
    node.kind() == "token_tree"
}

fn is_bare_string(statement: &Node) -> bool {
    let first = statement.child(0);
    first.is_some_and(|first| first.kind() == "string")
}

fn is_annotation(line: &str) -> bool {
    let line = line.trim_start();
    ANNOTATION_MARKS.iter().any(|mark| line.starts_with(mark))
}

/// Whether the line is code, and surely no part of the statement above it.
fn starts_afresh(line: &str) -> bool {
    !is_blank(line) && !is_annotation(line) && !line.trim_start().starts_with(CONTINUATION_MARKS)
}
