//! Reads a Java file, and resolves its names through imports, wildcards, static imports and its own package.

use std::ops::Range;

use repobench_syntax as syntax;
use repobench_syntax::{Language, children, text_of};
use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::{Node, Tree};

use super::{Definition, Source, Target, Usage, head_rows, nearest};

const TYPES: [&str; 5] = [
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
    "annotation_type_declaration",
];
const DECLARING: [&str; 9] = [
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

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Type,
    Method,
    /// A field, or a type before a dot.
    Value,
}

struct Import {
    name: String,
    is_static: bool,
    is_wildcard: bool,
}

#[derive(Default)]
pub struct Names {
    package: String,
    imports: Vec<Import>,
    /// The qualified name of each definition.
    qualified: Vec<(String, Kind)>,
    /// Every name that the file declares itself.
    declared: FxHashSet<String>,
    mentions: Vec<(usize, Range<usize>, Kind)>,
    /// Parts of qualified names.
    qualified_mentions: Vec<(usize, Range<usize>)>,
}

pub fn read(path: String, text: String, tree: &Tree) -> Source {
    let mut source = Source {
        path,
        language: Language::Java,
        text: String::new(),
        definitions: Vec::new(),
        import_rows: Vec::new(),
        code_rows: Vec::new(),
        names: super::Names::Java(Names::default()),
    };
    let mut names = Names::default();
    let mut comment_end = 0;
    syntax::walk(tree.root_node(), |node, ancestors| {
        if !node.is_named() {
            return false;
        }
        let row = node.start_position().row;
        match node.kind() {
            "package_declaration" | "import_declaration" => {
                read_header(node, &text, &mut names);
                source.import_rows.extend(
                    (node.kind() == "import_declaration").then(|| row..node.end_position().row + 1),
                );
                return false;
            }
            "block_comment" | "string_literal" if node.end_position().row > row => {
                comment_end = node.end_position().row
            }
            "identifier" | "type_identifier" => {
                if (row > comment_end || comment_end == 0) && source.code_rows.last() != Some(&row)
                {
                    source.code_rows.push(row);
                }
                read_name(node, ancestors, &text, &mut names, &mut source.definitions);
            }
            _ => {}
        }
        true
    });
    Source {
        text,
        names: super::Names::Java(names),
        ..source
    }
}

fn read_header(node: Node, text: &str, names: &mut Names) {
    let parts = children(node);
    let has = |kind: &str| parts.iter().any(|part| part.kind() == kind);
    let name = parts
        .iter()
        .find(|part| part.kind().ends_with("identifier"))
        .map_or("", |name| text_of(*name, text))
        .replace(char::is_whitespace, "");
    if has("package") {
        names.package = name
    } else {
        names.imports.push(Import {
            name,
            is_static: has("static"),
            is_wildcard: has("asterisk"),
        })
    }
}

fn read_name(
    node: Node,
    ancestors: &[Node],
    text: &str,
    names: &mut Names,
    definitions: &mut Vec<Definition>,
) {
    let [.., parent] = *ancestors else { return };
    let (row, is_first) = (
        node.start_position().row,
        parent.start_byte() == node.start_byte(),
    );
    let is_name = || parent.child_by_field_name("name") == Some(node);
    let kind = match parent.kind() {
        kind if (TYPES.contains(&kind) || DECLARING.contains(&kind)) && is_name() => {
            names.declared.insert(text_of(node, text).to_owned());
            return define(node, ancestors, text, names, definitions);
        }
        kind if ["type_parameter", "inferred_parameters"].contains(&kind)
            || (kind == "lambda_expression" && is_first) =>
        {
            names.declared.insert(text_of(node, text).to_owned());
            return;
        }

        "scoped_type_identifier" | "scoped_identifier" | "field_access" if !is_first => {
            return names.qualified_mentions.push((row, node.byte_range()));
        }
        // An enum's constant in a `case` is not looked up among the imports.
        "switch_label" => return names.qualified_mentions.push((row, node.byte_range())),
        "method_invocation" | "method_reference" if !is_first => return,
        "constructor_declaration"
        | "labeled_statement"
        | "break_statement"
        | "continue_statement" => return,
        "element_value_pair" if is_first => return,
        "method_invocation" if is_name() => Kind::Method,
        "marker_annotation" | "annotation" => Kind::Type,
        _ if node.kind() == "type_identifier" => Kind::Type,
        _ => Kind::Value,
    };
    names.mentions.push((row, node.byte_range(), kind));
}

