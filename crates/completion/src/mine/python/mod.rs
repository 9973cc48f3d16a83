//! Finds which lines of a Python file use which definitions of other files.

pub mod modules;
pub mod names;
pub mod reader;
pub mod resolver;
mod scopes;
