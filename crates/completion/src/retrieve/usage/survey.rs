//! What is true of a row's code and candidates as a whole.

use rustc_hash::FxHashMap;

use super::candidate::Candidate;
use super::code::Code;
use super::imports::Imports;
use crate::retrieve::question::Question;

pub struct Survey<'a> {
    pub question: &'a Question<'a>,
    pub code: Code<'a>,
    pub imports: Imports<'a>,
    pub candidates: Vec<Candidate<'a>>,
    /// For each stem, how many candidates have it in their name.
    stem_holders: FxHashMap<String, f32>,
}

impl<'a> Survey<'a> {
    pub fn of(question: &'a Question<'a>) -> Self {
        let imports = Imports::of(question.imports);
        let code = Code::of(question, &imports);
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
                .map(|snippet| Candidate::of(snippet, &imports)),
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
            imports,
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
