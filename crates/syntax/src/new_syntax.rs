//! Lets the grammars read Python 3.13 and Java 25, which are newer than they are.
//!
//! Each new form is respelled, byte for byte, as an old one of the same shape. The tree of that
//! text fits the real one, from which the tokens are then read.

use tree_sitter::Tree;

use crate::language::Language;
use crate::parse::parse;
use crate::words::is_word_char;

/// As `parse`. `tree` is what that gave for the source.
pub fn with_new_syntax(language: Language, source: &str, tree: Tree) -> Option<Tree> {
    if !tree.root_node().has_error() {
        return Some(tree);
    }
    let mut bytes = source.as_bytes().to_vec();
    match language {
        Language::Python => respell_type_defaults(source, &mut bytes),
        Language::Java => respell_java(source, &mut bytes),
        _ => {}
    }
    match String::from_utf8(bytes) {
        Ok(respelled) if respelled != source => parse(language, &respelled),
        _ => Some(tree),
    }
}

/// Whether the source is sound once its new syntax is respelled.
pub fn is_only_too_new(language: Language, source: &str) -> bool {
    let Some(tree) = parse(language, source).filter(|tree| tree.root_node().has_error()) else {
        return false;
    };
    with_new_syntax(language, source, tree).is_some_and(|tree| !tree.root_node().has_error())
}

/// The offset after each use of the word.
pub fn ends_of_word(source: &str, word: &'static str) -> impl Iterator<Item = usize> {
    let is_whole = move |&(at, _): &(usize, &str)| {
        !source[..at].ends_with(is_word_char)
            && !source[at + word.len()..].starts_with(is_word_char)
    };
    source
        .match_indices(word)
        .filter(is_whole)
        .map(move |(at, _)| at + word.len())
}

/// `class Box[T = int]` becomes `class Box[T , int]`.
fn respell_type_defaults(source: &str, bytes: &mut [u8]) {
    for keyword in ["def", "class", "type"] {
        for end in ends_of_word(source, keyword) {
            let after_name = source[end..].trim_start().trim_start_matches(is_word_char);
            let rest = after_name.trim_start();
            if rest.starts_with('[') && source[end..].starts_with([' ', '\t']) {
                respell_in_brackets(&mut bytes[source.len() - rest.len()..]);
            }
        }
    }
}

fn respell_in_brackets(bytes: &mut [u8]) {
    let mut depth = 0;
    for byte in bytes.iter_mut().take(LONGEST_FORM) {
        match *byte {
            b'[' | b'(' => depth += 1,
            b']' | b')' if depth == 1 => return,
            b']' | b')' => depth -= 1,
            b'=' if depth == 1 => *byte = b',',
            // An unpacked default, as in `*tuple[int]`, is no parameter.
            b'*' if depth == 1 => *byte = b'-',
            _ => {}
        }
    }
}

/// Reading further would be quadratic in a text that never closes its brackets.
const LONGEST_FORM: usize = 2_000;

fn respell_java(source: &str, bytes: &mut [u8]) {
    for end in ends_of_word(source, "module") {
        let start = end - "module".len();
        if source[..start].trim_end().ends_with("import") && !source[end..].starts_with('.') {
            bytes[start..end].copy_from_slice(b"static");
        }
    }
    // A constructor may call another after other statements: `super(` becomes the method `supe_(`.
    for end in ends_of_word(source, "super").chain(ends_of_word(source, "this")) {
        if source[end..].trim_start().starts_with('(') {
            bytes[end - 1] = b'_';
        }
    }
    for end in ends_of_word(source, "case").chain(ends_of_word(source, "instanceof")) {
        respell_record_pattern(&mut bytes[end..]);
    }
    for end in ends_of_word(source, "case") {
        respell_further_patterns(source, end, bytes);
    }
}

/// `Shape.Circle(var r)` becomes `Shape_Circle(var r)`.
fn respell_record_pattern(bytes: &mut [u8]) {
    let is_in_pattern =
        |byte: &u8| byte.is_ascii_alphanumeric() || b"_$.,()<>?[] \t\r\n".contains(byte);
    let length = bytes
        .iter()
        .take(LONGEST_FORM)
        .take_while(|byte| is_in_pattern(byte))
        .count();
    let mut depth = 0;
    for at in 0..length {
        match bytes[at] {
            b'(' => depth += 1,
            b')' if depth <= 1 => return,
            b')' => depth -= 1,
            b'.' if bytes.get(at + 1).is_some_and(u8::is_ascii_alphabetic) => bytes[at] = b'_',
            _ => {}
        }
    }
}

/// `case Cat _, Dog _ ->` becomes `case Cat__, Dog__ ->`.
fn respell_further_patterns(source: &str, start: usize, bytes: &mut [u8]) {
    let head = &source[start..source.floor_char_boundary(start + LONGEST_FORM)];
    let label = head.split(['-', ':']).next().unwrap_or_default();
    if label.contains("_,") && !label.contains('(') {
        for (at, _) in label.match_indices(" _") {
            bytes[start + at] = b'_';
        }
    }
}