/// Records a type, or a static member, that other files can name.
fn define(
    name: Node,
    ancestors: &[Node],
    text: &str,
    names: &mut Names,
    definitions: &mut Vec<Definition>,
) {
    let (kind, declaration, outer) = match ancestors {
        [outer @ .., field, declarator] if declarator.kind() == "variable_declarator" => {
            (Kind::Value, *field, outer)
        }
        [outer @ .., parent] if TYPES.contains(&parent.kind()) => (Kind::Type, *parent, outer),
        [outer @ .., parent] if parent.kind() == "method_declaration" => {
            (Kind::Method, *parent, outer)
        }
        [outer @ .., parent] if parent.kind() == "enum_constant" => (Kind::Value, *parent, outer),
        _ => return,
    };
    let is_member = outer.iter().skip(1).all(|node| {
        TYPES.contains(&node.kind())
            || node.kind().ends_with("_body")
            || node.kind() == "enum_body_declarations"
    });
    let is_static = || {
        declaration.child(0).is_some_and(|modifiers| {
            modifiers.kind() == "modifiers"
                && text_of(modifiers, text)
                    .split_whitespace()
                    .any(|word| word == "static")
        })
    };
    if !is_member
        || !(kind == Kind::Type
            || ["enum_constant", "constant_declaration"].contains(&declaration.kind())
            || is_static())
    {
        return;
    }
    let enclosing = outer
        .iter()
        .filter(|node| TYPES.contains(&node.kind()))
        .filter_map(|node| node.child_by_field_name("name"));
    let parts = enclosing.chain([name]).map(|part| text_of(part, text));
    let qualified = std::iter::once(names.package.as_str())
        .filter(|package| !package.is_empty())
        .chain(parts)
        .collect::<Vec<_>>()
        .join(".");
    let member_lines = || {
        let members = declaration
            .child_by_field_name("body")
            .filter(|_| kind == Kind::Type)
            .map(children)
            .unwrap_or_default();
        let members = members.into_iter().flat_map(|member| {
            if member.kind() == "enum_body_declarations" {
                children(member)
            } else {
                vec![member]
            }
        });
        let rows: Vec<usize> = members
            .filter(|member| member.is_named() && !repobench_syntax::is_comment(member.kind()))
            .flat_map(head_rows)
            .collect();
        if rows.is_empty() {
            rows
        } else {
            head_rows(declaration)
                .chain(rows)
                .chain([declaration.end_position().row])
                .collect()
        }
    };
    let definition = Definition::new(text_of(name, text), declaration, text, member_lines);
    // An import names all overloads at once, so they are one snippet.
    match names
        .qualified
        .iter()
        .position(|known| kind == Kind::Method && known.1 == kind && known.0 == qualified)
    {
        Some(earlier) => definitions[earlier].snippet += &format!("\n{}", definition.snippet),
        None => {
            definitions.push(definition);
            names.qualified.push((qualified, kind));
        }
    }
}

/// Every definition by its qualified name. Several source roots may each have one.
pub struct Types {
    by_name: FxHashMap<(String, Kind), Vec<Target>>,
    simple_names: FxHashSet<String>,
}

impl Types {
    pub fn of(sources: &[Source]) -> Self {
        let mut types = Self {
            by_name: FxHashMap::default(),
            simple_names: FxHashSet::default(),
        };
        for (file, source) in sources.iter().enumerate() {
            let super::Names::Java(names) = &source.names else {
                continue;
            };
            for (index, qualified) in names.qualified.iter().enumerate() {
                types
                    .by_name
                    .entry(qualified.clone())
                    .or_default()
                    .push((file, index));
                types.simple_names.extend(
                    (qualified.1 == Kind::Type).then(|| source.definitions[index].name.clone()),
                );
            }
        }
        types
    }

    pub fn usage(&self, sources: &[Source], file: usize, names: &Names) -> Usage {
        let source = &sources[file];
        let find = |qualified: String, kind: Kind| {
            let targets = self.by_name.get(&(qualified, kind))?;
            let best = nearest(
                sources,
                &source.path,
                &Vec::from_iter(targets.iter().map(|target| target.0)),
            )?;
            targets
                .iter()
                .copied()
                .find(|target| target.0 == best && best != file)
        };
        let resolve_as = |name: &str, kind: Kind| {
            let imports = || {
                names
                    .imports
                    .iter()
                    .filter(|import| import.is_static || kind == Kind::Type)
            };
            let mut by_name = imports().filter(|import| {
                !import.is_wildcard && import.name.rsplit('.').next() == Some(name)
            });
            // A name that is imported from a library hides the package's own.
            if let Some(import) = by_name.next() {
                return find(import.name.clone(), kind).filter(|_| by_name.next().is_none());
            }
            let in_package = Some(
                format!("{}.{name}", names.package)
                    .trim_start_matches('.')
                    .to_owned(),
            )
            .filter(|_| kind == Kind::Type);
            let by_wildcard = imports()
                .filter(|import| import.is_wildcard)
                .map(|import| format!("{}.{name}", import.name));
            in_package
                .into_iter()
                .chain(by_wildcard)
                .find_map(|qualified| find(qualified, kind))
        };
        let resolve = |name: &str, kind: Kind| {
            resolve_as(name, kind).or_else(|| {
                if kind == Kind::Value {
                    resolve_as(name, Kind::Type)
                } else {
                    None
                }
            })
        };
        let mut usage = Usage::default();
        for import in names.imports.iter().filter(|import| !import.is_wildcard) {
            usage.imported.extend(
                [Kind::Type, Kind::Method, Kind::Value]
                    .into_iter()
                    .find_map(|kind| find(import.name.clone(), kind)),
            );
        }
        let mut known: FxHashMap<(&str, Kind), Option<Target>> = FxHashMap::default();
        for (row, bytes, kind) in &names.mentions {
            let name = &source.text[bytes.clone()];
            match *known
                .entry((name, *kind))
                .or_insert_with(|| resolve(name, *kind))
            {
                Some(_) if names.declared.contains(name) => usage.doubtful_rows.push(*row),
                Some(target) => usage.uses.push((*row, target)),
                // It may be a member type that the class inherits.
                None if self.simple_names.contains(name) && !names.declared.contains(name) => {
                    usage.doubtful_rows.push(*row)
                }
                None => {}
            }
        }
        let used_rows: FxHashSet<usize> = usage.uses.iter().map(|(row, _)| *row).collect();
        let may_be_a_use = |(row, bytes): &&(usize, Range<usize>)| {
            !used_rows.contains(row) && self.simple_names.contains(&source.text[bytes.clone()])
        };
        usage.doubtful_rows.extend(
            names
                .qualified_mentions
                .iter()
                .filter(may_be_a_use)
                .map(|(row, _)| *row),
        );
        usage
    }
}
