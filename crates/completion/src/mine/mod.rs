//! Mines RepoBench rows from a Python or Java repository.
//!
//! Here a row is a question of RepoBench, and a line is an index from 0 into a file's lines.

mod definition;
mod hideable;
mod history;
mod java;
pub(crate) mod options;
mod python;
pub(crate) mod repository;
mod rows;
mod source;
mod usage;

pub use options::MineOptions;
pub use repository::Repository;
