//! The reply formats. Each has a file that reads it, writes it, and states its rules for a model.
//!
//! `reply` is the way in for reading, `render` for writing, and `tutorial` for teaching.

mod codex_patch;
mod faults;
pub mod format;
mod hunk_body;
pub mod json;
mod mentions;
mod path_line;
pub mod reasoning;
mod render;
pub mod reply;
mod search_replace;
pub mod tutorial;
mod udiff;
mod udiff_header;
mod udiff_hunk;
mod whole;
mod xml;
mod xml_change;
mod xml_payload;
mod xml_tags;
