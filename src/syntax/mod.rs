//! Languages, parsing, and the comparison of syntax trees.

mod compare;
mod forgiven;
mod line_breaks;
mod parse;
mod python_lines;
pub mod sources;
mod words;

pub use compare::{Comparison, compare};
pub use parse::{children, first_error_line, parse, syntax_error_line, text_of, walk};
pub use words::{BLOCKS, identifiers, is_comment, is_word_char};

use serde::Serialize;
use strum::{Display, EnumString, VariantArray};

/// A programming language that tasks are written in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Display, EnumString, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Language {
    TypeScript,
    Go,
    Swift,
    Python,
    Java,
    Rust,
}

crate::names::deserialize_by_name!(Language);

impl Language {
    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::TypeScript => "ts",
            Self::Go => "go",
            Self::Swift => "swift",
            Self::Python => "py",
            Self::Java => "java",
            Self::Rust => "rs",
        }
    }

    pub(crate) fn of_path(path: &str) -> Option<Self> {
        let (_, extension) = path.rsplit_once('.')?;
        Self::VARIANTS.iter().copied().find(|language| language.extension() == extension)
    }

    pub(crate) fn line_comment(self) -> &'static str {
        if self == Self::Python { "#" } else { "//" }
    }
}
