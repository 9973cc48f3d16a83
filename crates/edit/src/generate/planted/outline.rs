//! What a real file offers to plant a change in: its functions, their statements, calls and closing lines.

use std::ops::Range;

use repobench_patch::internal::{diff, is_blank};
use repobench_syntax as syntax;
use repobench_syntax::{
    BLOCKS, Language, children, identifiers, is_comment, is_word_char, text_of,
};
use tree_sitter::{Node, Tree};

const FUNCTIONS: [&str; 5] = [
    "function_declaration",
    "function_definition",
    "function_item",
    "method_declaration",
    "method_definition",
];
const CALLS: [&str; 3] = ["call", "call_expression", "method_invocation"];

/// A function that starts and ends its own lines, and whose name no other in the file has.
pub struct Function {
    pub name: String,
    /// Its rows, with the comments and attributes above it.
    pub rows: Range<usize>,
    /// Identifies what it stands in.
    pub container: usize,
    /// The rows of the statements directly in its body, a docstring left out.
    pub statements: Vec<Range<usize>>,
    pub parameters: Vec<String>,
    pub calls: Vec<Call>,
    /// Rows that hold only the end of a block (in Python, of brackets) and have code right below them.
    pub closers: Vec<usize>,
    /// No string in it spans lines, and no comment opens or closes its body.
    pub is_plain: bool,
}

pub struct Call {
    pub callee: String,
    pub arguments: Vec<Range<usize>>,
    /// On one line, with two or more arguments, all positional.
    pub can_swap: bool,
}

pub struct Outline {
    pub path: String,
    pub language: Language,
    pub text: String,
    pub lines: usize,
    pub functions: Vec<Function>,
}

/// A comment's node may take in its line's end.
fn rows_of(node: Node) -> Range<usize> {
    node.start_position().row..node.end_position().row + usize::from(node.end_position().column > 0)
}

impl Outline {
    pub fn of(path: String, language: Language, mut text: String, tree: &Tree) -> Option<Self> {
        if !text.ends_with('\n') {
            text.push('\n');
        }
        let lines = diff::lines(&text);
        if !(30..=2_500).contains(&lines.len())
            || lines
                .iter()
                .any(|line| line.len() > 400 || line.contains('\r'))
        {
            return None;
        }
        let mut functions = Vec::new();
        let mut names = Vec::new();
        syntax::walk(tree.root_node(), |node, ancestors| {
            if FUNCTIONS.contains(&node.kind()) {
                names.extend(
                    node.child_by_field_name("name")
                        .map(|name| text_of(name, &text)),
                );
                let is_nested = ancestors
                    .iter()
                    .any(|outer| FUNCTIONS.contains(&outer.kind()));
                functions.extend(
                    Some(node)
                        .filter(|_| !is_nested)
                        .and_then(|node| function(node, ancestors, language, &text, &lines)),
                );
            }
            true
        });
        functions.retain(|function: &Function| {
            names.iter().filter(|name| **name == function.name).count() == 1
        });
        let lines = lines.len();
        (!functions.is_empty()).then_some(Self {
            path,
            language,
            text,
            lines,
            functions,
        })
    }
}

fn stands_alone(node: Node, lines: &[&str]) -> bool {
    let (start, end) = (node.start_position(), node.end_position());
    let is_clear = |row: usize, part: fn(&str, usize) -> Option<&str>, column: usize| {
        lines
            .get(row)
            .and_then(|line| part(line, column))
            .is_some_and(is_blank)
    };
    is_clear(start.row, |line, column| line.get(..column), start.column)
        && is_clear(end.row, |line, column| line.get(column..), end.column)
}

