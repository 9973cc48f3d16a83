//! The code before the hidden line, as lines, names and the stems of words.

use repobench_patch::internal::indent_of;
use repobench_syntax::{Language, identifiers, is_word_char};
use rustc_hash::FxHashSet;

use super::imports::Imports;
use crate::metrics::identifiers::identifiers as names_in;
use crate::retrieve::question::Question;
use crate::retrieve::words::words_of;

const DECLARING_WORDS: [&str; 11] = [
    "def",
    "class",
    "func",
    "fn",
    "function",
    "impl",
    "interface",
    "struct",
    "type",
    "trait",
    "enum",
];
const MODIFIERS: [&str; 3] = ["public", "private", "protected"];
const CONTROL_WORDS: [&str; 6] = ["if", "for", "while", "switch", "match", "return"];
/// Of a longer word, so many letters are kept, which joins `parse`, `parser` and `parsing`.
const STEM_LETTERS: usize = 5;
/// A shorter word keeps its `s`, which is hardly a plural's.
const SHORTEST_PLURAL: usize = 4;
const COLUMNS_OF_TAB: usize = 4;
/// Lines further up tell little, and would make a long file slow.
const MOST_LINES_READ: usize = 3_000;

pub type Stems = FxHashSet<String>;
pub type Identifiers<'a> = FxHashSet<&'a str>;

pub struct Code<'a> {
    /// The lines that are neither blank nor comment.
    pub lines: Vec<Line<'a>>,
    /// The comments and blank lines after the last of them.
    pub gap: Vec<&'a str>,
    /// The comments of the latest declaration: above it, and in it so far.
    pub comments: Vec<&'a str>,
    /// Where functions and types are declared, as indexes of `lines`.
    pub declarations: Vec<usize>,
}

#[derive(Default)]
pub struct Line<'a> {
    /// Without the space round it.
    pub text: &'a str,
    pub indent: usize,
    /// Keywords and the words of strings too.
    pub words: Identifiers<'a>,
    /// The names that could be those of candidates.
    pub names: Vec<&'a str>,
    /// Whether a blank line or a comment stands above it.
    pub follows_gap: bool,
}

impl<'a> Code<'a> {
    pub fn of(question: &Question<'a>, imports: &Imports) -> Self {
        let mut code = Self {
            lines: Vec::new(),
            gap: Vec::new(),
            comments: Vec::new(),
            declarations: Vec::new(),
        };
        let mut is_in_docstring = false;
        for text in question.code.lines() {
            let trimmed = text.trim();
            let quotes = trimmed.matches("\"\"\"").count()
                * usize::from(question.language == Language::Python);
            let is_prose = is_in_docstring || is_comment(trimmed, question.language);
            is_in_docstring ^= quotes % 2 == 1;
            if is_prose || trimmed.is_empty() {
                code.gap.push(trimmed);
            } else {
                code.push(Line::of(text, question.language, imports));
            }
        }
        code.comments.extend(&code.gap);
        code
    }

    fn push(&mut self, line: Line<'a>) {
        if line.is_declaration() {
            self.declarations.push(self.lines.len());
            self.comments.clear();
        }
        self.lines.push(Line {
            follows_gap: !self.gap.is_empty(),
            ..line
        });
        self.comments.append(&mut self.gap);
    }

    /// How many lines of code come after this one.
    pub fn age_of(&self, line: usize) -> usize {
        self.lines.len() - 1 - line
    }

    pub fn is_recent(&self, line: usize) -> bool {
        self.age_of(line) < MOST_LINES_READ
    }

    /// The line so far above the hidden one, from 1.
    pub fn back(&self, lines: usize) -> Option<&Line<'a>> {
        self.lines.get(self.lines.len().checked_sub(lines)?)
    }

    pub fn last(&self, count: usize) -> &[Line<'a>] {
        &self.lines[self.lines.len().saturating_sub(count)..]
    }

    /// The lines from the latest declaration on.
    pub fn body(&self) -> &[Line<'a>] {
        &self.lines[self.declarations.last().copied().unwrap_or(0)..]
    }

    /// The declaration that the line belongs to.
    pub fn declaration_of(&self, line: usize) -> Option<usize> {
        let earlier = self.declarations.partition_point(|&start| start <= line);
        self.declarations.get(earlier.checked_sub(1)?).copied()
    }
}

fn is_comment(line: &str, language: Language) -> bool {
    let starts: &[&str] = match language {
        Language::Python => &["#", "\"\"\"", "r\"\"\""],
        _ => &["//", "/*", "* ", "*/"],
    };
    line == "*" || starts.iter().any(|start| line.starts_with(start))
}

impl<'a> Line<'a> {
    fn of(text: &'a str, language: Language, imports: &Imports) -> Self {
        let indentation = indent_of(text);
        let text = text.trim();
        let mut names = names_in(text, language);
        names.retain(|name| could_be_use(name, text, imports));
        Self {
            text,
            indent: indentation.len() + (COLUMNS_OF_TAB - 1) * indentation.matches('\t').count(),
            words: identifiers(text).collect(),
            names,
            follows_gap: false,
        }
    }

    pub fn first_word(&self) -> &'a str {
        self.text
            .split(|c| !is_word_char(c))
            .find(|word| !word.is_empty())
            .unwrap_or_default()
    }

    pub fn is_declaration(&self) -> bool {
        let head = self
            .text
            .split(['(', '=', ':', '<', '{', '.', '"'])
            .next()
            .unwrap_or_default();
        let words = Vec::from_iter(identifiers(head));
        let first = words.first().copied().unwrap_or_default();
        let has_keyword = words.iter().any(|word| DECLARING_WORDS.contains(word))
            && (words.len() > 1 || first == "func" || first == "impl");
        let has_parameters = self.text[head.len()..].starts_with('(');
        let is_method = MODIFIERS.contains(&first)
            || (self.text.ends_with(" {")
                && self.indent <= COLUMNS_OF_TAB
                && !self.text.starts_with('}'));
        !CONTROL_WORDS.contains(&first) && (has_keyword || (has_parameters && is_method))
    }

    /// How many more brackets it opens than it closes.
    pub fn opened(&self, open: char, close: char) -> isize {
        self.text.matches(open).count() as isize - self.text.matches(close).count() as isize
    }
}

/// A field or a method is no candidate, though a module's member is. `name` is a part of `line`.
fn could_be_use(name: &str, line: &str, imports: &Imports) -> bool {
    let start = name.as_ptr().addr() - line.as_ptr().addr();
    let (before, after) = (&line[..start], &line[start + name.len()..]);
    if let Some(owner) = before
        .strip_suffix('.')
        .filter(|owner| !owner.ends_with('.'))
    {
        let owner = owner
            .rsplit(|c| !is_word_char(c))
            .next()
            .unwrap_or_default();
        return imports.first_mention(owner).is_some();
    }
    let is_key = before.is_empty() && after.starts_with(": ");
    let is_declared = before.ends_with("def ") || before.ends_with("fn ");
    !is_key && !is_declared
}

pub fn stems_of(text: &str) -> Stems {
    words_of(text).map(stem).collect()
}

pub fn stems_of_lines(lines: &[Line]) -> Stems {
    lines
        .iter()
        .flat_map(|line| words_of(line.text))
        .map(stem)
        .collect()
}

pub fn stem(mut word: String) -> String {
    if word.len() >= SHORTEST_PLURAL && word.ends_with('s') {
        word.pop();
    }
    word.truncate(word.floor_char_boundary(STEM_LETTERS));
    word
}
