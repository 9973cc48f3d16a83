//! Reads a Python file: what it defines and imports, and which lines use module-level names.

use std::ops::Range;

use repobench_syntax::{children, text_of, walk};
use tree_sitter::{Node, Tree};

use super::names::{Binding, Mention, PythonNames};
use super::scopes::{ScopeIndex, Scopes};
use crate::mine::definition::{Definition, head_lines};
use crate::mine::source::{Lines, Names, Source, lines_of};

/// The kinds of node that bind every name directly in them.
const PATTERNS: [&str; 8] = [
    "pattern_list",
    "tuple_pattern",
    "list_pattern",
    "list_splat_pattern",
    "dictionary_splat_pattern",
    "as_pattern_target",
    "parameters",
    "lambda_parameters",
];
/// The kinds of node that bind the name that they start with.
const BINDS_FIRST_NAME: [&str; 4] = [
    "default_parameter",
    "typed_parameter",
    "typed_default_parameter",
    "named_expression",
];
const MOST_ATTRIBUTES_FOLLOWED: usize = 8;

pub fn read(path: String, text: String, tree: &Tree) -> Source {
    let mut reader = Reader {
        text: &text,
        ..Reader::default()
    };
    walk(tree.root_node(), |node, ancestors| {
        reader.visit(node, ancestors)
    });
    reader.keep_module_level_mentions();
    let Reader {
        definitions,
        lines,
        names,
        ..
    } = reader;
    Source {
        path,
        text,
        definitions,
        lines,
        names: Names::Python(names),
    }
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    definitions: Vec<Definition>,
    lines: Lines,
    names: PythonNames,
    scopes: Scopes<'a>,
    /// A scope may bind a name below its mention, so these wait for the end of the file.
    unsorted_mentions: Vec<ScopedMention>,
}

struct ScopedMention {
    scope: ScopeIndex,
    mention: Mention,
}

