//! The ten kinds of task. Each adds files to a draft, changes some, and says how.

mod append_function;
mod apply_patch;
mod fix_braces;
mod insert_guard;
mod move_function;
mod pick_file;
mod remove_calls;
mod rename_symbol;
mod replace_body;
mod swap_args;

use serde::Serialize;
use strum::{Display, EnumString, VariantArray};

use super::draft::Draft;

/// The kind of change that a task asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Display, EnumString, VariantArray)]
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

crate::names::deserialize_by_name!(Family);

impl Family {
    /// Adds one task's worth of files and edits. A scaled task calls this several times.
    pub(super) fn write(self, draft: &mut Draft) {
        match self {
            Self::RemoveCalls => remove_calls::write(draft),
            Self::FixBraces => fix_braces::write(draft),
            Self::InsertGuard => insert_guard::write(draft),
            Self::ReplaceBody => replace_body::write(draft),
            Self::SwapArgs => swap_args::write(draft),
            Self::PickFile => pick_file::write(draft),
            Self::RenameSymbol => rename_symbol::write(draft),
            Self::MoveFunction => move_function::write(draft),
            Self::AppendFunction => append_function::write(draft),
            Self::ApplyPatch => apply_patch::write(draft),
        }
    }
}
