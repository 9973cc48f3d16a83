//! Twins: functions so alike that an edit meant for one fits the others, in all copies of a file.

use std::ops::Range;

use repobench_common::Dice;

use crate::program::{Line, Module};

/// Within this many lines of a site, the twins of one file are the same, so that a short quote
/// fits them all.
const NEAR_SITE: usize = 2;

/// Functions that differ in their name, their doc comment and a few numbers.
pub struct Twins {
    pub names: Vec<String>,
    /// The twins that are to be edited.
    pub targets: Vec<String>,
    /// The lines that the family wrote in each body.
    pub site: Range<usize>,
    /// The variable that each builds its result in.
    pub total_name: &'static str,
}

/// A twin that is to be edited.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub name: &'a str,
    pub set: &'a Twins,
}

/// How alike twins are: the least numbers of lines that they share, and how little their names
/// may differ.
#[derive(Clone, Copy)]
pub struct Likeness {
    pub above_site: usize,
    pub below_site: usize,
    /// Between the number that tells them apart and the return.
    pub at_end: usize,
    pub suffixes: &'static [&'static str],
    /// How many lines have two spellings among the twins of a file, and how many among its copies.
    pub wavering_lines: usize,
}

/// The numbers of a set of twins that each copy of the module deals anew. So text that is quoted
/// from the wrong twin or the wrong copy is not found, or is found in another twin.
pub struct Variation {
    names: Vec<String>,
    /// The line whose number no two twins of a file share.
    telling_line: usize,
    by_twin: Vec<Nudge>,
    by_copy: Vec<Nudge>,
}

impl Variation {
    pub fn draw(
        dice: &mut Dice,
        twins: &Twins,
        body: &[Line],
        telling_line: usize,
        likeness: Likeness,
    ) -> Self {
        let near_site = twins.site.start.saturating_sub(NEAR_SITE)..twins.site.end + NEAR_SITE;
        let (alike_in_a_file, free_to_differ): (Vec<usize>, Vec<usize>) = (0..body.len())
            .filter(|&line| line != telling_line && body[line].count_numbers() > 0)
            .partition(|line| *line > telling_line || near_site.contains(line));
        Self {
            names: twins.names.clone(),
            telling_line,
            by_twin: draw_nudges(dice, body, &free_to_differ, likeness.wavering_lines),
            by_copy: draw_nudges(dice, body, &alike_in_a_file, likeness.wavering_lines),
        }
    }

    pub fn deal(&self, dice: &mut Dice, module: &mut Module) {
        let in_this_copy = about_half(dice, &self.by_copy);
        let ranks = dice.shuffled(0..self.names.len() as u32);
        for (name, rank) in self.names.iter().zip(ranks) {
            let body = module.body_mut(name);
            body[self.telling_line].nudge(rank);
            let in_this_twin = about_half(dice, &self.by_twin);
            for nudge in in_this_twin.iter().chain(&in_this_copy) {
                nudge.apply(body);
            }
        }
    }
}

/// Lines of the body that are the same, and what their other spelling adds to their last number.
struct Nudge {
    lines: Vec<usize>,
    amount: u32,
}

impl Nudge {
    fn apply(&self, body: &mut [Line]) {
        for &line in &self.lines {
            body[line].nudge(self.amount);
        }
    }
}

fn draw_nudges(dice: &mut Dice, body: &[Line], candidates: &[usize], count: usize) -> Vec<Nudge> {
    let mut nudges = Vec::new();
    for &chosen in dice.sample(candidates, count) {
        let mut lines = candidates.to_vec();
        lines.retain(|&line| body[line] == body[chosen]);
        let amount = dice.within(1..=9) as u32;
        nudges.push(Nudge { lines, amount });
    }
    nudges
}

fn about_half<'a>(dice: &mut Dice, nudges: &'a [Nudge]) -> Vec<&'a Nudge> {
    nudges.iter().filter(|_| dice.chance(50)).collect()
}
