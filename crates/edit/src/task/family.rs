//! The names of the ten families.

use serde::Serialize;
use strum::{Display, EnumString, VariantArray};

/// The kind of change that a task asks for.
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
pub enum Family {
    /// Delete every call of one function in a stated scope.
    RemoveCalls,
    /// Repair missing or surplus braces, or brackets in Python.
    FixBraces,
    /// Add a given check at a stated point in named functions.
    InsertGuard,
    /// Replace the bodies of named functions.
    ReplaceBody,
    /// Swap two arguments of the calls in a stated region.
    SwapArgs,
    /// Edit the files that a rule picks out of many near-copies.
    PickFile,
    /// Rename an export, its re-exports, imports and uses.
    RenameSymbol,
    /// Move functions, with their comments, to stated places.
    MoveFunction,
    /// Add given functions at the bottom, above a footer.
    AppendFunction,
    /// Carry out a unified diff, part of which is already applied.
    ApplyPatch,
}

repobench_common::deserialize_by_name!(Family);
