//! Languages, parsing, and the comparison of syntax trees.

mod compare;
mod language;
mod new_syntax;
mod new_typescript;
mod nodes;
mod parse;
mod python_lines;
pub mod sources;
mod words;

pub use compare::{Comparison, compare};
pub use language::{ByLanguage, Language};
pub use new_syntax::is_only_too_new;
pub use nodes::{children, text_of, walk};
pub use parse::{first_error_line, parse, syntax_error_line};
pub use words::{BLOCKS, identifiers, is_comment, is_word_char};
