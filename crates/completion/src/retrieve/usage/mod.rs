//! The `usage` retriever: scores how the file has used each candidate, and what it needs next.
//!
//! `features/` names what is measured, and a small network weighs it.

mod candidate;
mod code;
mod features;
mod imports;
mod network;
#[cfg(test)]
mod refit;
mod survey;

use std::sync::LazyLock;

use self::network::Network;
use super::question::Question;

/// Written by the `refit` test; docs/retrievers.md names the projects.
const WEIGHTS: &str = include_str!("weights.txt");

pub fn scores(question: &Question) -> Vec<f64> {
    static NETWORK: LazyLock<Network> = LazyLock::new(|| Network::parse(WEIGHTS));
    let sheets = features::of(question);
    sheets
        .iter()
        .map(|sheet| NETWORK.score(&sheet.values).into())
        .collect()
}
