//! RepoBench-R: ranks a row's snippets by how likely the next line is to need them.

mod bm25;
mod dense;
mod memo;
mod options;
mod own;
mod question;
mod ranking;
mod retriever;
mod task;
mod usage;
mod words;

pub use options::{DEFAULT_ENCODER, DEFAULT_QUERY_LINES, Method, OwnCommand, RetrieverOptions};
pub use retriever::Retriever;
pub use task::{RankTask, RankVerdict};