fn function(
    node: Node,
    ancestors: &[Node],
    language: Language,
    text: &str,
    lines: &[&str],
) -> Option<Function> {
    let is_wrapped =
        ["decorated_definition", "export_statement"].contains(&ancestors.last()?.kind());
    let (whole, container) = if is_wrapped {
        (*ancestors.last()?, *ancestors.iter().nth_back(1)?)
    } else {
        (node, *ancestors.last()?)
    };
    let body = node.child_by_field_name("body")?;
    let list = children(body)
        .into_iter()
        .find(|part| ["statement_list", "statements"].contains(&part.kind()))
        .unwrap_or(body);
    let mut statements: Vec<Node> = children(list)
        .into_iter()
        .filter(|part| part.is_named() && !is_comment(part.kind()))
        .collect();
    if language == Language::Python
        && statements
            .first()?
            .child(0)
            .is_some_and(|first| first.kind() == "string")
    {
        statements.remove(0);
    }
    if !stands_alone(whole, lines)
        || statements.is_empty()
        || !statements
            .iter()
            .all(|statement| stands_alone(*statement, lines))
    {
        return None;
    }
    let mut rows = rows_of(whole);
    let belongs_above = |line: &str| {
        ["//", "#", "/*", "*", "@"]
            .iter()
            .any(|mark| line.trim_start().starts_with(mark))
    };
    while rows.start > 0 && belongs_above(lines[rows.start - 1]) {
        rows.start -= 1;
    }
    let statements: Vec<Range<usize>> = statements.into_iter().map(rows_of).collect();
    let inner = statements[0].start..statements[statements.len() - 1].end;
    let mut found = Function {
        name: text_of(node.child_by_field_name("name")?, text).to_owned(),
        rows,
        container: container.id(),
        statements,
        parameters: Vec::new(),
        calls: Vec::new(),
        closers: Vec::new(),
        is_plain: true,
    };
    syntax::walk(node, |part, outer| {
        let (kind, rows) = (part.kind(), rows_of(part));
        let parent = outer.last().map_or("", |parent| parent.kind());
        if kind.ends_with("identifier")
            && kind != "type_identifier"
            && parent.contains("param")
            && part.end_byte() < body.start_byte()
        {
            found.parameters.extend(
                Some(text_of(part, text).to_owned())
                    .filter(|name| name.len() > 1 && !["self", "cls"].contains(&name.as_str())),
            );
        }
        let is_docstring = language == Language::Python && rows.end <= inner.start;
        let is_long_string = kind.contains("string") && rows.len() > 1 && !is_docstring;
        let is_outer_comment = is_comment(part.kind()) && !inner.contains(&rows.start);
        found.is_plain &= !is_long_string && !is_outer_comment;
        // Calls inside a macro are not parsed, so they could be neither found nor ruled out.
        found.calls.extend(if kind == "token_tree" {
            calls_in_macro(part, text)
        } else {
            Vec::from_iter(call(part, text))
        });
        let closes = if language == Language::Python {
            [")", "]", "}"].contains(&kind)
        } else {
            kind == "}" && (BLOCKS.contains(&parent) || parent.ends_with("_statement"))
        };
        let has_code_below = lines.get(rows.end).is_some_and(|line| {
            !is_blank(line)
                && !belongs_above(line)
                && !line.trim_start().starts_with(['.', 'e', 'c', 'f'])
        });
        found.closers.extend(
            (closes
                && inner.contains(&rows.start)
                && lines[rows.start].trim() == kind
                && has_code_below
                && !belongs_above(lines[rows.start - 1]))
            .then_some(rows.start),
        );
        kind != "token_tree"
    });
    Some(found)
}

fn calls_in_macro(tokens: Node, text: &str) -> Vec<Call> {
    let words = identifiers(text_of(tokens, text));
    words
        .map(|word| Call {
            callee: word.to_owned(),
            arguments: Vec::new(),
            can_swap: false,
        })
        .collect()
}

fn call(node: Node, text: &str) -> Option<Call> {
    CALLS.contains(&node.kind()).then_some(())?;
    let list = node.child_by_field_name("arguments").or_else(|| {
        children(node)
            .last()?
            .child(0)
            .filter(|list| list.kind() == "value_arguments")
    })?;
    let head = text[node.start_byte()..list.start_byte()].trim_end();
    let callee = head.rsplit(|c| !is_word_char(c)).next()?.to_owned();
    let arguments: Vec<Node> = children(list).into_iter().filter(Node::is_named).collect();
    let is_positional = |argument: &Node| {
        ![
            "keyword", "splat", "spread", "variadic", "comment", "for_in",
        ]
        .iter()
        .any(|word| argument.kind().contains(word))
            && argument
                .child_by_field_name("name")
                .is_none_or(|_| argument.kind() != "value_argument")
    };
    let can_swap = rows_of(list).len() == 1
        && arguments.len() >= 2
        && !list.kind().contains("generator")
        && arguments[..2].iter().all(is_positional);
    Some(Call {
        callee,
        arguments: arguments.iter().map(Node::byte_range).collect(),
        can_swap,
    })
}
