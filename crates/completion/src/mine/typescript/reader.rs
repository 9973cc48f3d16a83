//! Reads a TypeScript file: what it defines, imports and exports, and which names it mentions.

use std::ops::Range;

use repobench_syntax::{children, text_of, walk};
use tree_sitter::{Node, Tree};

use super::declaration::Declaration;
use super::links;
use super::names::{Binding, DEFAULT, Space, TypeScriptNames, bind};
use crate::mine::definition::{Definition, outline_of};
use crate::mine::mentions::Locals;
use crate::mine::source::{Lines, Names, Source, lines_of};

/// What Jest, Mocha, Vitest and Node call to name a test.
const TEST_CALLS: [&str; 3] = ["describe", "it", "test"];
const MOST_MEMBERS_FOLLOWED: usize = 4;

pub fn read(path: String, text: String, tree: &Tree) -> Source {
    let mut reader = Reader {
        text: &text,
        ..Reader::default()
    };
    walk(tree.root_node(), |node, ancestors| {
        reader.visit(node, ancestors)
    });
    reader.share_within_namespaces();
    let Reader {
        definitions,
        lines,
        mut names,
        values,
        types,
        ..
    } = reader;
    names
        .mentions
        .drop_hidden(&values, &text, |space, _| space == Space::Value);
    names
        .mentions
        .drop_hidden(&types, &text, |space, _| space == Space::Type);
    Source {
        path,
        text,
        definitions,
        lines,
        names: Names::TypeScript(names),
    }
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    definitions: Vec<Definition>,
    lines: Lines,
    names: TypeScriptNames,
    values: Locals<'a>,
    types: Locals<'a>,
    /// Each block of a namespace, by the namespace's name.
    namespaces: Vec<(&'a str, Range<usize>)>,
    /// Each namespace's exports, which all its blocks see.
    shared: Vec<(&'a str, &'a str)>,
}

impl Reader<'_> {
    /// Says whether to go inside the node.
    fn visit(&mut self, node: Node, ancestors: &[Node]) -> bool {
        if !node.is_named() {
            return false;
        }
        let is_top_level = ancestors.len() == 1;
        match node.kind() {
            "identifier"
            | "type_identifier"
            | "shorthand_property_identifier"
            | "shorthand_property_identifier_pattern" => self.read_name(node, ancestors),
            "property_identifier" => self.read_property(node, ancestors),
            "internal_module" => {
                self.namespaces
                    .push((name_of(node, self.text), node.byte_range()));
                return true;
            }
            "comment" | "string" => self.lines.note_text(node),
            "import_statement" if is_top_level => {
                self.names.is_module = true;
                self.lines.imports.push(lines_of(node));
                links::read_import(node, self.text, &mut self.names);
            }
            "import_statement" | "export_clause" => {}
            "export_statement" if is_top_level => return self.read_export(node),
            // What `import("module")` brings is not followed.
            "import" => self.names.doubtful_lines.push(node.start_position().row),
            "template_string" => {
                self.lines.note_text(node);
                return true;
            }
            "method_definition" | "method_signature"
                if let Some(name) = node.child_by_field_name("name") =>
            {
                self.lines.note_new_name(name);
                return true;
            }
            _ => return true,
        }
        false
    }

    fn read_export(&mut self, statement: Node) -> bool {
        self.names.is_module = true;
        if let Some(value) = statement.child_by_field_name("value") {
            let binding = if value.kind() == "identifier" {
                Binding::Local(text_of(value, self.text).to_owned())
            } else {
                let outline = || outline_of_class(value);
                self.definitions
                    .push(Definition::new(DEFAULT, statement, self.text, outline));
                Binding::Defined(self.definitions.len() - 1)
            };
            bind(&mut self.names.exports, DEFAULT, binding);
            return true;
        }
        links::read_export(statement, self.text, &mut self.names);
        statement.child_by_field_name("source").is_none()
    }

    /// An enum's members see each other.
    fn read_property(&mut self, name: Node, ancestors: &[Node]) {
        self.lines.note_name(name.start_position().row);
        match *ancestors {
            [.., body] | [.., body, _] if body.kind() == "enum_body" => {
                self.values.declare(name, self.text, body.byte_range());
            }
            _ => {}
        }
    }

    fn note_if_shared(&mut self, name: Node, ancestors: &[Node]) {
        let block = ancestors
            .iter()
            .rposition(|node| node.kind() == "statement_block");
        if let Some(&[namespace, _, statement, ..]) = block.map(|block| &ancestors[block - 1..])
            && namespace.kind() == "internal_module"
            && statement.kind() == "export_statement"
            && !ancestors
                .iter()
                .any(|node| matches!(node.kind(), "formal_parameters" | "type_parameters"))
        {
            self.shared
                .push((name_of(namespace, self.text), text_of(name, self.text)));
        }
    }

    fn share_within_namespaces(&mut self) {
        for &(namespace, name) in &self.shared {
            for (_, bytes) in self
                .namespaces
                .iter()
                .filter(|(other, _)| *other == namespace)
            {
                self.values.declare_word(name, bytes.clone());
                self.types.declare_word(name, bytes.clone());
            }
        }
    }

    fn read_name(&mut self, name: Node, ancestors: &[Node]) {
        self.lines.note_name(name.start_position().row);
        let Some(declaration) = Declaration::of(name, ancestors) else {
            return self.mention(name, ancestors);
        };
        match declaration {
            Declaration::TopLevel(node) => self.define(name, node, ancestors),
            Declaration::Local { spaces, bytes } => {
                if !self.namespaces.is_empty() {
                    self.note_if_shared(name, ancestors);
                }
                for space in spaces {
                    let locals = match space {
                        Space::Value => &mut self.values,
                        Space::Type => &mut self.types,
                    };
                    locals.declare(name, self.text, bytes.clone());
                }
            }
        }
        if ancestors
            .last()
            .is_some_and(|parent| parent.kind().ends_with("_declaration"))
        {
            self.lines.note_new_name(name);
        }
    }

    fn mention(&mut self, name: Node, ancestors: &[Node]) {
        let [.., parent] = *ancestors else {
            return;
        };
        let word = text_of(name, self.text);
        let mut space = if name.kind() == "type_identifier" {
            Space::Type
        } else {
            Space::Value
        };
        match parent.kind() {
            // `import("module")`, which the grammar was given as one name.
            _ if word.ends_with(')') => {
                return self.names.doubtful_lines.push(name.start_position().row);
            }
            "nested_type_identifier" if space == Space::Type => return,
            "nested_type_identifier" => space = Space::Type,
            "nested_identifier" if parent.start_byte() != name.start_byte() => return,
            // In `<div>`, the name is no variable.
            "jsx_opening_element" | "jsx_closing_element" | "jsx_self_closing_element"
                if word.starts_with(char::is_lowercase) =>
            {
                return;
            }
            "call_expression" if TEST_CALLS.contains(&word) => self.lines.note_new_name(name),
            _ => {}
        }
        let members = ancestors
            .iter()
            .rev()
            .map_while(|outer| member_of(*outer, name));
        let path = [name]
            .into_iter()
            .chain(members.take(MOST_MEMBERS_FOLLOWED));
        self.names.mentions.add(path, space, true);
    }

    fn define(&mut self, name: Node, declaration: Option<Node>, ancestors: &[Node]) {
        let name = text_of(name, self.text);
        let statement = ancestors[1];
        if statement.kind() == "export_statement" {
            let is_default = children(statement)
                .iter()
                .any(|part| part.kind() == DEFAULT);
            let exported = if is_default { DEFAULT } else { name };
            bind(
                &mut self.names.exports,
                exported,
                Binding::Local(name.to_owned()),
            );
        }
        let Some(declaration) = declaration.filter(|node| node.kind() != "import_alias") else {
            return bind(&mut self.names.bindings, name, Binding::Unclear);
        };
        let shown = if shares_statement(declaration) {
            declaration
        } else {
            statement
        };
        let definition = Definition::new(name, shown, self.text, || outline_of_class(declaration));
        // An import names all overloads at once, and a type with the value of its name.
        if let Some(&Binding::Defined(earlier)) = self.names.bindings.get(name) {
            self.definitions[earlier]
                .snippet
                .extend(["\n", &definition.snippet]);
        } else {
            bind(
                &mut self.names.bindings,
                name,
                Binding::Defined(self.definitions.len()),
            );
            self.definitions.push(definition);
        }
    }
}

fn name_of<'a>(namespace: Node, text: &'a str) -> &'a str {
    namespace
        .child_by_field_name("name")
        .map_or("", |name| text_of(name, text))
}

/// The name after the dot, if `outer` is a path that starts with `first`.
fn member_of<'t>(outer: Node<'t>, first: Node) -> Option<Node<'t>> {
    let field = match outer.kind() {
        "member_expression" | "nested_identifier" => "property",
        "nested_type_identifier" => "name",
        _ => return None,
    };
    outer
        .child_by_field_name(field)
        .filter(|_| outer.start_byte() == first.start_byte())
}

/// As in `const a = 1, b = 2`.
fn shares_statement(declaration: Node) -> bool {
    let neighbours = [declaration.prev_sibling(), declaration.next_sibling()];
    neighbours
        .into_iter()
        .flatten()
        .any(|part| part.kind() == ",")
}

fn outline_of_class(declaration: Node) -> Vec<usize> {
    if declaration.kind().contains("class") {
        outline_of(declaration)
    } else {
        Vec::new()
    }
}
