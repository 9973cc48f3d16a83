//! Reads a Java file: what it defines, what it imports, and which names each line mentions.

use repobench_syntax::{children, text_of, walk};
use tree_sitter::{Node, Tree};

use super::declaration::{Declaration, TYPE_DECLARATIONS};
use super::names::{Import, JavaNames, Mention, NameKind, Occurrence, QualifiedName};
use crate::mine::definition::Definition;
use crate::mine::source::{Lines, Names, Source, is_field, lines_of};

/// Besides types, the kinds of node that declare what their `name` field says.
const NAMED_DECLARATIONS: [&str; 9] = [
    "variable_declarator",
    "formal_parameter",
    "catch_formal_parameter",
    "enhanced_for_statement",
    "resource",
    "instanceof_expression",
    "method_declaration",
    "annotation_type_element_declaration",
    "enum_constant",
];

pub fn read(path: String, text: String, tree: &Tree) -> Source {
    let mut reader = Reader {
        text: &text,
        ..Reader::default()
    };
    walk(tree.root_node(), |node, ancestors| {
        reader.visit(node, ancestors)
    });
    Source {
        path,
        definitions: reader.definitions,
        lines: reader.lines,
        names: Names::Java(reader.names),
        text,
    }
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    definitions: Vec<Definition>,
    lines: Lines,
    names: JavaNames,
}

impl Reader<'_> {
    /// Says whether to go inside the node.
    fn visit(&mut self, node: Node, ancestors: &[Node]) -> bool {
        if !node.is_named() {
            return false;
        }
        match node.kind() {
            "package_declaration" => {
                self.names.package = self.dotted_name(&children(node));
                return false;
            }
            "import_declaration" => {
                self.read_import(node);
                return false;
            }
            "block_comment" | "string_literal" => self.lines.note_text(node),
            "identifier" | "type_identifier" => self.read_name(node, ancestors),
            _ => {}
        }
        true
    }

    fn read_import(&mut self, node: Node) {
        let parts = children(node);
        self.lines.imports.push(lines_of(node));
        // The grammar reads `import module` as `import static`. It names no type.
        let modifier = parts.iter().find(|part| part.kind() == "static");
        if modifier.is_some_and(|&word| text_of(word, self.text) == "module") {
            return;
        }
        self.names.imports.push(Import {
            name: self.dotted_name(&parts),
            is_static: modifier.is_some(),
            is_wildcard: parts.iter().any(|part| part.kind() == "asterisk"),
        });
    }

    fn dotted_name(&self, parts: &[Node]) -> String {
        parts
            .iter()
            .find(|part| part.kind().ends_with("identifier"))
            .map_or("", |&name| text_of(name, self.text))
            .replace(char::is_whitespace, "")
    }

    fn read_name(&mut self, node: Node, ancestors: &[Node]) {
        let at = Occurrence {
            line: node.start_position().row,
            bytes: node.byte_range(),
        };
        self.lines.note_name(at.line);
        let Some(&parent) = ancestors.last() else {
            return;
        };
        if let Some((outer, _)) = text_of(node, self.text).split_once('.') {
            // A record pattern's qualified name, which the grammar reads as one.
            let bytes = at.bytes.start..at.bytes.start + outer.len();
            let at = Occurrence { bytes, ..at };
            return self.names.mentions.push(Mention {
                at,
                kind: NameKind::Type,
            });
        }
        match Role::of(node, parent) {
            Role::Declares => {
                if parent.kind() == "method_declaration"
                    || TYPE_DECLARATIONS.contains(&parent.kind())
                {
                    self.lines.note_new_name(node);
                }
                let name = text_of(node, self.text);
                self.names.declared.insert(name.to_owned());
                if let Some(declaration) = Declaration::importable(ancestors, self.text) {
                    self.define(name, &declaration);
                }
            }
            Role::Mentions(kind) => self.names.mentions.push(Mention { at, kind }),
            Role::MentionsMember => self.names.member_mentions.push(at),
            Role::Irrelevant => {}
        }
    }

    fn define(&mut self, name: &str, declaration: &Declaration) {
        let qualified = declaration.qualify(name, &self.names.package, self.text);
        let definition =
            Definition::new(name, declaration.node, self.text, || declaration.outline());
        // An import names all overloads at once, so they are one snippet.
        if let Some(earlier) = self.earlier_overload(&qualified) {
            self.definitions[earlier]
                .snippet
                .extend(["\n", &definition.snippet]);
        } else {
            self.definitions.push(definition);
            self.names.defined.push(qualified);
        }
    }

    fn earlier_overload(&self, name: &QualifiedName) -> Option<usize> {
        if name.kind != NameKind::Method {
            return None;
        }
        self.names.defined.iter().position(|known| known == name)
    }
}

/// What a name does where it stands.
enum Role {
    Declares,
    Mentions(NameKind),
    MentionsMember,
    Irrelevant,
}

impl Role {
    fn of(name: Node, parent: Node) -> Self {
        let is_first = parent.start_byte() == name.start_byte();
        match parent.kind() {
            kind if is_declaration(kind) && is_field(name, "name", parent) => Self::Declares,
            "type_parameter" | "inferred_parameters" => Self::Declares,
            "lambda_expression" if is_first => Self::Declares,
            "scoped_type_identifier" | "scoped_identifier" | "field_access" if !is_first => {
                Self::MentionsMember
            }
            // An enum's constant in a `case` is not looked up among the imports.
            "switch_label" => Self::MentionsMember,
            "method_invocation" | "method_reference" if !is_first => Self::Irrelevant,
            "constructor_declaration" => Self::Irrelevant,
            "labeled_statement" | "break_statement" | "continue_statement" => Self::Irrelevant,
            "element_value_pair" if is_first => Self::Irrelevant,
            "method_invocation" if is_field(name, "name", parent) => {
                Self::Mentions(NameKind::Method)
            }
            "marker_annotation" | "annotation" => Self::Mentions(NameKind::Type),
            _ if name.kind() == "type_identifier" => Self::Mentions(NameKind::Type),
            _ => Self::Mentions(NameKind::Value),
        }
    }
}

fn is_declaration(kind: &str) -> bool {
    TYPE_DECLARATIONS.contains(&kind) || NAMED_DECLARATIONS.contains(&kind)
}
