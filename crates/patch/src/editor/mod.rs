//! Edits one file. `file_editor` is the way in.

mod changes;
pub mod closest;
pub mod dividers;
pub mod exact;
mod explain;
pub mod file_editor;
mod placeholder;
pub mod placement;
pub mod screening;
pub mod stand_in;
mod wrappings;
