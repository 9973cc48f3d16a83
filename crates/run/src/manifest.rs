//! What a run is: its plan, its model and its settings.

use std::str::FromStr;

use repobench_model::Settings;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Plan;

pub const FORMAT_VERSION: u32 = 1;
/// The model of replies that were brought without a name.
pub const UNNAMED: &str = "unnamed";

/// Every `count`th task. Shards may be numbered from 0 or from 1: shard N of N is shard 0.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl Shard {
    pub fn holds(self, position: usize) -> bool {
        (position + 1) % self.count == self.index % self.count
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let shard = text.split_once('/').and_then(|(index, count)| {
            Some(Self {
                index: index.parse().ok()?,
                count: count.parse().ok()?,
            })
        });
        shard
            .filter(|shard| shard.count > 0 && shard.index <= shard.count)
            .ok_or("expected I/N with I no larger than N, such as 2/4")
    }
}

/// What was written to the tasks file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Prepared {
    pub tasks: usize,
    /// Of the tasks of all shards.
    pub digest: String,
    /// Rows that the benchmark leaves out.
    pub skipped: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Manifest {
    pub format_version: u32,
    pub program_version: String,
    pub created: String,
    #[serde(flatten)]
    pub plan: Plan,
    /// The model's or retriever's name in reports.
    pub model: String,
    /// `None` when no model is asked: for a retriever, or replies that were brought from elsewhere.
    pub settings: Option<Settings>,
    /// What each request carried besides the prompt.
    pub parameters: Value,
    pub repeats: u32,
    pub limit: Option<usize>,
    pub shard: Option<Shard>,
    pub quick: bool,
    /// `None` until all tasks are written.
    pub prepared: Option<Prepared>,
}

impl Manifest {
    pub fn new(plan: Plan, model: String, settings: Option<Settings>) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            program_version: env!("CARGO_PKG_VERSION").to_owned(),
            created: jiff::Timestamp::now().to_string(),
            plan,
            model,
            settings,
            parameters: Value::Null,
            repeats: 1,
            limit: None,
            shard: None,
            quick: false,
            prepared: None,
        }
    }

    /// The name on a leaderboard, where a pipeline's context is part of the entry.
    pub fn entry_name(&self) -> String {
        let Plan::Pipeline {
            prompt, retriever, ..
        } = &self.plan
        else {
            return self.model.clone();
        };
        let parts = [
            retriever.as_ref().map(|options| options.label()),
            prompt.strategy.map(|strategy| strategy.to_string()),
        ];
        format!(
            "{} + {}",
            self.model,
            Vec::from_iter(parts.into_iter().flatten()).join(", ")
        )
    }

    /// Whether the replies came from a file, so that there is no model to ask.
    pub fn has_brought_replies(&self) -> bool {
        self.settings.is_none() && !matches!(self.plan, Plan::Retrieve { .. })
    }

    pub fn is_control(&self) -> bool {
        self.model.to_lowercase().starts_with("control/")
    }
}
