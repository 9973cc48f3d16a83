//! Finds where a block belongs in a file, and what those lines become. `ladder` is the way in.

mod fragment;
mod hint;
mod indent;
pub mod ladder;
pub mod outcome;
mod respell;
mod whole_lines;
