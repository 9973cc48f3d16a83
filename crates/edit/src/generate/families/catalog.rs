//! The one place where a family's name leads to its code.

use super::{
    append_function, apply_patch, fix_braces, insert_guard, move_function, pick_file, remove_calls,
    rename_symbol, replace_body, swap_args,
};
use crate::generate::recipe::Recipe;
use crate::task::Family;

pub fn recipe_of(family: Family) -> &'static Recipe {
    match family {
        Family::RemoveCalls => &remove_calls::RECIPE,
        Family::FixBraces => &fix_braces::RECIPE,
        Family::InsertGuard => &insert_guard::RECIPE,
        Family::ReplaceBody => &replace_body::RECIPE,
        Family::SwapArgs => &swap_args::RECIPE,
        Family::PickFile => &pick_file::RECIPE,
        Family::RenameSymbol => &rename_symbol::RECIPE,
        Family::MoveFunction => &move_function::RECIPE,
        Family::AppendFunction => &append_function::RECIPE,
        Family::ApplyPatch => &apply_patch::RECIPE,
    }
}
