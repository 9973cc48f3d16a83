//! The words of a row's imports.

use repobench_syntax::identifiers;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Imports<'a> {
    in_order: Vec<&'a str>,
    first: FxHashMap<&'a str, Mention<'a>>,
}

pub struct Mention<'a> {
    pub line: &'a str,
    /// How many words come before it, on all lines.
    pub place: usize,
}

impl<'a> Imports<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut imports = Self::default();
        for line in text.lines() {
            for word in identifiers(line) {
                let place = imports.in_order.len();
                imports.first.entry(word).or_insert(Mention { line, place });
                imports.in_order.push(word);
            }
        }
        imports
    }

    pub fn first_mention(&self, word: &str) -> Option<&Mention<'a>> {
        self.first.get(word)
    }

    pub fn alias_of(&self, name: &str) -> Option<&'a str> {
        self.in_order
            .array_windows()
            .find_map(|&[imported, keyword, alias]| {
                (imported == name && keyword == "as").then_some(alias)
            })
    }
}
