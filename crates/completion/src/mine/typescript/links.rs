//! Reads `import` statements, and the `export` statements that declare nothing.

use repobench_syntax::{children, text_of};
use tree_sitter::Node;

use super::names::{Binding, DEFAULT, TypeScriptNames, bind};
use crate::mine::source::unquoted;

pub fn read_import(statement: Node, text: &str, names: &mut TypeScriptNames) {
    let module = source_of(statement, text).unwrap_or_default();
    let mut import =
        |local: Node, binding| bind(&mut names.bindings, text_of(local, text), binding);
    for part in children(statement)
        .into_iter()
        .filter(Node::is_named)
        .flat_map(children)
    {
        match part.kind() {
            // `import name = require("module")`
            "identifier" if module.is_empty() => {
                let module = part.parent().and_then(|clause| source_of(clause, text));
                import(part, imported(module.unwrap_or_default(), None));
            }
            "identifier" => import(part, imported(module, Some(DEFAULT))),
            "namespace_import" if let Some(local) = part.named_child(0) => {
                import(local, imported(module, None))
            }
            "named_imports" => {
                for (name, local) in specifiers(part) {
                    import(local, imported(module, Some(unquoted(name, text))));
                }
            }
            _ => {}
        }
    }
}

pub fn read_export(statement: Node, text: &str, names: &mut TypeScriptNames) {
    let module = source_of(statement, text);
    for part in children(statement) {
        match (part.kind(), module) {
            ("*", Some(module)) => names.stars.push(module.to_owned()),
            ("namespace_export", Some(module)) if let Some(&name) = children(part).last() => {
                bind(
                    &mut names.exports,
                    unquoted(name, text),
                    imported(module, None),
                );
            }
            ("export_clause", _) => {
                for (name, alias) in specifiers(part) {
                    let name = unquoted(name, text);
                    let local = || Binding::Local(name.to_owned());
                    let binding = module.map_or_else(local, |module| imported(module, Some(name)));
                    bind(&mut names.exports, unquoted(alias, text), binding);
                }
            }
            _ => {}
        }
    }
}

fn imported(module: &str, name: Option<&str>) -> Binding {
    Binding::Imported {
        module: module.to_owned(),
        name: name.map(str::to_owned),
    }
}

fn source_of<'a>(statement: Node, text: &'a str) -> Option<&'a str> {
    Some(unquoted(statement.child_by_field_name("source")?, text))
}

/// Each name in braces, with its alias or else itself.
fn specifiers(list: Node<'_>) -> impl Iterator<Item = (Node<'_>, Node<'_>)> {
    children(list).into_iter().filter_map(|specifier| {
        let name = specifier.child_by_field_name("name")?;
        Some((name, specifier.child_by_field_name("alias").unwrap_or(name)))
    })
}
