//! The task record: everything that asking and grading need.

use std::collections::BTreeMap;

use repobench_common::Message;
use repobench_patch::Format;
use repobench_patch::internal::FileChange;
use repobench_syntax::Language;
use serde::{Deserialize, Serialize};

use super::changes::changes_between;
use super::difficulty::Difficulty;
use super::family::Family;
use super::goal::{EchoLimits, Goal, check_expected};

pub const TASK_FORMAT_VERSION: u32 = 1;

/// One task of the edit benchmark.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Task {
    /// Unique among the tasks of an edition, and safe as a file name.
    pub id: String,
    /// The version of this record's layout.
    #[serde(default = "one")]
    pub format_version: u32,
    /// The edition of the generator that made it.
    pub edition: u32,
    /// The seed that it was drawn from.
    pub seed: u64,
    /// The kind of change.
    pub family: Family,
    /// The language of its files.
    pub language: Language,
    /// Sets its points.
    pub difficulty: Difficulty,
    /// The format that the reply must use.
    pub format: Format,
    /// How many times the usual files and edits it has.
    #[serde(default = "one")]
    pub scale: u32,
    /// The repository that it was cut from, unless it is generated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// The prompt.
    pub messages: Vec<Message>,
    /// The current text of every file, by path.
    pub files: BTreeMap<String, String>,
    /// The new text of each file that must change.
    pub expected: BTreeMap<String, String>,
    /// The limits that the prompt states.
    pub echo_limits: EchoLimits,
    /// A reply that passes.
    pub solution: String,
}

fn one() -> u32 {
    1
}

impl Task {
    /// Says what is wrong with a record that was read from a file.
    #[doc(hidden)]
    pub fn check(&self) -> Result<(), String> {
        if self.format_version > TASK_FORMAT_VERSION {
            return Err(format!(
                "the task has format version {}; update repobench to read it",
                self.format_version
            ));
        }
        check_expected(&self.files, &self.expected)
    }

    pub(crate) fn goal(&self) -> Goal<'_> {
        Goal {
            id: &self.id,
            language: self.language,
            format: self.format,
            files: &self.files,
            expected: &self.expected,
            echo_limits: (self.format != Format::Whole).then_some(self.echo_limits),
            max_points: self.difficulty.level().points,
        }
    }

    /// The changes that the task asks for.
    pub(crate) fn changes(&self) -> Vec<FileChange<'_>> {
        changes_between(&self.files, &self.expected)
    }
}
