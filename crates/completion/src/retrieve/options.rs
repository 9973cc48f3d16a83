//! The retrievers to choose from, and their settings.

use serde::{Deserialize, Serialize};
use strum::Display;

pub const DEFAULT_ENCODER: &str = "local/sentence-transformers/all-MiniLM-L6-v2";
/// The paper's.
pub const DEFAULT_QUERY_LINES: u16 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Display, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Method {
    /// A shuffle; scored as the mean of 100
    Random,
    /// Overlap of token sets
    Jaccard,
    /// difflib's ratio on token lists
    Edit,
    /// BM25 on the words of identifiers
    Bm25,
    /// Cosine of embeddings, from --encoder
    Dense,
    /// What the file has and has not used yet
    Usage,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RetrieverOptions {
    pub method: Method,
    pub query_lines: usize,
    pub tokenizer: String,
    pub encoder: String,
    pub encoder_url: Option<String>,
}

impl RetrieverOptions {
    /// The name on a leaderboard.
    pub fn label(&self) -> String {
        match self.method {
            Method::Jaccard | Method::Edit => format!("{} ({})", self.method, self.tokenizer),
            Method::Dense => format!("dense ({})", self.encoder),
            method => method.to_string(),
        }
    }
}
