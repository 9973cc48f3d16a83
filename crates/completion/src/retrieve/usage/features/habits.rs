//! How the file has used a candidate so far. Code repeats itself.

use super::sheet::{Sheet, fading, share};
use crate::retrieve::ranking::jaccard;
use crate::retrieve::usage::candidate::Candidate;
use crate::retrieve::usage::code::{Code, Line};
use crate::retrieve::usage::survey::Survey;

/// How many lines above a use are held against those above the hidden line.
const ECHO_LINES: usize = 3;

pub struct Habits<'a> {
    survey: &'a Survey<'a>,
    /// For each line of code, how like the hidden line's the lines above it are, nearest first.
    echoes: Vec<[f32; ECHO_LINES]>,
    best_echo: f32,
}

impl<'a> Habits<'a> {
    pub fn of(survey: &'a Survey<'a>) -> Self {
        let code = &survey.code;
        let echoes = (0..code.lines.len())
            .map(|line| std::array::from_fn(|above| echo(code, line, above + 1)));
        let mut habits = Self {
            survey,
            echoes: echoes.collect(),
            best_echo: 0.0,
        };
        let all_uses = survey
            .candidates
            .iter()
            .flat_map(|candidate| &candidate.uses);
        habits.best_echo = all_uses
            .map(|&line| habits.whole_echo(line))
            .fold(0.0, f32::max);
        habits
    }

    pub fn note(&self, candidate: &Candidate, sheet: &mut Sheet) {
        self.note_recency(candidate, sheet);
        self.note_echoes(candidate, sheet);
        self.note_places(candidate, sheet);
    }

    fn note_recency(&self, candidate: &Candidate, sheet: &mut Sheet) {
        let code = &self.survey.code;
        let age = |line: Option<usize>| line.map(|line| code.age_of(line));
        let last = age(candidate.last_use());
        let weight = |memory| {
            candidate
                .uses
                .iter()
                .map(|&line| fading(age(Some(line)), memory))
                .sum::<f32>()
                .ln_1p()
        };
        let fresher = self
            .survey
            .candidates
            .iter()
            .filter(|other| other.last_use() > candidate.last_use());
        let commoner = self
            .survey
            .candidates
            .iter()
            .filter(|other| other.uses.len() > candidate.uses.len());
        sheet.note("unused", last.is_none());
        sheet.note("used_once", candidate.uses.len() == 1);
        sheet.count("uses", candidate.uses.len());
        sheet.note("used_on_last_line", last == Some(0));
        sheet.note("used_just_now", fading(last, 5.0));
        sheet.note("used_lately", fading(last, 40.0));
        sheet.note("used_often_just_now", weight(10.0));
        sheet.note("used_often_lately", weight(60.0));
        sheet.note(
            "first_used_lately",
            fading(age(candidate.uses.first().copied()), 15.0),
        );
        sheet.note(
            "rank_by_recency",
            last.map_or(0.0, |_| share(1, 1 + fresher.count())),
        );
        sheet.note(
            "rank_by_uses",
            last.map_or(0.0, |_| share(1, 1 + commoner.count())),
        );
        sheet.note(
            "used_in_this_body",
            last.is_some_and(|age| age < code.body().len()),
        );
        sheet.note(
            "is_due",
            match candidate.uses[..] {
                [.., before, latest] => fading(
                    Some((latest - before).abs_diff(code.age_of(latest) + 1)),
                    2.0,
                ),
                _ => 0.0,
            },
        );
    }

    fn whole_echo(&self, line: usize) -> f32 {
        let [first, second, third] = self.echoes[line];
        (3.0 * first + 2.0 * second + third) / 6.0
    }

