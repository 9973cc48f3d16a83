//! Rust: crates, their trees of modules, and `use`.

pub mod crates;
mod items;
mod lookup;
mod manifest;
pub mod names;
mod patterns;
pub mod reader;
pub mod resolver;
mod tokens;
