//! The languages that tasks are written in.

use serde::Serialize;
use strum::{Display, EnumString, VariantArray};

/// A programming language that tasks are written in.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Display,
    EnumString,
    VariantArray,
)]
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

repobench_common::deserialize_by_name!(Language);

impl Language {
    #[doc(hidden)]
    pub fn extension(self) -> &'static str {
        match self {
            Self::TypeScript => "ts",
            Self::Go => "go",
            Self::Swift => "swift",
            Self::Python => "py",
            Self::Java => "java",
            Self::Rust => "rs",
        }
    }

    #[doc(hidden)]
    pub fn of_path(path: &str) -> Option<Self> {
        let (_, extension) = path.rsplit_once('.')?;
        Self::VARIANTS
            .iter()
            .copied()
            .find(|language| language.extension() == extension)
    }

    /// As `of_path`, and TypeScript's further extensions, which only mining reads.
    #[doc(hidden)]
    pub fn of_mined_path(path: &str) -> Option<Self> {
        let is_typescript = [".tsx", ".mts", ".cts"]
            .iter()
            .any(|end| path.ends_with(end));
        Self::of_path(path).or(is_typescript.then_some(Self::TypeScript))
    }

    #[doc(hidden)]
    pub fn line_comment(self) -> &'static str {
        if self == Self::Python { "#" } else { "//" }
    }
}

/// A value for each language. Other crates cannot match on `Language` without a wildcard, and this
/// makes the compiler name every place that a new language needs.
pub struct ByLanguage<T> {
    pub typescript: T,
    pub go: T,
    pub swift: T,
    pub python: T,
    pub java: T,
    pub rust: T,
}

impl<T> ByLanguage<T> {
    pub fn of(self, language: Language) -> T {
        match language {
            Language::TypeScript => self.typescript,
            Language::Go => self.go,
            Language::Swift => self.swift,
            Language::Python => self.python,
            Language::Java => self.java,
            Language::Rust => self.rust,
        }
    }
}
