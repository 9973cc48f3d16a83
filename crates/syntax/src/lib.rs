//! Languages, parsing, and the comparison of syntax trees.

mod compare;
mod forgiven;
mod language;
mod line_breaks;
mod parse;
mod python_lines;
pub mod sources;
mod words;

pub use compare::{Comparison, compare};
pub use language::{ByLanguage, Language};
pub use parse::{children, first_error_line, parse, syntax_error_line, text_of, walk};
pub use words::{BLOCKS, identifiers, is_comment, is_word_char};
