//! Twins: functions so alike that an edit meant for one fits the others, in its own file and in the file's copies.

use std::ops::Range;

use repobench_common::Dice;

use crate::program::{Line, Module};

/// Within this many lines of a site, the twins of one file are the same, so that a short quote fits them all.
const NEAR_SITE: usize = 2;

/// Functions that differ in their name, their doc comment and a few numbers.
pub struct Twins {
    pub names: Vec<String>,
    /// The twins that are to be edited.
    pub targets: Vec<String>,
    /// The lines that the family planted in each body.
    pub site: Range<usize>,
    /// The variable that each builds its result in.
    pub total: String,
}

/// How alike twins are: the least numbers of lines that they share, and how little their names may differ.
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

/// The numbers of a set of twins that each copy of the module deals anew. So text that is quoted from the wrong twin
/// or the wrong copy is not found, or is found in another twin.
pub struct Variation {
    names: Vec<String>,
    /// The line whose number no two twins of a file share.
    telling: usize,
    by_twin: Vec<Nudge>,
    by_copy: Vec<Nudge>,
}

/// Lines of the body that are the same, and what their other spelling adds to their last number.
struct Nudge {
    lines: Vec<usize>,
    amount: u32,
}

impl Nudge {
    fn apply(&self, body: &mut [Line]) {
        for &at in &self.lines {
            body[at].nudge(self.amount);
        }
    }
}

impl Variation {
    pub fn draw(
        dice: &mut Dice,
        twins: &Twins,
        body: &[Line],
        telling: usize,
        wavering_lines: usize,
    ) -> Self {
        let is_near = |at: &usize| {
            *at > telling
                || (twins.site.start.saturating_sub(NEAR_SITE)..twins.site.end + NEAR_SITE)
                    .contains(at)
        };
        let numbered = (0..body.len()).filter(|&at| at != telling && body[at].clone().nudge(0));
        let (near, far): (Vec<usize>, Vec<usize>) = numbered.partition(is_near);
        let mut nudges = |among: &[usize]| {
            let chosen = dice.sample(among, wavering_lines).into_iter();
            let same_as = |line: usize| {
                among
                    .iter()
                    .copied()
                    .filter(|&at| body[at] == body[line])
                    .collect()
            };
            chosen
                .map(|&line| Nudge {
                    lines: same_as(line),
                    amount: dice.within(1..=9) as u32,
                })
                .collect()
        };
        Self {
            names: twins.names.clone(),
            telling,
            by_twin: nudges(&far),
            by_copy: nudges(&near),
        }
    }

    pub fn deal(&self, dice: &mut Dice, module: &mut Module) {
        let in_this_copy: Vec<&Nudge> = self.by_copy.iter().filter(|_| dice.chance(50)).collect();
        for (name, rank) in self
            .names
            .iter()
            .zip(dice.shuffled(0..self.names.len() as u32))
        {
            let body = &mut module.function_mut(name).body;
            body[self.telling].nudge(rank);
            let in_this_twin = self.by_twin.iter().filter(|_| dice.chance(50));
            in_this_twin
                .chain(in_this_copy.iter().copied())
                .for_each(|nudge| nudge.apply(body));
        }
    }
}
