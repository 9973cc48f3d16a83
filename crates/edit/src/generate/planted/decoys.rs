//! Near-copies of a real file, for a reply to be misled by.

use repobench_common::Dice;
use repobench_syntax as syntax;
use repobench_syntax::Language;
use tree_sitter::Node;

use crate::program::vocabulary::{PACKAGES, words};

const DRIFTED_NUMBERS: usize = 3;

pub fn copy_paths(path: &str, count: usize, dice: &mut Dice) -> Vec<String> {
    dice.sample(words(PACKAGES), count)
        .into_iter()
        .map(|package| format!("{package}/{path}"))
        .collect()
}

/// A copy with a few of its numbers changed, as a fork has. Its size stays the same.
pub fn drifted(text: &str, language: Language, dice: &mut Dice) -> String {
    let mut copy = text.to_owned();
    for offset in dice.sample(last_digits(text, language), DRIFTED_NUMBERS) {
        copy.replace_range(offset..=offset, &dice.within(1..=7).to_string());
    }
    copy
}

/// The offset of the last digit of each small number.
fn last_digits(text: &str, language: Language) -> Vec<usize> {
    let Some(tree) = syntax::parse(language, text) else {
        return Vec::new();
    };
    let mut offsets = Vec::new();
    syntax::walk(tree.root_node(), |node, _| {
        if is_small_number(node, text) {
            offsets.push(node.end_byte() - 1);
        }
        true
    });
    offsets
}

fn is_small_number(node: Node, text: &str) -> bool {
    node.child_count() == 0
        && node.kind() != "string_content"
        && matches!(syntax::text_of(node, text).parse::<u8>(), Ok(1..100))
}
