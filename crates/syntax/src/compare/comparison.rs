//! Parses both sources, and reads their trees as streams in step.

use std::cell::RefCell;
use std::collections::VecDeque;

use tree_sitter::{Node, Tree};

use super::macros::as_plain_code;
use super::spelling::plain_kind;
use super::stream::{Event, Stream};
use super::swift::{Agreement, compare_tokens};
use crate::language::Language;
use crate::new_syntax::with_new_syntax;
use crate::parse::{first_error_line, parse, reparse};
use crate::python_lines;

/// Many replies to one task are usually graded in a row, so the last few expected trees are kept.
const EXPECTED_TREES_KEPT: usize = 4;

/// Macros in the arguments of macros are read as code to this depth, and then as tokens.
const MOST_NESTED_MACROS: usize = 3;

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
    if language != Language::Swift {
        return compare_trees(language, expected, actual);
    }
    match compare_tokens(expected, actual) {
        Agreement::SameLines => Comparison::Same,
        Agreement::SameCode => compare_trees(language, expected, actual),
        Agreement::DiffersAt(line) => match compare_trees(language, expected, actual) {
            Comparison::Same => Comparison::Differs { line },
            other => other,
        },
    }
}

fn compare_trees(language: Language, expected: &str, actual: &str) -> Comparison {
    let tree = RECENT.with_borrow_mut(|recent| recall_or_parse(recent, language, expected));
    compare_with(language, expected, tree, actual, MOST_NESTED_MACROS)
}

fn compare_with(
    language: Language,
    expected: &str,
    expected_tree: Option<Tree>,
    actual: &str,
    macros_left: usize,
) -> Comparison {
    // A tree that the parser had to repair can equal that of the repaired text.
    let Some(expected_tree) = expected_tree.filter(|tree| !tree.root_node().has_error()) else {
        return Comparison::Differs { line: 1 };
    };
    let actual_tree = reparse(language, actual, expected, &expected_tree);
    let Some(actual_tree) = actual_tree.and_then(|tree| with_new_syntax(language, actual, tree))
    else {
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
            // Quotes nested in an f-string can mislead that check.
            Err(_) if python_lines::logical_starts(expected).is_err() => {}
            Err(line) => return Comparison::Broken { line },
        }
    }
    let is_same = run_in_step(&mut expected_stream, &mut actual_stream, macros_left);
    // The expected text is sound, so a rule that it breaks too does not hold there.
    let is_sound = expected_stream.illegal_break.is_none();
    match actual_stream.illegal_break.filter(|_| is_sound) {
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
    let tree = with_new_syntax(language, source, parse(language, source)?)?;
    recent.truncate(EXPECTED_TREES_KEPT - 1);
    recent.push_front(Parsed {
        language,
        source: source.to_owned(),
        tree: tree.clone(),
    });
    Some(tree)
}

/// Reads up to the first difference, and says whether there was none.
fn run_in_step(expected: &mut Stream, actual: &mut Stream, macros_left: usize) -> bool {
    let language = expected.language;
    loop {
        match (expected.next_event(), actual.next_event()) {
            (Some(Event::Open(wanted)), Some(Event::Open(found)))
                if are_of_one_kind(language, wanted, found) =>
            {
                // Nodes with equal text are passed over like one token.
                if expected.text_of(wanted) != actual.text_of(found) {
                    let calls = as_plain_code(wanted, expected.source)
                        .zip(as_plain_code(found, actual.source));
                    match calls.and_then(|calls| are_same_calls(&calls, macros_left)) {
                        Some(true) => {}
                        Some(false) => return false,
                        None => {
                            expected.enter(wanted);
                            actual.enter(found);
                            continue;
                        }
                    }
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

/// `None` if the expected macro's arguments are not plain code after all.
fn are_same_calls((expected, actual): &(String, String), macros_left: usize) -> Option<bool> {
    let macros_left = macros_left.checked_sub(1)?;
    let tree = parse(Language::Rust, expected).filter(|tree| !tree.root_node().has_error())?;
    let comparison = compare_with(Language::Rust, expected, Some(tree), actual, macros_left);
    Some(comparison == Comparison::Same)
}

fn are_of_one_kind(language: Language, wanted: Node, found: Node) -> bool {
    plain_kind(language, wanted) == plain_kind(language, found)
}
