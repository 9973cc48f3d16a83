//! What each difficulty means.

use std::ops::RangeInclusive;

use serde::Serialize;
use strum::{Display, EnumString, VariantArray};

/// How much noise a task has, and how many edits it needs.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Display,
    EnumString,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Difficulty {
    Easy,
    Medium,
    Hard,
}

repobench_common::deserialize_by_name!(Difficulty);

/// What a task of one difficulty must have, at scale 1.
pub struct Level {
    pub points: u32,
    pub edits: RangeInclusive<usize>,
    /// The edits are spread over at least this many files.
    pub least_files: usize,
    /// Lines of the largest file to edit.
    pub lines: RangeInclusive<usize>,
    /// Half the edits need at least this many lines to match in one place.
    pub anchor_lines: usize,
    /// Other places that each edit could be taken to belong to.
    pub look_alikes: usize,
    pub stale_slices: usize,
    /// Unchanged lines that one block may quote.
    pub block_echo: usize,
}

impl Difficulty {
    pub(crate) fn level(self) -> Level {
        match self {
            Self::Easy => Level {
                points: 1,
                edits: 1..=3,
                least_files: 1,
                lines: 60..=150,
                anchor_lines: 1,
                look_alikes: 0,
                stale_slices: 0,
                block_echo: 16,
            },
            Self::Medium => Level {
                points: 3,
                edits: 4..=8,
                least_files: 2,
                lines: 400..=800,
                anchor_lines: 3,
                look_alikes: 2,
                stale_slices: 2,
                block_echo: 24,
            },
            Self::Hard => Level {
                points: 6,
                edits: 12..=25,
                least_files: 2,
                lines: 1200..=2000,
                anchor_lines: 6,
                look_alikes: 4,
                stale_slices: 6,
                block_echo: 32,
            },
        }
    }

    /// The value for this difficulty, of three.
    pub(crate) fn choose<T>(self, easy: T, medium: T, hard: T) -> T {
        match self {
            Self::Easy => easy,
            Self::Medium => medium,
            Self::Hard => hard,
        }
    }
}
