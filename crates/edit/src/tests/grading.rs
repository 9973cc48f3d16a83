//! Any reply, with any ending, gets a verdict.

use repobench_common::{Dice, Ending, Reason};

use super::selections::every_format;
use crate::grade::grade;
use crate::task::{Difficulty, Family, Selection, Task};

const STRANGE_TEXTS: [&str; 10] = [
    "é",
    "\0",
    "\u{feff}",
    "<",
    "\n\n",
    "=======\n",
    "\"",
    "```\n",
    "\r",
    "😀",
];

fn one_task_in_each_format() -> Vec<Task> {
    let selection = Selection {
        families: vec![Family::InsertGuard],
        difficulties: vec![Difficulty::Easy],
        ..every_format()
    };
    let slots = selection.slots(0);
    slots.iter().map(|slot| slot.generate().task).collect()
}

/// The reply with something strange in one line, and without one line.
fn garbled(reply: &str, dice: &mut Dice) -> String {
    let mut lines: Vec<String> = reply.lines().map(str::to_owned).collect();
    let row = dice.below(lines.len());
    let column = dice.below(lines[row].len() + 1);
    lines[row].insert_str(column, dice.pick(&STRANGE_TEXTS));
    lines.remove(dice.below(lines.len()));
    lines.join("\n")
}

#[test]
fn strange_replies_fail_without_a_panic() {
    let mut dice = Dice::keyed("strange replies");
    for task in one_task_in_each_format() {
        for _ in 0..300 {
            let verdict = grade(&task, &garbled(&task.solution, &mut dice), Ending::Stop);
            assert_eq!(verdict.passed, verdict.reason.is_none());
        }
    }
}

#[test]
fn a_bad_ending_is_the_reason_for_a_failure() {
    for task in one_task_in_each_format() {
        let cut_off = grade(&task, "", Ending::Length);
        assert_eq!(cut_off.reason, Some(Reason::Truncated));
        let overflowed = grade(&task, &task.solution, Ending::ContextOverflow);
        assert_eq!(overflowed.reason, Some(Reason::ContextOverflow));
    }
}
