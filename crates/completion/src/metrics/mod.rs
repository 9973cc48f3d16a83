//! Exact Match, Edit Similarity and CodeBLEU, as the official scripts compute them.

mod bleu;
mod codebleu;
mod comments;
mod dataflow;
pub(crate) mod difflib;
mod fraction;
pub(crate) mod identifiers;
mod keywords;
pub(crate) mod scores;
pub(crate) mod similarity;
pub(crate) mod tally;

pub use codebleu::CodeBleu;
pub use scores::Scores;
pub use similarity::Similarity;
pub use tally::{Metrics, Tally};
