//! Reads a Go file: what it declares and imports, and which names each line mentions.

use std::ops::Range;

use repobench_syntax::{children, text_of, walk};
use tree_sitter::{Node, Tree};

use super::names::{GoNames, Import, Position};
use crate::mine::definition::Definition;
use crate::mine::mentions::Locals;
use crate::mine::source::{Lines, Names, Source, is_field, lines_of, unquoted};

/// The kinds of node at whose end a local goes out of scope.
const BLOCKS: [&str; 9] = [
    "block",
    "if_statement",
    "for_statement",
    "expression_switch_statement",
    "type_switch_statement",
    "expression_case",
    "type_case",
    "default_case",
    "communication_case",
];

pub fn read(path: String, text: String, tree: &Tree) -> Source {
    let mut reader = Reader {
        text: &text,
        ..Reader::default()
    };
    walk(tree.root_node(), |node, ancestors| {
        reader.visit(node, ancestors)
    });
    let Reader {
        definitions,
        lines,
        mut names,
        locals,
        ..
    } = reader;
    names.mentions.drop_hidden(&locals, &text, |_, _| true);
    Source {
        path,
        text,
        definitions,
        lines,
        names: Names::Go(names),
    }
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    definitions: Vec<Definition>,
    lines: Lines,
    names: GoNames,
    locals: Locals<'a>,
}

impl Reader<'_> {
    /// Says whether to go inside the node.
    fn visit(&mut self, node: Node, ancestors: &[Node]) -> bool {
        if !node.is_named() {
            return false;
        }
        match node.kind() {
            "identifier" | "type_identifier" | "package_identifier" => {
                self.read_name(node, ancestors)
            }
            "field_identifier" => self.lines.note_name(node.start_position().row),
            "interpreted_string_literal" | "raw_string_literal" => self.lines.note_text(node),
            "comment" => self.read_comment(node),
            "package_clause" => self.read_package(node),
            "import_spec" => self.read_import(node),
            "import_declaration" => {
                self.lines.imports.push(lines_of(node));
                return true;
            }
            "function_declaration" | "method_declaration" | "type_spec" | "type_alias" => {
                self.lines.note_new_name(node);
                return true;
            }
            _ => return true,
        }
        false
    }

    fn read_comment(&mut self, comment: Node) {
        self.lines.note_text(comment);
        let is_above_package = self.names.package.is_empty();
        let words = text_of(comment, self.text).trim_end();
        self.names.stands_alone |= is_above_package && words == "//go:build ignore";
    }

    /// It is lifted out with the imports, which may not stand above it.
    fn read_package(&mut self, clause: Node) {
        let name = children(clause)
            .into_iter()
            .find(|part| part.kind() == "package_identifier");
        self.names.package = name.map_or("", |name| text_of(name, self.text)).to_owned();
        self.lines.imports.push(lines_of(clause));
    }

    fn read_import(&mut self, spec: Node) {
        let path = spec.child_by_field_name("path");
        let alias = spec.child_by_field_name("name");
        self.names.imports.push(Import {
            path: path.map_or("", |path| unquoted(path, self.text)).to_owned(),
            alias: alias.map(|alias| text_of(alias, self.text).to_owned()),
        });
    }

    fn read_name(&mut self, name: Node, ancestors: &[Node]) {
        self.lines.note_name(name.start_position().row);
        let [.., parent] = *ancestors else {
            return;
        };
        let is_first = parent.start_byte() == name.start_byte();
        let is_value = name.kind() == "identifier";
        match parent.kind() {
            "selector_expression" => self.mention(name, parent.child_by_field_name("field")),
            "qualified_type" if is_first => self.mention(name, parent.child_by_field_name("name")),
            "qualified_type" => {}
            "function_declaration" if is_value => self.define(name, parent, true),
            "const_spec" | "var_spec" if is_value => self.read_spec(name, ancestors),
            "type_spec" | "type_alias" if is_first => self.read_spec(name, ancestors),
            "parameter_declaration" | "variadic_parameter_declaration" if is_value => {
                let body = above(ancestors, 2).and_then(|owner| owner.child_by_field_name("body"));
                self.declare(name, body.map_or(0..0, |body| body.byte_range()));
            }
            "type_parameter_declaration" if is_value => {
                self.declare(name, above(ancestors, 2).unwrap_or(parent).byte_range());
            }
            "type_elem" if let Some(method) = method_of_receiver(ancestors) => {
                self.declare(name, method.byte_range());
            }
            "expression_list" if let Some(end) = end_of_short_declaration(ancestors) => {
                self.declare(name, end..end_of_block(ancestors));
            }
            "literal_element" if may_be_field(ancestors) => {
                self.names.mentions.add([name], Position::Key, false);
            }
            _ => self.mention(name, None),
        }
    }

    fn mention(&mut self, name: Node, member: Option<Node>) {
        if text_of(name, self.text) != "_" {
            let path = [name].into_iter().chain(member);
            self.names.mentions.add(path, Position::Operand, true);
        }
    }

    fn declare(&mut self, name: Node, bytes: Range<usize>) {
        self.locals.declare(name, self.text, bytes);
    }

    fn read_spec(&mut self, name: Node, ancestors: &[Node]) {
        let [_, outermost, .., spec] = *ancestors else {
            return;
        };
        if ancestors.iter().any(|node| node.kind() == "block") {
            let is_type = name.kind() == "type_identifier";
            let start = if is_type {
                spec.start_byte()
            } else {
                spec.end_byte()
            };
            return self.declare(name, start..end_of_block(ancestors));
        }
        let is_grouped = outermost.end_byte() > spec.end_byte();
        let names = children(spec)
            .into_iter()
            .filter(|part| part.kind() == "identifier");
        self.define(
            name,
            if is_grouped { spec } else { outermost },
            names.count() <= 1,
        );
    }

    fn define(&mut self, name: Node, declaration: Node, has_one_name: bool) {
        let name = text_of(name, self.text);
        let index = has_one_name.then_some(self.definitions.len());
        self.names.declared.push((name.to_owned(), index));
        if has_one_name {
            self.definitions
                .push(Definition::new(name, declaration, self.text, Vec::new));
        }
    }
}

