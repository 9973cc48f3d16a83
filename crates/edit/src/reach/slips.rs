//! Slips: making them, for the control, and finding the one behind a wrong reply.

use rayon::prelude::*;
use serde::Serialize;

use super::draw::reply_that_makes;
use super::script::{Files, Reading, Script};
use super::task::ReachTask;
use crate::grade::files_after;

/// Every guess replays the log, so the work grows with the square of its length.
const MOST_STEPS_EXPLAINED: u32 = 2_048;
const MISREADINGS: [Reading; 3] = [
    Reading::LeftOut,
    Reading::OnePlaceLower,
    Reading::OnePlaceHigher,
];
const CHANCE_RESOLUTION: usize = 1 << 31;

/// One misreading of one entry that gives exactly what a reply gave.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Slip {
    /// The entry's number in the prompt's log.
    pub step: usize,
    pub text: String,
    pub how: &'static str,
}

impl ReachTask {
    /// `None` unless this version makes this very task.
    fn script(&self) -> Option<Box<dyn Script>> {
        let slot = self.slot();
        let script = slot.script();
        let made = slot.task_of(&*script);
        (made.files == self.files && made.expected == self.expected).then_some(script)
    }

    /// The reply of a reader who slips at each step with this probability.
    #[doc(hidden)]
    pub fn reply_with_slips(&self, probability: f64) -> Option<String> {
        let script = self.script()?;
        let mut dice = self.slot().dice(&format!("slips {probability}"));
        let threshold = (probability * CHANCE_RESOLUTION as f64) as usize;
        let slips: Vec<bool> = script
            .log()
            .iter()
            .map(|entry| entry.is_step && dice.below(CHANCE_RESOLUTION) < threshold)
            .collect();
        // Leaving out a task's only step would leave nothing to reply, which is no slip.
        let mut replies = MISREADINGS.iter().map(|&misreading| {
            let result = script.replay(&|at| {
                if slips[at] {
                    misreading
                } else {
                    Reading::Right
                }
            });
            reply_that_makes(self.format, &self.files, &result)
        });
        let silence = reply_that_makes(self.format, &self.files, &Files::new());
        Some(replies.find(|reply| *reply != silence).unwrap_or(silence))
    }

    /// The first single slip that explains a wrong reply, if there is one.
    #[doc(hidden)]
    pub fn explain(&self, reply: &str) -> Option<Slip> {
        if self.steps > MOST_STEPS_EXPLAINED {
            return None;
        }
        let result = files_after(&self.goal(), reply)?;
        let script = self.script()?;
        let script = &*script;
        let gives_result = |slipped: usize, misreading: Reading| {
            let files = script.replay(&|at| {
                if at == slipped {
                    misreading
                } else {
                    Reading::Right
                }
            });
            files
                .iter()
                .all(|(path, text)| result.get(path).is_some_and(|got| read_alike(text, got)))
        };
        if gives_result(0, Reading::Right) {
            return None;
        }
        script
            .log()
            .par_iter()
            .enumerate()
            .find_map_first(|(at, entry)| {
                let misreading = MISREADINGS.into_iter().find(|how| gives_result(at, *how))?;
                Some(Slip {
                    step: at + 1,
                    text: entry.text.clone(),
                    how: describe(misreading),
                })
            })
    }
}

fn read_alike(a: &str, b: &str) -> bool {
    let is_ink = |byte: &u8| !byte.is_ascii_whitespace();
    a.bytes().filter(is_ink).eq(b.bytes().filter(is_ink))
}

fn describe(reading: Reading) -> &'static str {
    match reading {
        Reading::Right => "done rightly",
        Reading::LeftOut => "left out",
        Reading::OnePlaceHigher => "done one place too high",
        Reading::OnePlaceLower => "done one place too low",
    }
}