impl Reader<'_> {
    /// Says whether to go inside the node.
    fn visit(&mut self, node: Node, ancestors: &[Node]) -> bool {
        if !node.is_named() {
            return false;
        }
        self.scopes.close_those_before(node);
        match node.kind() {
            "identifier" => self.read_name(node, ancestors),
            "import_statement" | "import_from_statement" | "future_import_statement" => {
                let module = node.child_by_field_name("module_name");
                self.names.imports_relatively |=
                    module.is_some_and(|module| module.kind() == "relative_import");
                self.read_import(node, ancestors);
                return false;
            }
            "string" => self.lines.note_text(node),
            "function_definition" | "class_definition" => {
                if let Some(name) = node.child_by_field_name("name") {
                    self.lines.note_new_name(name);
                    self.define(name, node, ancestors.iter().all(always_runs));
                }
                self.scopes.open(node);
            }
            "lambda"
            | "list_comprehension"
            | "set_comprehension"
            | "dictionary_comprehension"
            | "generator_expression" => self.scopes.open(node),
            _ => {}
        }
        true
    }

    fn read_name(&mut self, name: Node, ancestors: &[Node]) {
        let line = name.start_position().row;
        self.lines.note_name(line);
        let Some(&parent) = ancestors.last() else {
            return;
        };
        let is_first = parent.start_byte() == name.start_byte();
        match parent.kind() {
            "attribute" | "dotted_name" | "member_type" if !is_first => {}
            "keyword_argument" | "keyword_pattern" if is_first => {}
            "function_definition" | "class_definition" => {}
            "assignment" if is_first => self.read_assigned_name(name, ancestors),
            "for_statement" | "for_in_clause"
                if parent.child_by_field_name("left") == Some(name) =>
            {
                self.bind_without_definition(name);
            }
            "global_statement" => self.names.bind(text_of(name, self.text), Binding::Unclear),
            kind if PATTERNS.contains(&kind) || (is_first && BINDS_FIRST_NAME.contains(&kind)) => {
                self.bind_without_definition(name);
            }
            _ => {
                let chain = attribute_chain(name, ancestors);
                self.unsorted_mentions.push(ScopedMention {
                    scope: self.scopes.current(),
                    mention: Mention { line, chain },
                });
            }
        }
    }

    fn read_assigned_name(&mut self, name: Node, ancestors: &[Node]) {
        let is_unconditional = matches!(ancestors, [_module, _statement, _assignment]);
        match ancestors.iter().rfind(|outer| outer.kind() != "assignment") {
            Some(&statement) => self.define(name, statement, is_unconditional),
            None => self.bind_without_definition(name),
        }
    }

    fn bind_without_definition(&mut self, name: Node) {
        let name = text_of(name, self.text);
        match self.scopes.local() {
            Some(scope) => _ = scope.bound.insert(name),
            None => self.names.bind(name, Binding::Unclear),
        }
    }

    fn define(&mut self, name: Node, statement: Node, is_unconditional: bool) {
        let name = text_of(name, self.text);
        if let Some(scope) = self.scopes.local() {
            scope.bound.insert(name);
            return;
        }
        if name == "__all__" {
            self.names.exported = Some(quoted_strings(text_of(statement, self.text)));
        }
        let index = self.definitions.len();
        let definition = Definition::new(name, statement, self.text, || outline(statement));
        self.definitions.push(definition);
        if is_unconditional {
            self.names.define_unconditionally(name, index);
        } else {
            self.names.bind(name, Binding::Defined(index));
        }
    }

    fn read_import(&mut self, statement: Node, ancestors: &[Node]) {
        if let [_module] = ancestors {
            self.lines.imports.push(lines_of(statement));
        } else {
            self.names.doubtful_lines.extend(lines_of(statement));
        }
        let from = statement
            .child_by_field_name("module_name")
            .map(|module| self.dotted_name(module));
        if let Some(module) = &from
            && children(statement)
                .iter()
                .any(|part| part.kind() == "wildcard_import")
        {
            self.names.star_imports.push(module.clone());
        }
        for imported in statement.children_by_field_name("name", &mut statement.walk()) {
            self.bind_import(imported, from.as_deref());
        }
    }

    fn bind_import(&mut self, imported: Node, from: Option<&str>) {
        let dotted = imported.child_by_field_name("name").unwrap_or(imported);
        let alias = imported.child_by_field_name("alias");
        let local_name = text_of(alias.or(dotted.child(0)).unwrap_or(dotted), self.text);
        if let Some(scope) = self.scopes.local() {
            scope.imported.insert(local_name);
            return;
        }
        let module = match from {
            Some(module) => module.to_owned(),
            // `import a.b as c` binds `a.b`, but `import a.b` binds `a`.
            None if alias.is_some() => self.dotted_name(dotted),
            None => local_name.to_owned(),
        };
        let name = from.map(|_| self.dotted_name(dotted));
        self.names
            .bind(local_name, Binding::Imported { module, name });
    }

    fn dotted_name(&self, node: Node) -> String {
        text_of(node, self.text).replace([' ', '\\', '\n'], "")
    }

    fn keep_module_level_mentions(&mut self) {
        for ScopedMention { scope, mention } in std::mem::take(&mut self.unsorted_mentions) {
            let name = &self.text[mention.chain[0].clone()];
            let binding = self.names.bindings.get(name);
            let may_be_imported =
                matches!(binding, Some(Binding::Imported { .. } | Binding::Unclear));
            let may_come_by_star = binding.is_none() && !self.names.star_imports.is_empty();
            match self.scopes.shadowing(name, scope) {
                // A default value or a class attribute may still read the import that it shadows.
                Some(local) if may_be_imported || local.imported.contains(name) => {
                    self.names.doubtful_lines.push(mention.line);
                }
                None if may_be_imported || may_come_by_star => self.names.mentions.push(mention),
                _ => {}
            }
        }
    }
}

/// Whether importing the module is sure to run what is directly in this node.
fn always_runs(node: &Node) -> bool {
    matches!(node.kind(), "module" | "decorated_definition")
}

/// The bytes of `a`, `b` and `c` in `a.b.c`.
fn attribute_chain(name: Node, ancestors: &[Node]) -> Vec<Range<usize>> {
    let attributes = ancestors
        .iter()
        .rev()
        .take_while(|outer| outer.kind() == "attribute" && outer.start_byte() == name.start_byte())
        .take(MOST_ATTRIBUTES_FOLLOWED)
        .filter_map(|outer| outer.child_by_field_name("attribute"));
    std::iter::once(name)
        .chain(attributes)
        .map(|part| part.byte_range())
        .collect()
}

fn quoted_strings(code: &str) -> Vec<String> {
    let between_quotes = code.split(['"', '\'']).skip(1).step_by(2);
    between_quotes.map(str::to_owned).collect()
}

/// A class's head and those of its methods and classes. Empty for anything without them.
fn outline(definition: Node) -> Vec<usize> {
    let body = definition.child_by_field_name("body");
    let Some(body) = body.filter(|_| definition.kind() == "class_definition") else {
        return Vec::new();
    };
    let member_heads: Vec<usize> = children(body)
        .into_iter()
        .map(without_decorators)
        .filter(|member| member.kind().ends_with("_definition"))
        .flat_map(head_lines)
        .collect();
    if member_heads.is_empty() {
        return Vec::new();
    }
    head_lines(definition).chain(member_heads).collect()
}

fn without_decorators(node: Node<'_>) -> Node<'_> {
    node.child_by_field_name("definition").unwrap_or(node)
}
