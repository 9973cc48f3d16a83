//! The kinds of task, one to a file.
//!
//! Each file has a `RECIPE`. Its `write` adds files to a draft, changes some, and says how; its
//! `plant`, if it has one, does the same for a real file.

mod append_function;
mod apply_patch;
pub mod catalog;
mod fix_braces;
mod insert_guard;
mod move_function;
mod pick_file;
mod remove_calls;
mod rename_symbol;
mod replace_body;
mod swap_args;
