//! CodeBLEU's dataflow: which token each token gets its value from.

pub mod graph;
pub mod reader;
mod tokens;
