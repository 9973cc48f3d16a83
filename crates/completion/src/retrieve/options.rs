//! The retrievers to choose from, and their settings.

use repobench_common::Dice;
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
    /// Your own program, from --command
    Cmd,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RetrieverOptions {
    pub method: Method,
    pub query_lines: usize,
    pub tokenizer: String,
    pub encoder: String,
    pub encoder_url: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<OwnCommand>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OwnCommand {
    pub line: String,
    /// For one answer.
    pub seconds: f64,
}

impl RetrieverOptions {
    /// The name on a leaderboard.
    pub fn label(&self) -> String {
        if let Some(command) = &self.command {
            return format!("cmd ({})", command.name());
        }
        match self.method {
            Method::Jaccard | Method::Edit => format!("{} ({})", self.method, self.tokenizer),
            Method::Dense => format!("dense ({})", self.encoder),
            method => method.to_string(),
        }
    }
}

impl OwnCommand {
    /// A name is published, and a command may hold private paths, so a digest stands for it.
    fn name(&self) -> String {
        format!("#{:06x}", Dice::keyed(&self.line).below(1 << 24))
    }
}
