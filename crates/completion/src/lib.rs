//! RepoBench: rows, mining, retrieval, next-line completion and their metrics.

mod cutter;
mod data;
mod extract;
mod hints;
mod infill;
mod level;
pub mod metrics;
pub mod mine;
mod paths;
pub mod predictions;
mod prompt;
mod reading;
pub mod retrieve;
mod row;
mod strategy;
mod task;
mod text;
mod tokenizer;
#[cfg(test)]
mod vector_tests;

pub use data::options::DataOptions;
pub use data::parquet_rows::ParquetRows;
pub use extract::Rules;
pub use infill::Infill;
pub use reading::Reading;
pub use row::{LANGUAGES, Row, Setting, Snippet};
pub use strategy::Strategy;
pub use task::{LineTask, LineVerdict, PromptOptions};
pub use tokenizer::{DEFAULT_TOKENIZER, LazyTokenizer};
