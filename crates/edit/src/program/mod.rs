//! A language-neutral model of a program, its words, and a printer for each language.

mod model;
pub mod printers;
pub mod vocabulary;

pub use model::*;