    fn note_echoes(&self, candidate: &Candidate, sheet: &mut Sheet) {
        let code = &self.survey.code;
        let best = |of: &dyn Fn(usize) -> f32| {
            candidate
                .uses
                .iter()
                .map(|&line| of(line))
                .fold(0.0, f32::max)
        };
        let whole = best(&|line| self.whole_echo(line));
        let sum: f32 = candidate
            .uses
            .iter()
            .map(|&line| self.whole_echo(line).powi(2))
            .sum();
        sheet.note("echoes_last_line", best(&|line| self.echoes[line][0]));
        sheet.note("echoes_line_before", best(&|line| self.echoes[line][1]));
        sheet.note("echoes_three_lines", whole);
        sheet.note(
            "echoes_lately",
            best(&|line| self.whole_echo(line) * fading(Some(code.age_of(line)), 40.0)),
        );
        sheet.note("echoes_often", sum.ln_1p());
        sheet.note("echoes_best", whole > 0.0 && whole == self.best_echo);
        sheet.note("best_echo_of_any", self.best_echo);
    }

    /// Whether it was used in places like the hidden line's.
    fn note_places(&self, candidate: &Candidate, sheet: &mut Sheet) {
        let code = &self.survey.code;
        let uses =
            |is: &dyn Fn(usize) -> bool| candidate.uses.iter().filter(|&&line| is(line)).count();
        let all = candidate.uses.len();
        let after_like = |same: fn(&Line, &Line) -> bool| {
            uses(&|line| {
                line > 0
                    && code
                        .back(1)
                        .is_some_and(|last| same(&code.lines[line - 1], last))
            })
        };
        let after_same_shape = uses(&|line| {
            let is_like = line > 0
                && code
                    .back(1)
                    .is_some_and(|last| has_same_shape(&code.lines[line - 1], last));
            is_like && code.lines[line].follows_gap != code.gap.is_empty()
        });
        let depth = |line: usize| code.declaration_of(line).map(|start| line - start);
        let mut bodies =
            Vec::from_iter(candidate.uses.iter().map(|&line| code.declaration_of(line)));
        bodies.dedup();
        let body_before = code.declarations.iter().rev().nth(1).copied();
        sheet.count("uses_after_same_shape", after_same_shape);
        sheet.note("share_after_same_shape", share(after_same_shape, all));
        sheet.note(
            "share_after_same_word",
            share(after_like(|a, b| a.first_word() == b.first_word()), all),
        );
        sheet.note(
            "share_after_same_indent",
            share(after_like(|a, b| a.indent == b.indent), all),
        );
        sheet.note(
            "share_after_same_gap",
            share(
                uses(&|line| code.lines[line].follows_gap != code.gap.is_empty()),
                all,
            ),
        );
        sheet.note(
            "share_in_declarations",
            share(uses(&|line| depth(line) == Some(0)), all),
        );
        sheet.note(
            "share_at_margin",
            share(uses(&|line| code.lines[line].indent == 0), all),
        );
        sheet.count(
            "uses_as_deep_in_body",
            uses(&|line| depth(line) == Some(code.body().len())),
        );
        sheet.note(
            "share_of_bodies",
            share(bodies.len(), code.declarations.len() + 1),
        );
        sheet.note(
            "used_in_body_before",
            body_before.is_some() && bodies.contains(&body_before),
        );
    }
}

/// How like the line `above` lines over `line` is the one as far over the hidden line.
fn echo(code: &Code, line: usize, above: usize) -> f32 {
    let (Some(then), Some(now)) = (line.checked_sub(above), code.back(above)) else {
        return 0.0;
    };
    if !code.is_recent(line) {
        return 0.0;
    }
    let then = &code.lines[then];
    let shape = usize::from(has_same_shape(then, now));
    let shared = then.words.intersection(&now.words).count();
    jaccard(shared + shape, then.words.len() + 1, now.words.len() + 1) as f32
}

fn has_same_shape(a: &Line, b: &Line) -> bool {
    let ending = |line: &Line| line.text.chars().last().filter(char::is_ascii_punctuation);
    a.indent == b.indent && ending(a) == ending(b)
}
