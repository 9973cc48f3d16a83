//! Reads a Python file: what it defines, what it imports, and which lines use which module-level names.

use std::ops::Range;

use repobench_syntax as syntax;
use repobench_syntax::{Language, children, text_of};
use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::{Node, Tree};

use super::{Definition, Source, head_rows};

/// What a module-level name stands for.
#[derive(Clone, PartialEq)]
pub enum Binding {
    Defined(usize),
    /// `module` keeps its leading dots. Without a `name`, the module itself is bound.
    Imported {
        module: String,
        name: Option<String>,
    },
    /// Bound in several ways, or in one that has no definition to show.
    Unclear,
}

/// A module-level name in an expression, with the attributes read from it.
pub struct Mention {
    pub row: usize,
    pub chain: Vec<Range<usize>>,
}

#[derive(Default)]
pub struct Names {
    pub bindings: FxHashMap<String, Binding>,
    pub star_imports: Vec<String>,
    /// The strings in `__all__`, if there is one.
    pub exported: Option<Vec<String>>,
    pub mentions: Vec<Mention>,
    pub doubtful_rows: Vec<usize>,
}

#[derive(Default)]
struct Scope<'a> {
    parent: usize,
    is_class: bool,
    end: usize,
    bound: FxHashSet<&'a str>,
    imported: FxHashSet<&'a str>,
}

struct Reader<'a> {
    text: &'a str,
    source: Source,
    names: Names,
    scopes: Vec<Scope<'a>>,
    scope: usize,
    mentions: Vec<(usize, Mention)>,
    /// The last row of a string that spans rows.
    string_end: usize,
}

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

pub fn read(path: String, text: String, tree: &Tree) -> Source {
    let source = Source {
        path,
        language: Language::Python,
        text: String::new(),
        definitions: Vec::new(),
        import_rows: Vec::new(),
        code_rows: Vec::new(),
        names: super::Names::Python(Names::default()),
    };
    let module = Scope {
        end: usize::MAX,
        ..Scope::default()
    };
    let mut reader = Reader {
        text: &text,
        source,
        names: Names::default(),
        scopes: vec![module],
        scope: 0,
        mentions: Vec::new(),
        string_end: 0,
    };
    syntax::walk(tree.root_node(), |node, ancestors| {
        reader.visit(node, ancestors)
    });
    reader.keep_module_level_mentions();
    let Reader { source, names, .. } = reader;
    Source {
        text,
        names: super::Names::Python(names),
        ..source
    }
}

impl<'a> Reader<'a> {
    fn visit(&mut self, node: Node, ancestors: &[Node]) -> bool {
        if !node.is_named() {
            return false;
        }
        while node.start_byte() >= self.scopes[self.scope].end {
            self.scope = self.scopes[self.scope].parent;
        }
        match node.kind() {
            "identifier" => self.identifier(node, ancestors),
            "import_statement" | "import_from_statement" | "future_import_statement" => {
                self.import(node, ancestors.len() == 1);
                return false;
            }
            "string" if node.end_position().row > node.start_position().row => {
                self.string_end = self.string_end.max(node.end_position().row)
            }
            kind @ ("function_definition" | "class_definition") => {
                if let Some(name) = node.child_by_field_name("name") {
                    self.bind(
                        name,
                        Some(node),
                        ancestors.iter().all(|outer| {
                            ["module", "decorated_definition"].contains(&outer.kind())
                        }),
                    );
                }
                self.open_scope(node, kind == "class_definition");
            }
            "lambda"
            | "list_comprehension"
            | "set_comprehension"
            | "dictionary_comprehension"
            | "generator_expression" => self.open_scope(node, false),
            _ => {}
        }
        true
    }

    fn open_scope(&mut self, node: Node, is_class: bool) {
        self.scopes.push(Scope {
            parent: self.scope,
            is_class,
            end: node.end_byte(),
            ..Scope::default()
        });
        self.scope = self.scopes.len() - 1;
    }

    fn identifier(&mut self, node: Node, ancestors: &[Node]) {
        let row = node.start_position().row;
        if (row > self.string_end || self.string_end == 0)
            && self.source.code_rows.last() != Some(&row)
        {
            self.source.code_rows.push(row);
        }
        let [.., parent] = *ancestors else { return };
        let is_first = parent.start_byte() == node.start_byte();
        let is_field = |field: &str| parent.child_by_field_name(field) == Some(node);
        match parent.kind() {
            "attribute" | "dotted_name" | "member_type" if !is_first => {}
            "keyword_argument" | "keyword_pattern" if is_first => {}
            "function_definition" | "class_definition" => {}
            "assignment" if is_first => {
                let statement = ancestors
                    .iter()
                    .rev()
                    .find(|outer| outer.kind() != "assignment");
                self.bind(node, statement.copied(), ancestors.len() == 3);
            }
            "default_parameter"
            | "typed_parameter"
            | "typed_default_parameter"
            | "named_expression"
                if is_first =>
            {
                self.bind(node, None, false)
            }
            "for_statement" | "for_in_clause" if is_field("left") => self.bind(node, None, false),
            "global_statement" => drop(
                self.names
                    .bindings
                    .insert(text_of(node, self.text).to_owned(), Binding::Unclear),
            ),
            kind if PATTERNS.contains(&kind) => self.bind(node, None, false),
            _ => {
                let reads = |outer: &&Node| {
                    outer.kind() == "attribute" && outer.start_byte() == node.start_byte()
                };
                let attributes = ancestors
                    .iter()
                    .rev()
                    .take_while(reads)
                    .take(8)
                    .filter_map(|outer| outer.child_by_field_name("attribute"));
                let chain = std::iter::once(node)
                    .chain(attributes)
                    .map(|part| part.byte_range())
                    .collect();
                self.mentions.push((self.scope, Mention { row, chain }));
            }
        }
    }

