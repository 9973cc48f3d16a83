//! Works out what a reply's edits make of a project, across files. It writes nothing.

mod draft;
mod edits;
mod faults;
mod new_paths;

pub use edits::{apply, block_numbered};
