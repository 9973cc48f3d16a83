//! Reads a Rust file: its scopes with their items and imports, and which paths it mentions.

use repobench_syntax::{children, text_of, walk};
use tree_sitter::{Node, Tree};

use super::items::{self, attributes, has_attribute, visibility_of};
use super::names::{FILE_SCOPE, Item, RustNames, Scope, Space, plain};
use super::{patterns, tokens};
use crate::mine::definition::{Definition, outline_of};
use crate::mine::mentions::Locals;
use crate::mine::source::{Lines, Names, Source, is_field, lines_of};
use crate::paths::join;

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
        mut lines,
        mut names,
        variables,
        generics,
        ..
    } = reader;
    let is_variable =
        |(_, space), length| length == 1 && matches!(space, Space::Value | Space::TypeOrValue);
    names.mentions.drop_hidden(&variables, &text, is_variable);
    names.mentions.drop_hidden(&generics, &text, |_, _| true);
    // A macro's tokens are read one pair of brackets at a time.
    lines.code.sort_unstable();
    lines.code.dedup();
    Source {
        path,
        text,
        definitions,
        lines,
        names: Names::Rust(names),
    }
}

#[derive(Default)]
struct Reader<'a> {
    text: &'a str,
    definitions: Vec<Definition>,
    lines: Lines,
    names: RustNames,
    /// The scopes round the node at hand, each with the byte at which it ends.
    open: Vec<(usize, usize)>,
    variables: Locals<'a>,
    generics: Locals<'a>,
}

