//! Finds which lines of a Java file use which definitions of other files.

mod declaration;
pub mod names;
pub mod reader;
pub mod resolver;
pub mod types;
