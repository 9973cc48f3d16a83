//! What sets a run apart from a plain one of its model, as JSON gives it beside every score.

use repobench_run::Benchmark;
use serde::Serialize;

use crate::results::Results;

#[derive(Serialize)]
pub struct Variant {
    /// Of a benchmark that has modes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mode: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The digest of the user's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub system_prompt: Option<String>,
}

impl Variant {
    pub fn of(results: &Results) -> Self {
        let manifest = &results.folder.manifest;
        let has_modes = matches!(results.benchmark(), Benchmark::Edit | Benchmark::Reach);
        Self {
            mode: has_modes.then(|| results.mode().code()),
            label: manifest.label.clone(),
            system_prompt: manifest.setup.prompt_digest(),
        }
    }
}
