//! What a run is: its plan, its model and its settings.

use repobench_model::Settings;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::mode::Setup;
use crate::plan::Plan;
use crate::shard::Shard;

/// The newest layout of a run folder.
pub const FORMAT_VERSION: u32 = 3;
/// The model of replies that were brought without a name.
pub const UNNAMED: &str = "unnamed";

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
    /// The user's note, which tells the run from others of its model.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    #[serde(flatten)]
    pub setup: Setup,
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
            format_version: plan.format_version(),
            program_version: env!("CARGO_PKG_VERSION").to_owned(),
            created: jiff::Timestamp::now().to_string(),
            plan,
            model,
            label: None,
            setup: Setup::default(),
            settings,
            parameters: Value::Null,
            repeats: 1,
            limit: None,
            shard: None,
            quick: false,
            prepared: None,
        }
    }

    /// An older release would take its log for one of single replies to our prompt.
    pub fn with_setup(self, setup: Setup) -> Self {
        let least_version = if setup.is_plain() { 1 } else { 3 };
        Self {
            format_version: self.format_version.max(least_version),
            setup,
            ..self
        }
    }

    /// Notes that the tasks are written, and whether they are of `reach`.
    pub(crate) fn set_prepared(&mut self, prepared: Prepared, is_reach: bool) {
        if is_reach {
            self.plan.note_reach_tasks();
            self.format_version = self.format_version.max(self.plan.format_version());
        }
        self.prepared = Some(prepared);
    }

    pub fn started(&self) -> Option<jiff::Timestamp> {
        self.created.parse().ok()
    }

    /// How many tasks the run consists of, once that is known.
    pub fn tasks(&self) -> usize {
        self.prepared.as_ref().map_or(0, |prepared| prepared.tasks)
    }

    /// Whether the replies came from a file, so that there is no model to ask.
    pub fn has_brought_replies(&self) -> bool {
        self.settings.is_none() && !matches!(self.plan, Plan::Retrieve { .. })
    }

    pub fn is_control(&self) -> bool {
        self.model.to_lowercase().starts_with("control/")
    }
}
