//! Measures what speaks for each candidate, against the code and the other candidates.

use repobench_syntax::identifiers;
use rustc_hash::FxHashMap;

use super::candidate::Candidate;
use super::code::{Code, Cursor, Identifiers, Stems, Windows};
use crate::retrieve::question::Question;
use crate::retrieve::ranking::jaccard;

const MOST_USES_READ: usize = 600;
/// A use follows another if it comes within this many lines.
const FOLLOWING_LINES: usize = 3;
/// The number of lines over which the latest use fades by a factor of e.
const LATEST_FADES_OVER: f64 = 4.0;

/// A telling word is in the last few lines, is not short, and is in few candidates.
const TELLING_LINES: usize = 8;
const SHORTEST_TELLING_WORD: usize = 4;
const MOST_HOLDERS_OF_TELLING_WORD: usize = 2;

pub struct Evidence {
    pub uses: usize,
    /// The lines of code since its last use. Infinite without one.
    pub age: f64,
    /// How many of the row's candidates have no use yet.
    pub unused_candidates: usize,
    /// How much of its name each window holds, from 0 to 1.
    pub mentioned: Windows<f64>,
    /// Code repeats itself: how like the last line is one that led up to it before, from 0 to 1.
    pub echo_of_last_line: f64,
    /// The same, for the line before that.
    pub echo_of_line_before: f64,
    pub latest: TieToLatest,
    /// How many telling words its definition holds, besides its name.
    pub telling_words: usize,
    pub is_error: bool,
    pub is_type: bool,
    pub cursor: Cursor,
}

/// How a candidate relates to the one that was used last. All zero if none has been used.
#[derive(Default)]
pub struct TieToLatest {
    /// How recent that use is, from 0 to 1.
    pub nearness: f64,
    /// The share of the latest's uses that this candidate followed.
    pub followed: f64,
    pub is_another_from_its_file: bool,
    /// The share of this candidate's stems that the latest has too, if it is another.
    pub shared_stems: f64,
}

/// Hands over each candidate's evidence in turn, and collects the results.
pub fn assess<T>(question: &Question, judge: impl Fn(&Evidence) -> T) -> Vec<T> {
    let code = Code::of(question);
    let import_words: Vec<&str> = identifiers(question.imports).collect();
    let candidates: Vec<Candidate> = question
        .candidates
        .iter()
        .map(|snippet| Candidate::of(snippet, &import_words, &code))
        .collect();
    let survey = Survey::of(&code, &candidates);
    (0..candidates.len())
        .map(|index| judge(&survey.evidence_for(index)))
        .collect()
}

/// What is true of a row's candidates as a whole.
struct Survey<'a> {
    code: &'a Code<'a>,
    candidates: &'a [Candidate<'a>],
    unused_candidates: usize,
    latest: Option<Latest>,
    /// For each stem, how many candidates have it in their name.
    stem_holders: FxHashMap<&'a str, f64>,
    telling_words: Vec<&'a str>,
}

/// The last use of any candidate. Of two on one line, the later candidate counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Latest {
    line: usize,
    candidate: usize,
}

impl<'a> Survey<'a> {
    fn of(code: &'a Code<'a>, candidates: &'a [Candidate<'a>]) -> Self {
        let mut survey = Self {
            code,
            candidates,
            unused_candidates: 0,
            latest: None,
            stem_holders: FxHashMap::default(),
            telling_words: telling_words(code, candidates),
        };
        for (index, candidate) in candidates.iter().enumerate() {
            match candidate.last_use() {
                Some(line) => {
                    survey.latest = survey.latest.max(Some(Latest {
                        line,
                        candidate: index,
                    }))
                }
                None => survey.unused_candidates += 1,
            }
            for stem in &candidate.name_stems {
                *survey.stem_holders.entry(stem).or_default() += 1.0;
            }
        }
        survey
    }

    fn evidence_for(&self, index: usize) -> Evidence {
        let candidate = &self.candidates[index];
        Evidence {
            uses: candidate.uses.len(),
            age: candidate
                .last_use()
                .map_or(f64::INFINITY, |line| self.code.age_of(line)),
            unused_candidates: self.unused_candidates,
            mentioned: self
                .code
                .stems
                .map(|window| self.mention(candidate, window)),
            echo_of_last_line: self.echo(candidate, 1),
            echo_of_line_before: self.echo(candidate, 2),
            latest: self.tie_to_latest(index),
            telling_words: self.count_telling_words(candidate),
            is_error: candidate.is_error(),
            is_type: candidate.is_type(),
            cursor: self.code.cursor,
        }
    }

    fn mention(&self, candidate: &Candidate, window: &Stems) -> f64 {
        let stems = &candidate.name_stems;
        // A stem that many candidates share says little.
        let weight: f64 = stems
            .iter()
            .filter(|&stem| window.contains(stem))
            .map(|stem| 1.0 / self.stem_holders[stem.as_str()].sqrt())
            .sum();
        weight / stems.len().max(1) as f64
    }

    /// The best likeness of the line `back` before the hidden one to one as far before a use.
    fn echo(&self, candidate: &Candidate, back: usize) -> f64 {
        let lines = &self.code.lines;
        let recent_uses = candidate.uses.iter().rev().take(MOST_USES_READ);
        recent_uses
            .filter(|&&line| line >= back)
            .map(|&line| overlap(&lines[line - back], &lines[lines.len() - back]))
            .fold(0.0, f64::max)
    }

    fn tie_to_latest(&self, index: usize) -> TieToLatest {
        let Some(latest) = self.latest else {
            return TieToLatest::default();
        };
        let candidate = &self.candidates[index];
        let leader = &self.candidates[latest.candidate];
        let is_another = index != latest.candidate;
        TieToLatest {
            nearness: (-self.code.age_of(latest.line) / LATEST_FADES_OVER).exp(),
            followed: share_followed(leader, candidate),
            is_another_from_its_file: is_another && candidate.path == leader.path,
            shared_stems: if is_another {
                share_of_stems(candidate, leader)
            } else {
                0.0
            },
        }
    }

    fn count_telling_words(&self, candidate: &Candidate) -> usize {
        self.telling_words
            .iter()
            .filter(|&&word| word != candidate.name && candidate.head.contains(word))
            .count()
    }
}

fn telling_words<'a>(code: &Code<'a>, candidates: &[Candidate]) -> Vec<&'a str> {
    let last_lines = code.lines.iter().rev().take(TELLING_LINES);
    let recent: Identifiers = last_lines.flatten().copied().collect();
    recent
        .into_iter()
        .filter(|word| is_telling(word, candidates))
        .collect()
}

fn is_telling(word: &str, candidates: &[Candidate]) -> bool {
    let holders = candidates
        .iter()
        .filter(|candidate| candidate.head.contains(word));
    word.len() >= SHORTEST_TELLING_WORD && holders.count() <= MOST_HOLDERS_OF_TELLING_WORD
}

fn overlap(a: &Identifiers, b: &Identifiers) -> f64 {
    jaccard(a.intersection(b).count(), a.len(), b.len())
}

fn share_followed(leader: &Candidate, follower: &Candidate) -> f64 {
    let followed = leader
        .uses
        .iter()
        .filter_map(|&line| Some(follower.first_use_after(line)? - line))
        .filter(|&gap| gap <= FOLLOWING_LINES);
    followed.count() as f64 / leader.uses.len() as f64
}

fn share_of_stems(candidate: &Candidate, other: &Candidate) -> f64 {
    let stems = &candidate.name_stems;
    stems.intersection(&other.name_stems).count() as f64 / stems.len().max(1) as f64
}