    fn bind(&mut self, name: Node, definition: Option<Node>, is_unconditional: bool) {
        let name = text_of(name, self.text);
        if self.scope != 0 {
            self.scopes[self.scope].bound.insert(name);
            return;
        }
        let Some(node) = definition else {
            return self.set(name, Binding::Unclear, false);
        };
        if name == "__all__" {
            let strings = text_of(node, self.text)
                .split(['"', '\''])
                .skip(1)
                .step_by(2);
            self.names.exported = Some(strings.map(str::to_owned).collect());
        }
        let member_lines = || {
            let members = node
                .child_by_field_name("body")
                .filter(|_| node.kind() == "class_definition")
                .map(children)
                .unwrap_or_default();
            let methods = members
                .into_iter()
                .map(|member| member.child_by_field_name("definition").unwrap_or(member))
                .filter(|member| member.kind().ends_with("_definition"));
            let rows: Vec<usize> = methods.flat_map(head_rows).collect();
            if rows.is_empty() {
                rows
            } else {
                head_rows(node).chain(rows).collect()
            }
        };
        self.source
            .definitions
            .push(Definition::new(name, node, self.text, member_lines));
        self.set(
            name,
            Binding::Defined(self.source.definitions.len() - 1),
            is_unconditional,
        );
    }

    /// The last unconditional definition wins, as with `@overload`. Any other rebinding makes the name unclear.
    fn set(&mut self, name: &str, binding: Binding, is_unconditional: bool) {
        let known = self
            .names
            .bindings
            .entry(name.to_owned())
            .or_insert(binding.clone());
        let redefines = is_unconditional
            && matches!(
                (&*known, &binding),
                (Binding::Defined(_), Binding::Defined(_))
            );
        *known = if redefines || *known == binding {
            binding
        } else {
            Binding::Unclear
        };
    }

    fn import(&mut self, node: Node, is_top_level: bool) {
        let rows = node.start_position().row..node.end_position().row + 1;
        if is_top_level {
            self.source.import_rows.push(rows)
        } else {
            self.names.doubtful_rows.extend(rows)
        }
        let text = self.text;
        let compact = |node: Node| text_of(node, text).replace([' ', '\\', '\n'], "");
        let from = node.child_by_field_name("module_name").map(compact);
        if children(node)
            .iter()
            .any(|part| part.kind() == "wildcard_import")
        {
            self.names.star_imports.extend(from.clone());
        }
        for imported in node.children_by_field_name("name", &mut node.walk()) {
            let (dotted, alias) = (
                imported.child_by_field_name("name").unwrap_or(imported),
                imported.child_by_field_name("alias"),
            );
            let local = text_of(alias.or(dotted.child(0)).unwrap_or(dotted), text);
            let binding = match &from {
                Some(module) => Binding::Imported {
                    module: module.clone(),
                    name: Some(compact(dotted)),
                },
                // `import a.b` binds `a`; `import a.b as c` binds `a.b`.
                None => Binding::Imported {
                    module: if alias.is_some() {
                        compact(dotted)
                    } else {
                        local.to_owned()
                    },
                    name: None,
                },
            };
            if self.scope == 0 {
                self.set(local, binding, false)
            } else {
                self.scopes[self.scope].imported.insert(local);
            }
        }
    }

    fn keep_module_level_mentions(&mut self) {
        for (innermost, mention) in std::mem::take(&mut self.mentions) {
            let name = &self.text[mention.chain[0].clone()];
            let chain =
                std::iter::successors(Some(innermost), |&scope| Some(self.scopes[scope].parent))
                    .take_while(|&scope| scope != 0);
            // A class's names are not visible in its methods.
            let mut visible = chain
                .take(64)
                .filter(|&scope| scope == innermost || !self.scopes[scope].is_class)
                .map(|scope| &self.scopes[scope]);
            let is_imported = matches!(
                self.names.bindings.get(name),
                Some(Binding::Imported { .. } | Binding::Unclear)
            );
            match visible.find(|scope| scope.bound.contains(name) || scope.imported.contains(name))
            {
                // A default value or a class attribute may still read the import that it shadows.
                Some(scope) if is_imported || scope.imported.contains(name) => {
                    self.names.doubtful_rows.push(mention.row)
                }
                None if is_imported
                    || (!self.names.star_imports.is_empty()
                        && !self.names.bindings.contains_key(name)) =>
                {
                    self.names.mentions.push(mention)
                }
                _ => {}
            }
        }
    }
}
