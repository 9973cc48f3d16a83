//! Applies a language model's edits to files, whole or not at all.
//!
//! A reply may be in any of seven [`Format`]s, and sloppy in the ways that models are. An edit is
//! applied only where it fits exactly one place. Otherwise nothing changes, and the [`Refusal`]
//! tells the model what to mend.
//!
//! 1. Put [`Format::instructions`] in the prompt.
//! 2. Give the reply to [`apply`] for files in memory, or to [`Root::apply`] for a folder.
//! 3. Show [`Patched::diff`], or hand [`Refusal::message`] back to the model.
//!
//! ```
//! use std::collections::BTreeMap;
//!
//! use repobench_patch::{Reason, apply};
//!
//! let files = BTreeMap::from([("oven.py".to_owned(), "heat = 180\n".to_owned())]);
//! let reply = "\
//! oven.py
//! <<<<<<< SEARCH
//! heat = 180
//! =======
//! heat = 200
//! >>>>>>> REPLACE
//! ";
//!
//! let patched = apply(&files, reply, None)?;
//! assert_eq!(patched.files["oven.py"].as_deref(), Some("heat = 200\n"));
//! assert!(patched.diff().ends_with("-heat = 180\n+heat = 200\n"));
//!
//! let misquoted = reply.replace("180", "190");
//! let refusal = apply(&files, &misquoted, None).unwrap_err();
//! assert_eq!(refusal.reason, Reason::NotFound);
//! # Ok::<(), repobench_patch::Refusal>(())
//! ```

#![deny(missing_docs)]

mod blob;
mod diff;
mod disk;
mod document;
mod edit;
mod editor;
mod engine;
mod fence;
mod file_change;
mod file_types;
mod formats;
#[doc(hidden)]
pub mod internal;
mod limits;
mod locate;
mod memory;
mod mode;
mod patched;
mod paths;
mod purpose;
mod reader;
mod refusal;
mod review;
mod rung;
#[cfg(test)]
mod tests;
mod text;
mod typography;
mod unified;
mod workspace;

pub use disk::root::Root;
pub use formats::format::Format;
pub use memory::apply;
pub use patched::{Applied, Patched};
pub use refusal::{Reason, Refusal};
pub use rung::Rung;
