//! The sizes of a project's modules.

use repobench_common::Dice;

use crate::task::Difficulty;

/// A module and its near-copies.
#[derive(Clone, Copy)]
pub struct Group {
    pub lines: usize,
    pub copies: usize,
    pub twin_sets: usize,
    /// How many twins of each set are edited.
    pub targets_in_set: usize,
}

/// A large group and, above easy, a smaller one.
pub fn usual_groups(difficulty: Difficulty, dice: &mut Dice) -> Vec<Group> {
    match difficulty {
        Difficulty::Easy => vec![Group {
            lines: dice.within(62..=80),
            copies: 2,
            twin_sets: dice.within(1..=2),
            targets_in_set: 1,
        }],
        Difficulty::Medium => vec![
            Group {
                lines: dice.within(410..=470),
                copies: 3,
                twin_sets: dice.within(1..=2),
                targets_in_set: 2,
            },
            Group {
                lines: dice.within(130..=170),
                copies: 2,
                twin_sets: 1,
                targets_in_set: 2,
            },
        ],
        Difficulty::Hard => vec![
            Group {
                lines: dice.within(1450..=1650),
                copies: 4,
                twin_sets: 5,
                targets_in_set: 4,
            },
            Group {
                lines: dice.within(280..=340),
                copies: 5,
                twin_sets: 1,
                targets_in_set: dice.within(3..=5),
            },
        ],
    }
}
