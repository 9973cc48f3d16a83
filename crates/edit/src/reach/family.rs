//! The names of the three families.

use serde::Serialize;
use strum::{Display, EnumString, VariantArray};

/// The kind of log that a reach task holds.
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
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[non_exhaustive]
pub enum ReachFamily {
    /// Moves, inserts, deletions and changes by line number.
    ReplayEdits,
    /// Renames, parameter swaps and moves of functions between modules.
    ReplayRefactors,
    /// An agent's transcript, with rejected edits, undo, stash and stale reads.
    NoisyHistory,
}

repobench_common::deserialize_by_name!(ReachFamily);

/// A seed keeps its bytes, so the edition's list never grows.
pub const FAMILIES: [ReachFamily; 3] = [
    ReachFamily::ReplayEdits,
    ReachFamily::ReplayRefactors,
    ReachFamily::NoisyHistory,
];
