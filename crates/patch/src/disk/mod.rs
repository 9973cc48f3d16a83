//! A project on disk: reading confined to its root, and writing all of a reply or none of it.

mod read;
pub mod root;
pub mod transaction;
