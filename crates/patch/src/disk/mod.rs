//! A project on disk: reading confined to its root, and writing all of a reply or none of it.

pub mod journal;
mod lock;
mod read;
pub mod root;
mod stage;
pub mod transaction;
pub mod undo;
