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

use crate::Family;
use crate::generate::draft::Draft;

impl Family {
    /// Adds one task's worth of files and edits. A scaled task calls this several times.
    pub(crate) fn write(self, draft: &mut Draft) {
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
