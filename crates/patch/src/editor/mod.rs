//! Edits one file. `file_editor` is the way in.

mod changes;
mod closest;
pub mod dividers;
mod explain;
pub mod file_editor;
mod placeholder;
pub mod placement;
