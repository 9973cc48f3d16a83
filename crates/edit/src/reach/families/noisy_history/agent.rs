//! Draws the agent's calls: steps that stay, and noise.

use std::collections::HashSet;

use repobench_common::Dice;

use super::tools::{Buffer, Call, Edit, edit_text};
use crate::reach::rule_file::{Rule, RuleFile, RuleMaker};

const RULES_FOR_EACH_WATCHED: usize = 3;
const MOST_WATCHED: usize = 6;
/// The watched rules share two inputs, so that some of them match one search.
const WATCHED_INPUTS: usize = 2;
const MOST_EDITS_TO_UNDO: usize = 3;
const REJECTIONS: [&str; 3] = ["the user declined", "the file is locked", "timed out"];

/// What the agent is in the middle of, in one file.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Settled,
    /// It has made this many edits that it will undo.
    Trying(usize),
    Stashed,
}

/// The agent's work on one file.
pub struct Desk<'a> {
    pub file: &'a RuleFile,
    pub buffer: Buffer,
    pub phase: Phase,
    pub watched: HashSet<u32>,
    /// The watched rules whose number may still be set.
    unset: HashSet<u32>,
}

impl<'a> Desk<'a> {
    pub fn of(file: &'a RuleFile, dice: &mut Dice) -> Self {
        let count = (file.rules.len() / RULES_FOR_EACH_WATCHED).min(MOST_WATCHED);
        let eligible = file.rules.iter().filter(|rule| rule.input < WATCHED_INPUTS);
        let watched = HashSet::from_iter(dice.sample(eligible.map(|rule| rule.id), count));
        Self {
            file,
            buffer: Buffer::of(file),
            phase: Phase::Settled,
            unset: watched.clone(),
            watched,
        }
    }

    /// The positions of two watched rules among these. If there are no two, a swap of nothing.
    fn two_watched<'r>(
        &self,
        dice: &mut Dice,
        rules: impl Iterator<Item = &'r Rule>,
    ) -> [usize; 2] {
        let watched = rules
            .enumerate()
            .filter(|(_, rule)| self.watched.contains(&rule.id));
        dice.sample(watched.map(|(position, _)| position), 2)
            .try_into()
            .unwrap_or([0, 0])
    }
}

pub struct Turn {
    pub call: Call,
    pub text: String,
    pub is_step: bool,
}

impl Turn {
    fn noise(call: Call, text: String) -> Self {
        Self {
            call,
            text,
            is_step: false,
        }
    }
}

pub struct Agent {
    pub dice: Dice,
    pub maker: RuleMaker,
    pub steps: usize,
}

impl Agent {
    pub fn turn(&mut self, desk: &mut Desk, may_stash: bool) -> Turn {
        let name = desk.file.name();
        let roll = self.dice.below(100);
        match desk.phase {
            Phase::Settled if roll < 76 => self.step(desk),
            Phase::Settled if roll < 82 => Turn::noise(Call::Read, format!("read({name}) -> ok")),
            Phase::Settled if roll < 84 => self.stale_read(desk),
            Phase::Settled if roll < 91 => self.rejected_edit(desk),
            // Git stashes nothing of a file without changes.
            Phase::Settled if roll < 93 && may_stash && desk.buffer.rules != desk.file.rules => {
                desk.phase = Phase::Stashed;
                Turn::noise(Call::Stash, format!("git stash push {name} -> ok"))
            }
            Phase::Settled => self.doomed_edit(desk, Phase::Trying(1)),
            Phase::Trying(edits) if roll < 25 && edits < MOST_EDITS_TO_UNDO => {
                self.doomed_edit(desk, Phase::Trying(edits + 1))
            }
            Phase::Trying(edits) => {
                desk.phase = if edits == 1 {
                    Phase::Settled
                } else {
                    Phase::Trying(edits - 1)
                };
                Turn::noise(Call::Undo, format!("undo({name}) -> ok"))
            }
            Phase::Stashed if roll < 55 => self.doomed_edit(desk, Phase::Stashed),
            Phase::Stashed => {
                desk.phase = Phase::Settled;
                Turn::noise(
                    Call::Unstash,
                    format!("git checkout {name} && git stash pop -> ok"),
                )
            }
        }
    }

    /// An edit that shifts or changes a watched rule, with its place. Noise is drawn like a step,
    /// so that only the outcome tells the two apart.
    fn edit(&mut self, desk: &Desk) -> (Edit, usize) {
        loop {
            let (edit, place) = self.any_edit(desk);
            let before = &desk.buffer.rules;
            let Some(after) = desk.buffer.edited(edit, place) else {
                continue;
            };
            let eligible = if matches!(edit, Edit::SetNumber(_)) {
                &desk.unset
            } else {
                &desk.watched
            };
            if before
                .iter()
                .zip(&after)
                .any(|(old, new)| old != new && eligible.contains(&old.id))
            {
                return (edit, place);
            }
        }
    }

    fn any_edit(&mut self, desk: &Desk) -> (Edit, usize) {
        let dice = &mut self.dice;
        let size = desk.buffer.rules.len();
        // Each watched rule is set once at most, so a long log has few such steps.
        if dice.below(self.steps.max(size)) < size / 4 {
            return (
                Edit::SetNumber(self.maker.number(&desk.buffer.rules)),
                dice.below(size),
            );
        }
        let buffer = &desk.buffer;
        match dice.below(100) {
            0..40 => (
                Edit::Move {
                    from: dice.below(size),
                },
                dice.within(0..=size),
            ),
            40..70 => {
                let input = dice.below(WATCHED_INPUTS);
                let matches = buffer.matches(input).map(|at| &buffer.rules[at]);
                let [first, second] = desk.two_watched(dice, matches);
                (Edit::SwapMatches { input, first }, second)
            }
            _ => {
                let [first, second] = desk.two_watched(dice, buffer.last_read.iter());
                (Edit::SwapAsRead { first }, second)
            }
        }
    }

    fn accepted_edit(&mut self, desk: &Desk) -> Turn {
        let (edit, place) = self.edit(desk);
        Turn::noise(
            Call::Edit { edit, place },
            edit_text(desk.file, edit, place) + " -> ok",
        )
    }

    fn step(&mut self, desk: &mut Desk) -> Turn {
        let turn = self.accepted_edit(desk);
        if let Call::Edit {
            edit: Edit::SetNumber(_),
            place,
        } = turn.call
        {
            desk.unset.remove(&desk.buffer.rules[place].id);
        }
        Turn {
            is_step: true,
            ..turn
        }
    }

    fn doomed_edit(&mut self, desk: &mut Desk, next: Phase) -> Turn {
        desk.phase = next;
        self.accepted_edit(desk)
    }

    fn rejected_edit(&mut self, desk: &Desk) -> Turn {
        let (edit, place) = self.edit(desk);
        let call = edit_text(desk.file, edit, place);
        Turn::noise(
            Call::Nothing,
            format!("{call} -> rejected: {}", self.dice.pick(&REJECTIONS)),
        )
    }

    fn stale_read(&mut self, desk: &Desk) -> Turn {
        let file = desk.file;
        let position = self.dice.below(file.rules.len());
        let shown = format!(
            "{}| {}",
            file.line(position),
            file.statement(&file.rules[position])
        );
        Turn::noise(
            Call::Nothing,
            format!("read({}) -> stale: {shown}", file.name()),
        )
    }
}
