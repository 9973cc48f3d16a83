//! The families. Each is one module, and nothing else names one.

mod noisy_history;
mod replay_edits;
mod replay_refactors;

use super::family::ReachFamily;
use super::script::{Brief, Script};

pub fn draw(family: ReachFamily, brief: Brief) -> Box<dyn Script> {
    match family {
        ReachFamily::ReplayEdits => Box::new(replay_edits::draw(brief)),
        ReachFamily::ReplayRefactors => Box::new(replay_refactors::draw(brief)),
        ReachFamily::NoisyHistory => Box::new(noisy_history::draw(brief)),
    }
}
