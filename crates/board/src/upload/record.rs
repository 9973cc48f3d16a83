//! The upload, and the server's answer to it.

use repobench_common::Ending;
use repobench_edit::Task;
use repobench_patch::Format;
use repobench_run::Benchmark;
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};

pub const FORMAT_VERSION: u32 = 1;
pub const MAX_SENT_BYTES: usize = 32 << 20;
pub const NO_REACH_BOARD: &str = "the leaderboard has no board for reach";
pub const ROUTE: &str = "/api/v1/runs";

#[derive(Serialize, Deserialize)]
pub struct Upload {
    pub format_version: u32,
    pub benchmark: Benchmark,
    pub model: String,
    /// For completion and retrieval: the rows' fingerprint, by which the server finds its copy.
    #[serde(default)]
    pub data: String,
    /// The replies answer chat prompts, not raw ones.
    #[serde(default)]
    pub chat: bool,
    pub runs: Vec<UploadedRun>,
}

/// One seed in one format, or one pass over a data set.
#[derive(Serialize, Deserialize, Default)]
#[serde(default)]
pub struct UploadedRun {
    pub edition: u32,
    pub seed: u64,
    pub format: Format,
    pub repeat: u32,
    pub replies: Vec<UploadedReply>,
}

#[derive(Serialize, Deserialize)]
pub struct UploadedReply {
    pub id: String,
    pub reply: String,
    #[serde(default)]
    pub finish: Ending,
    /// For the edit benchmark: `task_digest` of the task that was asked.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub task: String,
}

/// The server's word on one run.
#[derive(Serialize, Deserialize)]
pub struct Receipt {
    pub id: String,
    pub board: String,
    pub score: Option<f64>,
    pub ranked: bool,
    pub duplicate: bool,
    pub note: String,
}

pub fn task_digest(task: &Task) -> String {
    let what_grading_reads = json!([
        task.messages,
        task.files,
        task.expected,
        task.echo_limits,
        task.difficulty,
        task.format
    ]);
    hex::encode(Sha256::digest(what_grading_reads.to_string()))
}