/// The ancestor so many levels above the parent.
fn above<'t>(ancestors: &[Node<'t>], levels: usize) -> Option<Node<'t>> {
    ancestors.iter().rev().nth(levels).copied()
}

fn end_of_block(ancestors: &[Node]) -> usize {
    let block = ancestors.iter().rfind(|node| BLOCKS.contains(&node.kind()));
    block.map_or(0, Node::end_byte)
}

/// For a name to the left of `:=`, where its scope starts.
fn end_of_short_declaration(ancestors: &[Node]) -> Option<usize> {
    let [.., statement, list] = *ancestors else {
        return None;
    };
    let has_short_form = matches!(
        statement.kind(),
        "short_var_declaration" | "range_clause" | "receive_statement" | "type_switch_statement"
    );
    if !has_short_form || list.next_sibling()?.kind() != ":=" {
        return None;
    }
    let switched = statement.child_by_field_name("value");
    Some(switched.unwrap_or(statement).end_byte())
}

/// In `func (l *List[T])`, the receiver declares `T`.
fn method_of_receiver<'t>(ancestors: &[Node<'t>]) -> Option<Node<'t>> {
    let [_, method, list, ..] = *ancestors else {
        return None;
    };
    is_field(list, "receiver", method).then_some(method)
}

/// A key is a field, unless the literal says that it is a map or an array.
fn may_be_field(ancestors: &[Node]) -> bool {
    let [.., literal, _, pair, element] = *ancestors else {
        return false;
    };
    let is_key = pair.kind() == "keyed_element" && pair.start_byte() == element.start_byte();
    let is_named = |kind: Node| {
        matches!(
            kind.kind(),
            "type_identifier" | "qualified_type" | "generic_type" | "struct_type"
        )
    };
    is_key && literal.child_by_field_name("type").is_none_or(is_named)
}
