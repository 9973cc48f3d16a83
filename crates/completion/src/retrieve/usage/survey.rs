//! What is true of a row's code and candidates as a whole.

use repobench_syntax::identifiers;
use rustc_hash::FxHashMap;

use super::candidate::Candidate;
use super::code::Code;
use crate::retrieve::question::Question;

pub struct Survey<'a> {
    pub question: &'a Question<'a>,
    pub code: Code<'a>,
    pub imported: FxHashMap<&'a str, ImportWord<'a>>,
    pub candidates: Vec<Candidate<'a>>,
    /// For each stem, how many candidates have it in their name.
    stem_holders: FxHashMap<String, f32>,
}

/// Where a word first stands in the imports.
pub struct ImportWord<'a> {
    pub line: &'a str,
    /// How many words come before it, on all lines.
    pub place: usize,
}

impl<'a> Survey<'a> {
    pub fn of(question: &'a Question<'a>) -> Self {
        let in_order: Vec<&str> = identifiers(question.imports).collect();
        let import_words = in_order.iter().copied().collect();
        let code = Code::of(question, &import_words);
        let mut lines_by_name: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for (index, line) in code.lines.iter().enumerate() {
            line.names
                .iter()
                .for_each(|name| lines_by_name.entry(name).or_default().push(index));
        }
        let mut candidates = Vec::from_iter(
            question
                .candidates
                .iter()
                .map(|snippet| Candidate::of(snippet, &in_order)),
        );
        let mut stem_holders: FxHashMap<String, f32> = FxHashMap::default();
        for candidate in &mut candidates {
            candidate.uses = lines_by_name
                .get(candidate.name)
                .cloned()
                .unwrap_or_default();
            candidate.uses.dedup();
            for stem in &candidate.name_stems {
                *stem_holders.entry(stem.clone()).or_default() += 1.0;
            }
        }
        Self {
            question,
            code,
            imported: first_places(question.imports),
            candidates,
            stem_holders,
        }
    }

    /// From 0 to 1. A stem that many candidates share says little.
    pub fn rarity(&self, stem: &str) -> f32 {
        self.stem_holders
            .get(stem)
            .map_or(1.0, |holders| 1.0 / holders.sqrt())
    }

    /// The candidate for which `line` is greatest, with that line.
    pub fn latest(
        &self,
        line: impl Fn(&Candidate) -> Option<usize>,
    ) -> Option<(&Candidate<'a>, usize)> {
        let with_lines = self
            .candidates
            .iter()
            .filter_map(|candidate| Some((candidate, line(candidate)?)));
        with_lines.max_by_key(|&(candidate, line)| (line, candidate.name))
    }
}

fn first_places(imports: &str) -> FxHashMap<&str, ImportWord<'_>> {
    let words = imports
        .lines()
        .flat_map(|line| identifiers(line).map(move |word| (word, line)));
    let mut first = FxHashMap::default();
    for (place, (word, line)) in words.enumerate() {
        first.entry(word).or_insert(ImportWord { line, place });
    }
    first
}
