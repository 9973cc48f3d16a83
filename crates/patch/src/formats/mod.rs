//! The reply formats. Each has a file that reads it, writes it, and states its rules for a model.
//!
//! `marked` is the way in for reading, `render` for writing, and `tutorial` for teaching.

mod codex_patch;
pub mod faults;
pub mod format;
mod git_header;
mod git_path;
mod hunk_body;
pub mod json;
pub mod marked;
mod render;
pub mod search_replace;
pub mod source;
pub mod tutorial;
mod udiff;
pub mod udiff_header;
mod udiff_hunk;
mod udiff_section;
mod whole;
mod xml;
mod xml_change;
mod xml_payload;
mod xml_tags;
