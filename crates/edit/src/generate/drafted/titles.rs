//! Names and doc comments for functions, none of them twice in a module.

use std::collections::BTreeSet;

use repobench_common::Dice;

use crate::program::Domain;
use crate::program::vocabulary::{DOC_ENDINGS, VERBS, Verb, words};

/// The parts of a function's name and doc comment.
#[derive(Clone, Copy)]
pub struct Title {
    pub verb: Verb,
    pub qualifier: &'static str,
    pub measure: &'static str,
    doc_ending: &'static str,
    /// Tells apart names that are otherwise the same.
    suffix: &'static str,
}

impl Title {
    pub fn name(self) -> String {
        let verb = self.verb.in_name;
        format!("{verb}_{}_{}{}", self.qualifier, self.measure, self.suffix)
    }

    pub fn doc(self) -> String {
        format!(
            "{} the {} {}{}.",
            self.verb.in_doc, self.qualifier, self.measure, self.doc_ending
        )
    }
}

pub struct Titles {
    domain: &'static Domain,
    taken_names: BTreeSet<String>,
}

impl Titles {
    pub fn new(domain: &'static Domain) -> Self {
        Self {
            domain,
            taken_names: BTreeSet::new(),
        }
    }

    /// Titles that differ in the qualifier and the suffix alone, in random order.
    pub fn take(&mut self, dice: &mut Dice, count: usize, suffixes: &[&'static str]) -> Vec<Title> {
        loop {
            let free: Vec<Title> = draw_alike(dice, self.domain, suffixes)
                .into_iter()
                .filter(|title| !self.taken_names.contains(&title.name()))
                .take(count)
                .collect();
            if free.len() == count {
                let names = free.iter().map(|title| title.name());
                self.taken_names.extend(names);
                return dice.shuffled(free);
            }
        }
    }
}

/// All the titles with one verb, ending and measure.
fn draw_alike(dice: &mut Dice, domain: &Domain, suffixes: &[&'static str]) -> Vec<Title> {
    let verb = dice.pick(&VERBS);
    let doc_ending = dice.pick(&DOC_ENDINGS);
    let measure = dice.pick(&words(domain.measures));
    let qualifiers = dice.shuffled(words(domain.qualifiers));
    let mut titles = Vec::with_capacity(qualifiers.len() * suffixes.len());
    for qualifier in qualifiers {
        for suffix in suffixes {
            titles.push(Title {
                verb,
                qualifier,
                measure,
                doc_ending,
                suffix,
            });
        }
    }
    titles
}
