//! A candidate's name and definition, and the lines that have used it.

use repobench_syntax::identifiers;

use super::code::{Identifiers, Stems, stem, stems_of};
use super::imports::Imports;
use crate::retrieve::words::words_of;
use crate::row::Snippet;

const DECLARING_WORDS: [&str; 5] = ["def", "class", "interface", "enum", "record"];
/// How far into a snippet its declaring word may come, in identifiers.
const MOST_WORDS_BEFORE_NAME: usize = 40;
const IDENTIFIERS_IN_HEAD: usize = 600;
const MOST_BYTES_IN_SIGNATURE: usize = 400;

pub struct Candidate<'a> {
    pub snippet: &'a Snippet,
    /// What the file knows it by.
    pub name: &'a str,
    pub name_stems: Stems,
    pub last_stem: String,
    /// What its definition says before its name, such as `pub struct`.
    pub opening: &'a str,
    /// What follows its name, up to its body.
    pub signature: &'a str,
    /// The identifiers at the start of its definition.
    pub head: Identifiers<'a>,
    /// The lines of code that hold its name, in order.
    pub uses: Vec<usize>,
}

impl<'a> Candidate<'a> {
    pub fn of(snippet: &'a Snippet, imports: &Imports<'a>) -> Self {
        let defined = defined_name(snippet);
        let name = imports.alias_of(defined).unwrap_or(defined);
        let text = snippet.snippet.as_str();
        let own = identifiers(text).find(|word| *word == defined);
        let start = own.map_or(0, |word| word.as_ptr().addr() - text.as_ptr().addr());
        let rest = &text[start + own.map_or(0, str::len)..];
        let rest = &rest[..rest.floor_char_boundary(MOST_BYTES_IN_SIGNATURE)];
        let body = [rest.find("{\n"), rest.find(":\n")]
            .into_iter()
            .flatten()
            .min();
        Self {
            snippet,
            name,
            name_stems: stems_of(name),
            last_stem: words_of(name).last().map(stem).unwrap_or_default(),
            opening: &text[..start],
            signature: &rest[..body.unwrap_or(rest.len())],
            head: identifiers(text).take(IDENTIFIERS_IN_HEAD).collect(),
            uses: Vec::new(),
        }
    }

    pub fn last_use(&self) -> Option<usize> {
        self.uses.last().copied()
    }

    pub fn first_use_after(&self, line: usize) -> Option<usize> {
        let earlier_uses = self.uses.partition_point(|&used| used <= line);
        self.uses.get(earlier_uses).copied()
    }
}

/// The paper's rows give only the definition, and not its name. A default export has its file's.
fn defined_name(snippet: &Snippet) -> &str {
    match snippet.identifier.as_str() {
        "" => declared_name(&snippet.snippet).or_else(|| identifiers(&snippet.snippet).next()),
        "default" => snippet
            .path
            .rsplit('/')
            .next()
            .and_then(|file| identifiers(file).next()),
        name => Some(name),
    }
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
