//! Mines RepoBench rows from a repository.
//!
//! Here a row is a question of RepoBench, and a line is an index from 0 into a file's lines.

mod definition;
mod filters;
mod go;
mod hideable;
mod history;
mod indexes;
mod java;
mod mentions;
pub(crate) mod options;
mod python;
pub(crate) mod repository;
mod rows;
mod rust;
mod source;
#[cfg(test)]
mod tests;
mod typescript;
mod usage;

pub use options::{MineOptions, Skip};
pub use repository::Repository;
