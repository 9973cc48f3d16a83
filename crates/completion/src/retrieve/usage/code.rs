//! What the code before the hidden line looks like.

use repobench_patch::internal::{indent_of, is_blank};
use repobench_syntax::identifiers;
use rustc_hash::FxHashSet;

use crate::retrieve::question::Question;
use crate::retrieve::words::words_of;

const COMMENT_STARTS: [&str; 4] = ["#", "//", "/*", "*"];
const DECLARATION_STARTS: [&str; 5] = ["def ", "class ", "public ", "private ", "protected "];
const TEST_STARTS: [&str; 3] = ["if ", "except", "else"];
/// A shorter word keeps its `s`, which is hardly a plural's.
const SHORTEST_PLURAL: usize = 4;
/// With fewer lines of code than this, the file has only begun.
const OPENING_LINES: usize = 8;
const ONE_INDENT: usize = 4;

pub type Stems = FxHashSet<String>;
pub type Identifiers<'a> = FxHashSet<&'a str>;

pub struct Code<'a> {
    /// The lines that are neither blank nor comment.
    pub lines: Vec<Identifiers<'a>>,
    pub stems: Windows<Stems>,
    pub cursor: Cursor,
}

/// A value for each stretch of text that may mention a candidate.
pub struct Windows<T> {
    pub last_line: T,
    pub last_3_lines: T,
    pub last_15_lines: T,
    pub last_120_lines: T,
    /// The latest declaration, up to its parameters.
    pub declaration: T,
    pub file_name: T,
}

/// What kind of place the hidden line is in.
#[derive(Clone, Copy)]
pub struct Cursor {
    pub opens_declaration: bool,
    pub is_in_signature: bool,
    /// It follows an `if`, an `else` or the catching of an exception.
    pub is_after_test: bool,
    pub is_nested: bool,
}

impl<'a> Code<'a> {
    pub fn of(question: &Question<'a>) -> Self {
        let filled: Vec<&str> = question
            .code
            .lines()
            .filter(|line| !is_blank(line))
            .collect();
        let lines: Vec<Identifiers> = filled
            .iter()
            .filter(|line| !starts_with_any(line, &COMMENT_STARTS))
            .map(|line| identifiers(line).collect())
            .collect();
        let file_name = question.file_path.rsplit('/').next().unwrap_or_default();
        let last_line = filled.last().copied().unwrap_or_default();
        Self {
            stems: Windows {
                last_line: stems_of_last(&filled, 1),
                last_3_lines: stems_of_last(&filled, 3),
                last_15_lines: stems_of_last(&filled, 15),
                last_120_lines: stems_of_last(&filled, 120),
                declaration: stems_of(latest_declaration(&filled)),
                file_name: stems_of(file_name),
            },
            cursor: Cursor::after(question.code, last_line, lines.len()),
            lines,
        }
    }

    /// How many lines of code come after this one.
    pub fn age_of(&self, line: usize) -> f64 {
        (self.lines.len() - 1 - line) as f64
    }
}

impl<T> Windows<T> {
    pub fn map<U>(&self, change: impl Fn(&T) -> U) -> Windows<U> {
        Windows {
            last_line: change(&self.last_line),
            last_3_lines: change(&self.last_3_lines),
            last_15_lines: change(&self.last_15_lines),
            last_120_lines: change(&self.last_120_lines),
            declaration: change(&self.declaration),
            file_name: change(&self.file_name),
        }
    }
}

impl Cursor {
    fn after(code: &str, last_line: &str, lines_of_code: usize) -> Self {
        let last = last_line.trim();
        let follows_gap = code.trim_end_matches([' ', '\t']).ends_with("\n\n");
        let is_outside_a_body =
            lines_of_code < OPENING_LINES || code.ends_with("\n\n\n") || last == "}";
        let has_parameters = last.contains(": ") || last.starts_with("def ");
        Self {
            opens_declaration: follows_gap && is_outside_a_body,
            is_in_signature: has_parameters && last.ends_with(['(', ',']),
            is_after_test: starts_with_any(last, &TEST_STARTS) || last.contains("catch"),
            is_nested: indent_of(last_line).len() > ONE_INDENT,
        }
    }
}

fn starts_with_any(line: &str, starts: &[&str]) -> bool {
    let line = line.trim_start();
    starts.iter().any(|start| line.starts_with(start))
}

fn latest_declaration<'a>(lines: &[&'a str]) -> &'a str {
    lines
        .iter()
        .rfind(|line| starts_with_any(line, &DECLARATION_STARTS))
        .and_then(|line| line.split('(').next())
        .unwrap_or_default()
}

fn stems_of_last(lines: &[&str], count: usize) -> Stems {
    stems_of(&lines[lines.len().saturating_sub(count)..].join("\n"))
}

pub fn stems_of(text: &str) -> Stems {
    words_of(text).map(singular).collect()
}

fn singular(mut word: String) -> String {
    if word.len() >= SHORTEST_PLURAL && word.ends_with('s') {
        word.pop();
    }
    word
}
