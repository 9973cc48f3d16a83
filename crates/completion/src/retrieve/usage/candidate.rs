//! A candidate's name, and the lines that have used it.

use repobench_syntax::identifiers;

use super::code::{Code, Identifiers, Stems, stems_of};
use crate::row::Snippet;

const DECLARING_WORDS: [&str; 5] = ["def", "class", "interface", "enum", "record"];
const ERROR_ENDINGS: [&str; 3] = ["Error", "Exception", "Warning"];
/// How far into a snippet its declaring word may come, in identifiers.
const MOST_WORDS_BEFORE_NAME: usize = 40;
const IDENTIFIERS_IN_HEAD: usize = 600;

pub struct Candidate<'a> {
    /// What the file knows it by.
    pub name: &'a str,
    pub name_stems: Stems,
    pub path: &'a str,
    /// The identifiers at the start of its definition.
    pub head: Identifiers<'a>,
    /// The lines of code that hold its name, in order.
    pub uses: Vec<usize>,
}

impl<'a> Candidate<'a> {
    pub fn of(snippet: &'a Snippet, import_words: &[&'a str], code: &Code) -> Self {
        let defined = defined_name(snippet);
        let name = alias_of(defined, import_words).unwrap_or(defined);
        Self {
            name,
            name_stems: stems_of(name),
            path: &snippet.path,
            head: identifiers(&snippet.snippet)
                .take(IDENTIFIERS_IN_HEAD)
                .collect(),
            uses: (0..code.lines.len())
                .filter(|&line| code.lines[line].contains(name))
                .collect(),
        }
    }

    pub fn last_use(&self) -> Option<usize> {
        self.uses.last().copied()
    }

    pub fn first_use_after(&self, line: usize) -> Option<usize> {
        let earlier_uses = self.uses.partition_point(|&used| used <= line);
        self.uses.get(earlier_uses).copied()
    }

    pub fn is_error(&self) -> bool {
        ERROR_ENDINGS.iter().any(|end| self.name.ends_with(end))
    }

    pub fn is_type(&self) -> bool {
        self.name.starts_with(char::is_uppercase) && self.name.contains(char::is_lowercase)
    }
}

/// The paper's rows give only the definition, and not its name.
fn defined_name(snippet: &Snippet) -> &str {
    if !snippet.identifier.is_empty() {
        return &snippet.identifier;
    }
    declared_name(&snippet.snippet)
        .or_else(|| identifiers(&snippet.snippet).next())
        .unwrap_or_default()
}

fn declared_name(definition: &str) -> Option<&str> {
    let mut words = identifiers(definition);
    words
        .by_ref()
        .take(MOST_WORDS_BEFORE_NAME)
        .find(|word| DECLARING_WORDS.contains(word))?;
    words.next()
}

fn alias_of<'a>(name: &str, import_words: &[&'a str]) -> Option<&'a str> {
    import_words
        .array_windows()
        .find_map(|&[imported, keyword, alias]| {
            (imported == name && keyword == "as").then_some(alias)
        })
}
