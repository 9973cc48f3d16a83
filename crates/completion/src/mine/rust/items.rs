//! What Rust's items say of themselves: attributes, visibility, and the paths of `use`.

use repobench_syntax::{children, text_of};
use tree_sitter::Node;

use super::names::{Glob, Item, Scope, Space, Visibility, plain};

/// `use` nests no deeper in real code.
const MOST_NESTING: usize = 16;

/// The attributes above an item, nearest first.
pub fn attributes(item: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(item.prev_sibling(), Node::prev_sibling)
        .filter(|node| !node.is_extra())
        .take_while(|node| node.kind() == "attribute_item")
}

/// An attribute's text, without its brackets and spaces.
pub fn words_of(attribute: Node, text: &str) -> String {
    let inner = attribute
        .named_child(0)
        .map_or("", |inner| text_of(inner, text));
    inner.replace(char::is_whitespace, "")
}

pub fn has_attribute(item: Node, text: &str, name: &str) -> bool {
    attributes(item).any(|attribute| words_of(attribute, text).split('(').next() == Some(name))
}

/// For `mod name;`.
pub fn file_module(item: Node, text: &str) -> Item {
    let all = Vec::from_iter(attributes(item).map(|attribute| words_of(attribute, text)));
    if all
        .iter()
        .any(|words| words.starts_with("cfg_attr(") && words.contains(",path="))
    {
        return Item::Unclear;
    }
    let path = all.iter().find_map(|words| words.strip_prefix("path="));
    Item::FileModule {
        path: path.map(|path| path.trim_matches('"').to_owned()),
        shares_macros: has_attribute(item, text, "macro_use"),
    }
}

pub fn visibility_of(item: Node, text: &str) -> Visibility {
    let Some(modifier) = item
        .child(0)
        .filter(|first| first.kind() == "visibility_modifier")
    else {
        return Visibility::Private;
    };
    match modifier.named_child(0).map(|reach| text_of(reach, text)) {
        None => Visibility::Public,
        Some("self") => Visibility::Private,
        Some("super") => Visibility::Super,
        Some(_) => Visibility::Crate,
    }
}

/// `None` for a node that defines nothing.
pub fn spaces_of(item: Node) -> Option<&'static [Space]> {
    let has_fields = || {
        let body = item.child_by_field_name("body");
        body.is_some_and(|body| body.kind() == "field_declaration_list")
    };
    Some(match item.kind() {
        "function_item" | "function_signature_item" | "const_item" | "static_item" => {
            &[Space::Value]
        }
        "struct_item" if !has_fields() => &[Space::Type, Space::Value],
        "struct_item" | "enum_item" | "union_item" | "trait_item" | "type_item" => &[Space::Type],
        _ => return None,
    })
}

pub fn variants_of(item: Node, text: &str) -> Vec<String> {
    let body = item
        .child_by_field_name("body")
        .filter(|_| item.kind() == "enum_item");
    let names = body
        .into_iter()
        .flat_map(children)
        .filter_map(|variant| variant.child_by_field_name("name"));
    names.map(|name| text_of(name, text).to_owned()).collect()
}

pub fn read_use(declaration: Node, text: &str, scope: &mut Scope) {
    let mut reader = UseReader {
        text,
        scope,
        visibility: visibility_of(declaration, text),
    };
    if let Some(tree) = declaration.child_by_field_name("argument") {
        reader.read(tree, &[], MOST_NESTING);
    }
}

struct UseReader<'a> {
    text: &'a str,
    scope: &'a mut Scope,
    visibility: Visibility,
}

impl UseReader<'_> {
    fn read(&mut self, tree: Node, prefix: &[String], depth: usize) {
        let field = |name| tree.child_by_field_name(name);
        match tree.kind() {
            _ if depth == 0 || tree.is_extra() || !tree.is_named() => {}
            "use_list" => children(tree)
                .into_iter()
                .for_each(|part| self.read(part, prefix, depth - 1)),
            "scoped_use_list" if let Some(list) = field("list") => {
                self.read(list, &self.joined(prefix, field("path")), depth - 1);
            }
            "use_wildcard" => {
                let path = self.joined(prefix, tree.named_child(0));
                self.scope.globs.push(Glob {
                    path,
                    visibility: self.visibility,
                });
            }
            "use_as_clause" if let Some(alias) = field("alias") => {
                let item = Item::Use(self.joined(prefix, field("path")));
                self.scope
                    .bind(text_of(alias, self.text), item, self.visibility);
            }
            _ => {
                let path = self.joined(prefix, Some(tree));
                let name = path
                    .iter()
                    .rfind(|name| *name != "self")
                    .cloned()
                    .unwrap_or_default();
                self.scope.bind(&name, Item::Use(path), self.visibility);
            }
        }
    }

    /// A leading `::` gives an empty first name.
    fn joined(&self, prefix: &[String], path: Option<Node>) -> Vec<String> {
        let names = path
            .into_iter()
            .flat_map(|path| text_of(path, self.text).split("::"));
        prefix
            .iter()
            .cloned()
            .chain(names.map(|name| plain(name.trim()).to_owned()))
            .collect()
    }
}
