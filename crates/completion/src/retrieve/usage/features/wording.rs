//! How far the words near the hidden line point to a candidate.

use repobench_syntax::identifiers;
use rustc_hash::FxHashMap;

use super::sheet::{Sheet, fading, share};
use crate::retrieve::usage::candidate::Candidate;
use crate::retrieve::usage::code::{Line, Stems, stem, stems_of, stems_of_lines};
use crate::retrieve::usage::survey::Survey;
use crate::retrieve::words::words_of;

const LINES_WITH_AGES: usize = 120;
/// A telling word is in the last few lines, and is not short.
const TELLING_LINES: usize = 10;
const SHORTEST_TELLING_WORD: usize = 3;

pub struct Wording<'a> {
    survey: &'a Survey<'a>,
    /// Stretches of text, each under the name of its feature.
    windows: [(&'static str, Stems); 8],
    /// For each stem, how many lines have come since it stood outside any candidate's name.
    ages: FxHashMap<String, usize>,
    /// Each with a weight, which is high if it is recent and in few definitions.
    telling_words: Vec<(&'a str, f32)>,
    /// The most that any candidate has of each window, and of the telling words.
    best_in_windows: [f32; 8],
    most_telling: f32,
}

impl<'a> Wording<'a> {
    pub fn of(survey: &'a Survey<'a>) -> Self {
        let code = &survey.code;
        let declaration = code.body().first().map_or("", |line| line.text);
        let mut wording = Self {
            survey,
            windows: [
                ("named_in_last_line", stems_of_lines(code.last(1))),
                ("named_in_last_3_lines", stems_of_lines(code.last(3))),
                ("named_in_last_15_lines", stems_of_lines(code.last(15))),
                ("named_in_declaration", stems_of(declaration)),
                (
                    "named_in_function_name",
                    stems_of(declared_name(declaration)),
                ),
                ("named_in_last_comment", stems_of(&code.gap.join(" "))),
                ("named_in_comments", stems_of(&code.comments.join(" "))),
                ("named_in_file_path", stems_of(survey.question.file_path)),
            ],
            ages: ages_of_stems(survey),
            telling_words: telling_words(survey),
            best_in_windows: [0.0; 8],
            most_telling: 0.0,
        };
        let best =
            |of: &dyn Fn(&Candidate) -> f32| survey.candidates.iter().map(of).fold(0.0, f32::max);
        let best_in_windows = wording
            .windows
            .each_ref()
            .map(|(_, window)| best(&|one| wording.named_in(one, window)));
        let most_telling =
            best(&|one| wording.telling(|word| word != one.name && one.head.contains(word)));
        (wording.best_in_windows, wording.most_telling) = (best_in_windows, most_telling);
        wording
    }

    pub fn note(&self, candidate: &Candidate, sheet: &mut Sheet) {
        let mut best_in = 0;
        for ((name, window), best) in self.windows.iter().zip(self.best_in_windows) {
            let named = self.named_in(candidate, window);
            sheet.note(name, named);
            best_in += usize::from(named > 0.0 && named == best);
        }
        sheet.note("windows_where_named_best", share(best_in, 4));
        self.note_ages(candidate, sheet);
        self.note_definition(candidate, sheet);
    }

    /// How much of the name the window holds.
    fn named_in(&self, candidate: &Candidate, window: &Stems) -> f32 {
        self.weighed(candidate, |stem| f32::from(window.contains(stem)))
    }

    fn weighed(&self, candidate: &Candidate, presence: impl Fn(&str) -> f32) -> f32 {
        let mut stems = Vec::from_iter(&candidate.name_stems);
        // Floats are added in one order everywhere.
        stems.sort_unstable();
        let sum: f32 = stems
            .iter()
            .map(|stem| self.survey.rarity(stem) * presence(stem))
            .sum();
        sum / stems.len().max(1) as f32
    }

    fn note_ages(&self, candidate: &Candidate, sheet: &mut Sheet) {
        let code = &self.survey.code;
        let fresh = |stem: &str, memory| fading(self.ages.get(stem).copied(), memory);
        let rarest = candidate
            .name_stems
            .iter()
            .map(|stem| self.survey.rarity(stem) * fresh(stem, 8.0));
        let is_spelled_in = |text: &&str| identifiers(text).any(|word| word == candidate.name);
        let holds_name = |line: &Line| {
            line.words
                .iter()
                .any(|word| *word != candidate.name && contains_loosely(word, candidate.name))
        };
        sheet.note(
            "hinted_just_now",
            self.weighed(candidate, |stem| fresh(stem, 3.0)),
        );
        sheet.note(
            "hinted_lately",
            self.weighed(candidate, |stem| fresh(stem, 25.0)),
        );
        sheet.note("rare_stem_hinted", rarest.fold(0.0, f32::max));
        sheet.note("last_stem_hinted", fresh(&candidate.last_stem, 8.0));
        sheet.note(
            "every_stem_hinted",
            candidate
                .name_stems
                .iter()
                .map(|stem| fresh(stem, 15.0))
                .fold(1.0, f32::min),
        );
        sheet.note(
            "spelled_in_last_comment",
            code.gap.iter().any(is_spelled_in),
        );
        sheet.note(
            "spelled_in_comments",
            code.comments.iter().any(is_spelled_in),
        );
        sheet.note(
            "inside_a_recent_word",
            fading(
                code.last(TELLING_LINES).iter().rev().position(holds_name),
                5.0,
            ),
        );
    }

    fn note_definition(&self, candidate: &Candidate, sheet: &mut Sheet) {
        let in_head = self.telling(|word| word != candidate.name && candidate.head.contains(word));
        let signature = Vec::from_iter(identifiers(candidate.signature));
        let signature_stems = stems_of(candidate.signature);
        let recent_stems = signature_stems
            .iter()
            .filter(|stem| self.ages.get(*stem).is_some_and(|&age| age < TELLING_LINES));
        let file_stems = stems_of(
            candidate
                .snippet
                .path
                .rsplit(['/', '.'])
                .nth(1)
                .unwrap_or_default(),
        );
        let file_hint = file_stems
            .iter()
            .map(|stem| fading(self.ages.get(stem).copied(), 10.0));
        let declared = declared_name(self.survey.code.body().first().map_or("", |line| line.text));
        sheet.note("holds_telling_words", in_head.ln_1p());
        sheet.note(
            "holds_most_telling_words",
            in_head / self.most_telling.max(0.1),
        );
        sheet.note(
            "signature_holds_telling_words",
            self.telling(|word| signature.contains(&word)).ln_1p(),
        );
        sheet.note(
            "signature_hinted",
            share(recent_stems.count(), signature_stems.len()),
        );
        sheet.note("its_file_hinted", file_hint.fold(0.0, f32::max));
        sheet.note(
            "holds_function_name",
            declared != candidate.name && candidate.head.contains(declared),
        );
    }

    fn telling(&self, is_held: impl Fn(&str) -> bool) -> f32 {
        self.telling_words
            .iter()
            .filter(|(word, _)| is_held(word))
            .map(|(_, weight)| weight)
            .sum()
    }
}

/// The last word before the parameters. A Go method's receiver stands in brackets before it.
fn declared_name(declaration: &str) -> &str {
    let after_receiver = declaration
        .strip_prefix("func (")
        .and_then(|rest| rest.split_once(')'));
    let head = after_receiver
        .map_or(declaration, |(_, rest)| rest)
        .split(['(', '<', '{', ':', '='])
        .next();
    head.and_then(|head| identifiers(head).last())
        .unwrap_or_default()
}

/// As `parse_url` is inside `test_parseUrl`.
fn contains_loosely(word: &str, name: &str) -> bool {
    let plain = |text: &str| text.replace('_', "").to_lowercase();
    word.len() + 2 >= name.len() && plain(word).contains(&plain(name))
}

fn ages_of_stems(survey: &Survey) -> FxHashMap<String, usize> {
    let is_candidate = |word: &str| {
        survey
            .candidates
            .iter()
            .any(|candidate| candidate.name == word)
    };
    let mut ages = FxHashMap::default();
    for (age, line) in survey.code.last(LINES_WITH_AGES).iter().rev().enumerate() {
        let words = line.words.iter().filter(|word| !is_candidate(word));
        for stem in words.flat_map(|word| words_of(word)).map(stem) {
            ages.entry(stem).or_insert(age);
        }
    }
    ages
}

fn telling_words<'a>(survey: &Survey<'a>) -> Vec<(&'a str, f32)> {
    let mut words: Vec<(&str, f32)> = Vec::new();
    for (age, line) in survey.code.last(TELLING_LINES).iter().rev().enumerate() {
        for word in identifiers(line.text).filter(|word| word.len() >= SHORTEST_TELLING_WORD) {
            if words.iter().all(|(known, _)| *known != word) {
                let holders = survey
                    .candidates
                    .iter()
                    .filter(|candidate| candidate.head.contains(word));
                words.push((word, fading(Some(age), 5.0) * share(1, holders.count())));
            }
        }
    }
    words
}