impl Reader<'_> {
    /// Says whether to go inside the node.
    fn visit(&mut self, node: Node, ancestors: &[Node]) -> bool {
        if !node.is_named() {
            return false;
        }
        while self
            .open
            .pop_if(|&mut (_, end)| end <= node.start_byte())
            .is_some()
        {}
        match node.kind() {
            "identifier" | "type_identifier" | "shorthand_field_identifier" => {
                self.read_name(node, ancestors)
            }
            "crate" | "super" | "self" => self.read_path_keyword(node, ancestors),
            "field_identifier" => self.lines.note_name(node.start_position().row),
            "string_literal" | "raw_string_literal" | "block_comment" => self.lines.note_text(node),
            "line_comment"
            | "inner_attribute_item"
            | "visibility_modifier"
            | "lifetime"
            | "label" => {}
            "attribute_item" => self.read_attribute(node),
            "use_declaration" => {
                items::read_use(node, self.text, self.scope());
                self.lift(node, ancestors);
            }
            "extern_crate_declaration" => {
                self.read_extern_crate(node);
                self.lift(node, ancestors);
            }
            "macro_definition" => self.read_macro(node),
            "mod_item" => return self.read_module(node),
            "token_tree" => {
                self.read_tokens(node, ancestors);
                return true;
            }
            "block" => {
                self.read_block(node);
                return true;
            }
            _ => return true,
        }
        false
    }

    fn scope_index(&self) -> usize {
        self.open.last().map_or(FILE_SCOPE, |&(scope, _)| scope)
    }

    fn scope(&mut self) -> &mut Scope {
        let index = self.scope_index();
        &mut self.names.scopes[index]
    }

    fn enter(&mut self, node: Node, scope: Scope) {
        let outer = Some(self.scope_index());
        self.open.push((self.names.scopes.len(), node.end_byte()));
        self.names.scopes.push(Scope { outer, ..scope });
    }

    fn bind(&mut self, name: Node, item: Item, declaration: Node) {
        let (name, visibility) = (
            text_of(name, self.text),
            visibility_of(declaration, self.text),
        );
        self.scope().bind(name, item, visibility);
    }

    /// An import of the file's own module is lifted out, with its attributes.
    fn lift(&mut self, import: Node, ancestors: &[Node]) {
        if ancestors.len() == 1 {
            let first = attributes(import).last().unwrap_or(import);
            self.lines
                .imports
                .push(first.start_position().row..lines_of(import).end);
        }
    }

    fn read_attribute(&mut self, attribute: Node) {
        let words = items::words_of(attribute, self.text);
        let is_test = words == "cfg(test)"
            || words.starts_with("cfg(all(test,")
            || words.rsplit(':').next() == Some("test");
        let mut later = std::iter::successors(Some(attribute), Node::next_sibling);
        if is_test
            && let Some(item) =
                later.find(|node| !node.is_extra() && node.kind() != "attribute_item")
        {
            self.lines.tests.push(lines_of(item));
        }
    }

    fn read_extern_crate(&mut self, declaration: Node) {
        if let Some(name) = declaration.child_by_field_name("name") {
            let item = Item::ExternCrate(text_of(name, self.text).to_owned());
            self.bind(
                declaration.child_by_field_name("alias").unwrap_or(name),
                item,
                declaration,
            );
        }
    }

    /// The names in its rules are looked up where it is called, so they are not read.
    fn read_macro(&mut self, node: Node) {
        if let Some(name) = node.child_by_field_name("name") {
            let is_exported = has_attribute(node, self.text, "macro_export");
            let definition = self.define(name, node);
            self.bind(
                name,
                Item::Macro {
                    definition,
                    is_exported,
                },
                node,
            );
        }
    }

    fn read_module(&mut self, module: Node) -> bool {
        let Some(name) = module.child_by_field_name("name") else {
            return false;
        };
        let Some(body) = module.child_by_field_name("body") else {
            self.bind(name, items::file_module(module, self.text), module);
            return false;
        };
        self.bind(name, Item::InlineModule(self.names.scopes.len()), module);
        let name = plain(text_of(name, self.text));
        let folder = join(&self.scope().folder, name);
        self.enter(
            module,
            Scope {
                folder,
                ..Scope::default()
            },
        );
        body.named_child_count() > 0
    }

    fn read_block(&mut self, block: Node) {
        let is_item = |node: &Node| {
            let kind = node.kind();
            (kind.ends_with("_item") && kind != "attribute_item")
                || matches!(kind, "use_declaration" | "macro_definition")
        };
        if children(block).iter().any(is_item) {
            self.enter(
                block,
                Scope {
                    is_block: true,
                    ..Scope::default()
                },
            );
        }
    }

    fn read_tokens(&mut self, tree: Node, ancestors: &[Node]) {
        let Some(depth) = ancestors
            .iter()
            .rposition(|node| node.kind() == "macro_invocation")
        else {
            return;
        };
        let mut all = children(tree);
        all.retain(|token| !token.is_extra());
        if !ancestors[..depth]
            .iter()
            .any(|node| matches!(node.kind(), "block" | "impl_item" | "trait_item"))
        {
            tokens::bind_items_in(&all, self.text, self.scope());
        }
        for &literal in all
            .iter()
            .filter(|token| token.kind().ends_with("string_literal"))
        {
            self.read_captures(literal);
        }
        let is_code = tokens::takes_expressions(ancestors[depth], self.text);
        for path in tokens::paths_in(&all, self.text) {
            let kind = (self.scope_index(), path.space);
            self.names
                .mentions
                .add(path.names, kind, is_code && path.is_certain);
        }
    }

    fn read_captures(&mut self, literal: Node) {
        let kind = (self.scope_index(), Space::Value);
        let (mut line, mut counted) = (literal.start_position().row, literal.start_byte());
        for bytes in tokens::captures(literal, self.text) {
            line += self.text[counted..bytes.start].matches('\n').count();
            counted = bytes.start;
            self.names.mentions.add_possible(line, bytes, kind);
        }
    }

    fn read_path_keyword(&mut self, keyword: Node, ancestors: &[Node]) {
        if ancestors.last().is_some_and(|parent| is_path(*parent)) {
            self.read_name(keyword, ancestors);
        }
    }

    fn read_name(&mut self, name: Node, ancestors: &[Node]) {
        self.lines.note_name(name.start_position().row);
        let [.., parent] = *ancestors else {
            return;
        };
        let is_name = || is_field(name, "name", parent);
        match parent.kind() {
            "token_tree" => {}
            _ if is_path(parent) && parent.child_by_field_name("path").is_none() => {
                self.read_global_path(name, ancestors)
            }
            _ if is_path(parent) && parent.start_byte() != name.start_byte() => {}
            "type_parameter" | "const_parameter" if is_name() => {
                let owner = ancestors.iter().rev().nth(2).unwrap_or(&parent);
                self.generics.declare(name, self.text, owner.byte_range());
            }
            "enum_variant" | "associated_type" | "type_binding" if is_name() => {}
            kind if kind.ends_with("_item") && is_name() => self.read_item(name, parent, ancestors),
            _ => self.read_variable_or_path(name, ancestors),
        }
    }

    /// `::name` is looked up as `name` is, which is nearly always the same.
    fn read_global_path(&mut self, name: Node, ancestors: &[Node]) {
        let paths = ancestors
            .iter()
            .rev()
            .take_while(|outer| is_path(**outer))
            .skip(1);
        let members = paths.filter_map(|outer| outer.child_by_field_name("name"));
        let kind = (self.scope_index(), Space::TypeOrValue);
        self.names
            .mentions
            .add([name].into_iter().chain(members), kind, false);
    }

    fn read_item(&mut self, name: Node, item: Node, ancestors: &[Node]) {
        self.lines.note_new_name(name);
        let is_member = matches!(ancestors, [.., owner, _, _] if matches!(owner.kind(), "impl_item" | "trait_item"));
        if let Some(spaces) = items::spaces_of(item).filter(|_| !is_member) {
            let variants = items::variants_of(item, self.text);
            let definition = self.define(name, item);
            self.bind(
                name,
                Item::Defined {
                    definition,
                    spaces,
                    variants,
                },
                item,
            );
        }
    }

    fn define(&mut self, name: Node, item: Node) -> usize {
        let outline = || {
            if item.kind() == "trait_item" {
                outline_of(item)
            } else {
                Vec::new()
            }
        };
        self.definitions.push(Definition::new(
            text_of(name, self.text),
            item,
            self.text,
            outline,
        ));
        self.definitions.len() - 1
    }

    fn read_variable_or_path(&mut self, name: Node, ancestors: &[Node]) {
        // In a pattern, a capital names a constant or a variant.
        if !text_of(name, self.text).starts_with(char::is_uppercase)
            && let Some(bytes) = patterns::bound_over(name, ancestors)
        {
            return self.variables.declare(name, self.text, bytes);
        }
        let starts_here =
            |outer: &&Node| is_path(**outer) && outer.start_byte() == name.start_byte();
        let longer = ancestors.iter().rev().take_while(starts_here);
        let mut around = ancestors.iter().rev().skip(longer.clone().count());
        let whole = longer.clone().last().unwrap_or(&name);
        let space = match around.next().map(Node::kind) {
            Some("macro_invocation") => Space::Macro,
            _ if whole.kind().ends_with("type_identifier") => Space::Type,
            Some("generic_type" | "generic_type_with_turbofish") => Space::Type,
            _ => Space::Value,
        };
        let members = longer.filter_map(|outer| outer.child_by_field_name("name"));
        let kind = (self.scope_index(), space);
        self.names
            .mentions
            .add([name].into_iter().chain(members), kind, true);
    }
}

fn is_path(node: Node) -> bool {
    matches!(node.kind(), "scoped_identifier" | "scoped_type_identifier")
}
