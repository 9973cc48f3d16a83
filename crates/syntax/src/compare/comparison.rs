//! Parses both sources, and reads their trees as streams in step.

use std::cell::RefCell;
use std::collections::VecDeque;

use tree_sitter::{Node, Tree};

use super::spelling::plain_kind;
use super::stream::{Event, Stream};
use crate::language::Language;
use crate::parse::{first_error_line, parse, reparse};
use crate::python_lines;

/// Many replies to one task are usually graded in a row, so the last few expected trees are kept.
const EXPECTED_TREES_KEPT: usize = 4;

thread_local! {
    static RECENT: RefCell<VecDeque<Parsed>> = const { RefCell::new(VecDeque::new()) };
}

struct Parsed {
    language: Language,
    source: String,
    tree: Tree,
}

/// Lines count from 1 in the text that is being judged.
#[derive(Debug, PartialEq, Eq, Clone, Copy)]
pub enum Comparison {
    Same,
    Differs { line: usize },
    Broken { line: usize },
}

pub fn compare(language: Language, expected: &str, actual: &str) -> Comparison {
    if expected == actual {
        return Comparison::Same;
    }
    let expected_tree =
        RECENT.with_borrow_mut(|recent| recall_or_parse(recent, language, expected));
    // A tree that the parser had to repair can equal that of the repaired text.
    let Some(expected_tree) = expected_tree.filter(|tree| !tree.root_node().has_error()) else {
        return Comparison::Differs { line: 1 };
    };
    let Some(actual_tree) = reparse(language, actual, expected, &expected_tree) else {
        return Comparison::Broken { line: 1 };
    };
    if let Some(line) = first_error_line(&actual_tree) {
        return Comparison::Broken { line };
    }
    let mut expected_stream = Stream::new(language, expected, &expected_tree);
    let mut actual_stream = Stream::new(language, actual, &actual_tree);
    if language == Language::Python {
        match python_lines::logical_starts(actual) {
            Ok(starts) => actual_stream.python_starts = starts,
            Err(line) => return Comparison::Broken { line },
        }
    }
    let is_same = run_in_step(&mut expected_stream, &mut actual_stream);
    match actual_stream.illegal_break {
        Some(line) => Comparison::Broken { line },
        None if is_same => Comparison::Same,
        None => Comparison::Differs {
            line: actual_stream.row + 1,
        },
    }
}

fn recall_or_parse(
    recent: &mut VecDeque<Parsed>,
    language: Language,
    source: &str,
) -> Option<Tree> {
    for known in recent.iter() {
        if known.language == language && known.source == source {
            return Some(known.tree.clone());
        }
    }
    let tree = parse(language, source)?;
    recent.truncate(EXPECTED_TREES_KEPT - 1);
    recent.push_front(Parsed {
        language,
        source: source.to_owned(),
        tree: tree.clone(),
    });
    Some(tree)
}

/// Reads up to the first difference, and says whether there was none.
fn run_in_step(expected: &mut Stream, actual: &mut Stream) -> bool {
    let language = expected.language;
    loop {
        match (expected.next_event(), actual.next_event()) {
            (Some(Event::Open(wanted)), Some(Event::Open(found)))
                if are_of_one_kind(language, wanted, found) =>
            {
                // Nodes with equal text are passed over like one token.
                if expected.text_of(wanted) != actual.text_of(found) {
                    expected.enter(wanted);
                    actual.enter(found);
                    continue;
                }
            }
            (Some(Event::Close), Some(Event::Close)) => continue,
            (Some(Event::Token(wanted)), Some(Event::Token(found))) if wanted == found => {}
            (None, None) => return expected.comments == actual.comments,
            _ => return false,
        }
        // Which node holds a comment depends on spacing; the tokens round it do not.
        if expected.comments != actual.comments {
            return false;
        }
        expected.comments.clear();
        actual.comments.clear();
    }
}

fn are_of_one_kind(language: Language, wanted: Node, found: Node) -> bool {
    plain_kind(language, wanted) == plain_kind(language, found)
}
