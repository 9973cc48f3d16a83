//! The precedence of Python's arithmetic. The grammar has `^` and `&` the wrong way round, so such
//! chains are compared token by token, and their parentheses are judged here.

use tree_sitter::Node;

use super::sibling::Sibling;
use crate::nodes::{text_of, walk};

/// Loosest first. A longer operator must be found before one that it starts with.
const LEVELS: [&[&str]; 7] = [
    &["|"],
    &["^"],
    &["&"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%", "@"],
    &["**"],
];
const POWER: usize = LEVELS.len() - 1;

fn tightest_level(is_there: impl Fn(&str) -> bool) -> Option<usize> {
    LEVELS
        .iter()
        .rposition(|operators| operators.iter().any(|operator| is_there(operator)))
}

/// Whether the operators beside the parentheses would take a part of the `chain` inside them.
pub fn python_operands_need(place: &Sibling, chain: Node) -> bool {
    let node = place.parts[place.index];
    let mut before = place.source[..node.start_byte()].trim_end_matches(is_spacing);
    let mut after = place.source[node.end_byte()..].trim_start_matches(is_spacing);
    while let Some(outer) = before.strip_suffix('(').zip(after.strip_prefix(')')) {
        before = outer.0.trim_end_matches(is_spacing);
        after = outer.1.trim_start_matches(is_spacing);
    }
    let last_line = before.rsplit('\n').next().unwrap_or_default();
    let may_hide_operator = after.starts_with('#') || last_line.contains('#');
    if may_hide_operator && place.is_in(&["binary_operator", "parenthesized_expression"]) {
        return true;
    }
    let inner = loosest_level(chain, place.source);
    let left = tightest_level(|operator| before.ends_with(operator));
    let right = tightest_level(|operator| after.starts_with(operator));
    // Only the power groups from the right.
    if inner == POWER {
        return right == Some(POWER);
    }
    left.is_some_and(|left| left >= inner) || right.is_some_and(|right| right > inner)
}

fn is_spacing(c: char) -> bool {
    c.is_whitespace() || c == '\\'
}

fn loosest_level(chain: Node, source: &str) -> usize {
    let mut loosest = POWER;
    walk(chain, |node, _| {
        let operator = node.child_by_field_name("operator");
        let Some(operator) = operator.filter(|_| node.kind() == "binary_operator") else {
            return false;
        };
        let level = tightest_level(|known| text_of(operator, source).starts_with(known));
        loosest = loosest.min(level.unwrap_or(0));
        true
    });
    loosest
}
