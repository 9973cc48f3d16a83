//! What a family makes: a log that can be replayed, rightly or with slips.

use std::collections::BTreeMap;

use repobench_common::Dice;

use crate::program::{Domain, Printer};

/// Text by path.
pub type Files = BTreeMap<String, String>;

/// What a family draws a script from.
pub struct Brief {
    pub dice: Dice,
    pub printer: Printer,
    pub domain: &'static Domain,
    pub steps: usize,
}

impl Brief {
    /// How many items to keep track of. A strong model hardly ever miscounts in a short list, so
    /// lists grow faster on the rungs that only such a model climbs.
    pub fn size(&self) -> usize {
        5 + self.steps.isqrt() + self.steps.saturating_sub(128) / 24
    }
}

pub struct LogEntry {
    pub text: String,
    /// It takes effect and stays. Any other entry is noise, or is taken back.
    pub is_step: bool,
    /// The line, function or file that it is about.
    pub symbol: String,
}

/// How a reader of the log carries out one entry.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reading {
    Right,
    LeftOut,
    OnePlaceHigher,
    OnePlaceLower,
}

impl Reading {
    /// The place at which this reading acts, if any.
    pub fn place(self, right: usize) -> Option<usize> {
        match self {
            Self::Right => Some(right),
            Self::LeftOut => None,
            Self::OnePlaceHigher => right.checked_sub(1),
            Self::OnePlaceLower => Some(right + 1),
        }
    }
}

/// The parts of a prompt that stand round the log.
pub struct Wording {
    pub situation: String,
    pub listings: String,
    pub rules: String,
    pub request: String,
}

pub trait Script: Sync {
    fn log(&self) -> &[LogEntry];
    fn wording(&self) -> Wording;
    /// What a reply edits.
    fn files(&self) -> Files;
    /// The source files as a reader leaves them who takes each entry, by its position, as `read`
    /// says. An entry that an earlier slip has made impossible does nothing.
    fn replay(&self, read: &dyn Fn(usize) -> Reading) -> Files;
}

/// Moves `count` items from `from` to stand below the first `after`, as places were before.
pub fn move_items<T>(items: &mut [T], from: usize, count: usize, after: usize) {
    let end = from + count;
    if end.max(after) > items.len() {
        return;
    }
    if after < from {
        items[after..end].rotate_right(count);
    } else if after > end {
        items[from..after].rotate_left(count);
    }
}
