//! Generated code does not repeat itself.

use std::collections::{BTreeMap, BTreeSet};

use heck::ToSnakeCase;
use rayon::prelude::*;
use repobench_syntax as syntax;
use tree_sitter::Node;

use super::selections::every_language;
use crate::task::{Difficulty, Selection, Task};

const FUNCTION_KINDS: [&str; 4] = [
    "function_declaration",
    "function_definition",
    "method_declaration",
    "function_item",
];

/// The kinds of a function's nodes, in order.
type Shape = Vec<u16>;

#[test]
fn no_function_shape_fills_a_hard_task() {
    let hard = Selection {
        difficulties: vec![Difficulty::Hard],
        ..every_language()
    };
    hard.slots(3)
        .par_iter()
        .for_each(|slot| assert_no_shape_exceeds_a_twentieth(&slot.generate().task));
}

fn assert_no_shape_exceeds_a_twentieth(task: &Task) {
    let mut twin_sets_by_shape: BTreeMap<Shape, BTreeSet<String>> = BTreeMap::new();
    let mut functions = 0;
    for (path, before) in &task.files {
        let text = task.expected.get(path).unwrap_or(before);
        let tree = syntax::parse(task.language, text).unwrap();
        for function in functions_in(tree.root_node()) {
            let twin_sets = twin_sets_by_shape.entry(shape(function)).or_default();
            twin_sets.insert(twin_set(path, function, text));
            functions += 1;
        }
    }
    let commonest = twin_sets_by_shape
        .values()
        .map(BTreeSet::len)
        .max()
        .unwrap();
    let id = &task.id;
    assert!(
        commonest * 20 <= functions,
        "{id}: {commonest} of {functions}"
    );
}

fn functions_in(root: Node) -> Vec<Node> {
    let mut functions = Vec::new();
    syntax::walk(root, |node, _| {
        let is_function = FUNCTION_KINDS.contains(&node.kind());
        if is_function {
            functions.push(node);
        }
        !is_function
    });
    functions
}

fn shape(function: Node) -> Shape {
    let mut kinds = Vec::new();
    syntax::walk(function, |node, _| {
        kinds.push(node.kind_id());
        true
    });
    kinds
}

/// Twins share a verb and a measure, so a shape counts once for each such pair in a file.
fn twin_set(path: &str, function: Node, text: &str) -> String {
    let name = function.child_by_field_name("name").unwrap();
    let name = syntax::text_of(name, text).to_snake_case();
    let verb = name.split('_').next().unwrap();
    let measure = name.split('_').nth(2).unwrap_or_default();
    format!("{path} {verb} {measure}")
}
