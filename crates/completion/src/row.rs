//! One question of RepoBench, in the v1.1 layout.

use repobench_syntax::Language;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

/// The languages that rows can be in.
pub const LANGUAGES: [Language; 5] = [
    Language::Python,
    Language::Java,
    Language::TypeScript,
    Language::Go,
    Language::Rust,
];
/// The `gold_snippet_index` of a row whose hidden line uses no candidate.
pub const NO_GOLD: i64 = -1;
/// With a row's id, it decides how strategies and retrievers shuffle the row's candidates.
pub const SHUFFLE_SEED: u64 = 42;

/// What kind of line is hidden.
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
    Deserialize,
    Display,
    EnumString,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Setting {
    /// The file's first use of something from another file.
    #[strum(to_string = "cross_file_first", serialize = "cff")]
    CrossFileFirst,
    /// A later use.
    #[strum(to_string = "cross_file_random", serialize = "cfr")]
    CrossFileRandom,
    /// A line that uses nothing from another file.
    #[strum(to_string = "in_file", serialize = "if")]
    InFile,
}

/// The definition of one name that a file takes from another.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Snippet {
    /// The name.
    #[serde(default)]
    pub identifier: String,
    /// The file that defines it.
    #[serde(default)]
    pub path: String,
    /// Its source.
    pub snippet: String,
}

/// A hidden line, the code before it, and the snippets that it may need.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// The repository.
    pub repo_name: String,
    /// The file that holds the hidden line.
    pub file_path: String,
    /// The candidates.
    pub context: Vec<Snippet>,
    /// The file's imports.
    pub import_statement: String,
    /// The size of the prompt in GPT-4 tokens.
    pub token_num: u64,
    /// Up to 120 lines before the hidden one, without the imports.
    pub cropped_code: String,
    /// All the lines before the hidden one, without the imports.
    pub all_code: String,
    /// The hidden line.
    pub next_line: String,
    /// The candidate that the hidden line uses, or -1.
    pub gold_snippet_index: i64,
    /// When the code was written, if known.
    pub created_at: String,
    /// The class of `token_num`, from `2k` to `128k`.
    pub level: String,
    /// The file's language.
    pub language: Language,
    /// What kind of line is hidden.
    pub setting: Setting,
    /// The number of the hidden line in its file, from 1; 0 if unknown.
    pub line: u64,
    /// The file below the hidden line. The official rows do not have it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suffix: Option<String>,
    /// The commit that wrote the hidden line, if known.
    pub commit: String,
    #[serde(skip)]
    pub(crate) layout: Layout,
}

impl Row {
    /// Writes it as a line of JSON. The command line is optimised less, so the work is done here.
    #[doc(hidden)]
    pub fn write(&self, out: &mut dyn std::io::Write) -> std::io::Result<()> {
        repobench_common::jsonl::write(out, self)
    }

    pub(crate) fn gold(&self) -> Option<usize> {
        usize::try_from(self.gold_snippet_index).ok()
    }
}

/// How a row holds what comes from other files.
#[derive(Debug, Clone, PartialEq)]
pub enum Layout {
    /// As the list in `Row::context`.
    Snippets,
    /// The paper's RepoBench-C, whose context is one commented text.
    Commented(String),
    /// LongBench's copy of RepoBench-P, whose context is one text too.
    LongBench(String),
}
