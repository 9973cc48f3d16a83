//! RepoBench: rows, mining, retrieval, next-line completion and their metrics.

mod data;
mod extract;
pub mod metrics;
pub mod mine;
mod parquet_rows;
mod pickle;
pub mod predictions;
mod prompt;
pub mod retrieve;
mod row;
mod strategy;
mod task;
#[cfg(test)]
mod vector_tests;

use std::sync::OnceLock;

use anyhow::{Result, anyhow};
pub use data::DataOptions;
pub use extract::Rules;
pub use parquet_rows::ParquetRows;
use repobench_model::tokens::Tokenizer;
pub use row::{Row, Setting, Snippet};
pub use strategy::Strategy;
pub use task::{LineTask, PromptOptions};

pub const DEFAULT_TOKENIZER: &str = "openai-community/gpt2";

/// A hub tokenizer that is fetched only if some row needs it.
pub struct LazyTokenizer {
    name: String,
    loaded: OnceLock<Result<Tokenizer>>,
}

impl LazyTokenizer {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            loaded: OnceLock::new(),
        }
    }

    fn get(&self) -> Result<&Tokenizer> {
        let loaded = self
            .loaded
            .get_or_init(|| repobench_model::block_on(Tokenizer::load(&self.name)));
        loaded
            .as_ref()
            .map_err(|error| anyhow!("{error:#}. --tokenizer names another"))
    }
}

/// Python's `str.isspace`, which counts four control characters that Rust does not.
fn is_python_space(c: char) -> bool {
    c.is_whitespace() || ('\u{1c}'..='\u{1f}').contains(&c)
}

fn python_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_python_space).filter(|word| !word.is_empty())
}

/// The last `count` pieces of the text between newlines. A final newline uses one up, as in the official code.
fn last_lines(text: &str, count: usize) -> &str {
    text.rmatch_indices('\n')
        .nth(count.saturating_sub(1))
        .map_or(text, |(at, _)| &text[at + 1..])
}
