//! The `usage` retriever: scores how the file has used each candidate, and what it needs next.

mod candidate;
mod code;
mod evidence;
pub mod features;
#[cfg(test)]
mod refit;
