//! The task record: everything that asking and grading need.

use std::collections::BTreeMap;

use repobench_common::{Ending, Message};
use repobench_patch::Format;
use repobench_syntax::Language;
use serde::{Deserialize, Serialize};

use super::family::ReachFamily;
use super::selection::{MAX_STEPS, ReachSlot};
use crate::grade::{Verdict, compare_trees, grade_with};
use crate::task::{Goal, check_expected};

/// Raised whenever the tasks or the ladder change. Reaches of two editions are not comparable.
pub const REACH_EDITION: u32 = 1;
pub const FORMAT_VERSION: u32 = 1;

/// One task of the reach benchmark.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ReachTask {
    /// Unique among the tasks of an edition, and safe as a file name.
    pub id: String,
    /// The version of this record's layout.
    pub format_version: u32,
    /// The edition of `reach` that made it.
    pub edition: u32,
    /// The seed that it was drawn from.
    pub seed: u64,
    /// The kind of log.
    pub family: ReachFamily,
    /// The language of its files.
    pub language: Language,
    /// The format that the reply must use.
    pub format: Format,
    /// How many entries of its log take effect and stay.
    pub steps: u32,
    /// Tells apart the tasks of one seed that agree in all of the above.
    pub draw: u32,
    /// The prompt.
    pub messages: Vec<Message>,
    /// The text that a reply edits, by path. In `noisy-history` the prompt does not show it.
    pub files: BTreeMap<String, String>,
    /// The new text of each file that must change.
    pub expected: BTreeMap<String, String>,
    /// A reply that passes.
    pub solution: String,
}

impl ReachTask {
    /// Says what is wrong with a record that was read from a file.
    #[doc(hidden)]
    pub fn check(&self) -> Result<(), String> {
        let Self {
            format_version,
            steps,
            ..
        } = *self;
        if format_version > FORMAT_VERSION {
            return Err(format!(
                "the task has format version {format_version}; update repobench to read it"
            ));
        }
        if !(1..=MAX_STEPS).contains(&steps) {
            return Err(format!(
                "`steps` is {steps}, which is not from 1 to {MAX_STEPS}"
            ));
        }
        check_expected(&self.files, &self.expected)
    }

    /// Most lines move, so there are no echo limits.
    #[doc(hidden)]
    pub fn grade(&self, reply: &str, ending: Ending) -> Verdict {
        grade_with(&self.goal(), reply, ending, &compare_trees)
    }

    pub(crate) fn goal(&self) -> Goal<'_> {
        Goal {
            id: &self.id,
            language: self.language,
            format: self.format,
            files: &self.files,
            expected: &self.expected,
            echo_limits: None,
            max_points: 1,
        }
    }

    pub(crate) fn slot(&self) -> ReachSlot {
        let Self {
            seed,
            family,
            language,
            format,
            steps,
            draw,
            ..
        } = *self;
        ReachSlot {
            seed,
            family,
            language,
            format,
            steps,
            draw,
        }
    }
}
