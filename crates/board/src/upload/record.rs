//! The upload, and the server's answer to it.

use repobench_common::tools::ToolCall;
use repobench_common::{Ending, FolderChanges};
use repobench_completion::Reading;
use repobench_model::{Answer, Remark};
use repobench_patch::Format;
use repobench_run::round::AttemptRequest;
use repobench_run::{Benchmark, Mode, Task};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};

/// The newest. Version 2 is for modes and for `reach`, which an older server would misread.
pub const FORMAT_VERSION: u32 = 2;
pub const ROUTE: &str = "/api/v1/runs";

#[derive(Serialize, Deserialize)]
pub struct Upload {
    pub format_version: u32,
    pub benchmark: Benchmark,
    pub model: String,
    #[serde(default, skip_serializing_if = "Mode::is_one_reply")]
    pub mode: Mode,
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

#[derive(Clone, Serialize, Deserialize)]
pub struct UploadedReply {
    pub id: String,
    #[serde(flatten)]
    pub last: Said,
    /// In a conversation, the turns before the last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<Said>,
    /// `task_digest` of the task that was asked.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub task: String,
    /// Of a completion's chat prompt: the last lines, which a reply may repeat before its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prompt_end: Option<String>,
    /// Of a raw completion: which part of it counts.
    #[serde(default, skip_serializing_if = "Reading::is_whole")]
    pub reading: Reading,
}

/// All that grading reads of an answer.
#[derive(Clone, Serialize, Deserialize)]
pub struct Said {
    pub reply: String,
    #[serde(default)]
    pub finish: Ending,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<ToolCall>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changes: Option<FolderChanges>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<Remark>,
}

/// The replies of an attempt at a sealed round.
#[derive(Serialize, Deserialize)]
pub struct HandIn {
    #[serde(flatten)]
    pub of: AttemptRequest,
    pub replies: Vec<UploadedReply>,
}

#[derive(Serialize, Deserialize)]
pub struct Receipts {
    pub runs: Vec<Receipt>,
}

/// The server's word on one run.
#[derive(Serialize, Deserialize)]
pub struct Receipt {
    pub id: String,
    pub board: String,
    pub score: Option<f64>,
    /// Whether it counts for its entry.
    pub ranked: bool,
    pub duplicate: bool,
    pub note: String,
}

impl Said {
    /// What an agent printed is not graded, and may tell of its machine, so it stays there.
    pub fn of(answer: &Answer) -> Self {
        Self {
            reply: answer
                .changes
                .as_ref()
                .map_or_else(|| answer.reply.clone(), |_| String::new()),
            finish: answer.finish,
            calls: answer.calls.clone(),
            changes: answer.changes.clone(),
            remarks: answer.remarks.clone(),
        }
    }

    pub fn answer(&self) -> Answer {
        Answer {
            calls: self.calls.clone(),
            changes: self.changes.clone(),
            remarks: self.remarks.clone(),
            ..Answer::of(&self.reply, self.finish)
        }
    }
}

impl UploadedReply {
    pub fn answers(&self) -> Vec<Answer> {
        self.earlier
            .iter()
            .chain([&self.last])
            .map(Said::answer)
            .collect()
    }
}

/// Of what grading reads. Empty where the rows' fingerprint holds all that.
pub fn task_digest(task: &Task) -> String {
    let fields = match task {
        Task::Edit(task) => json!([
            task.messages,
            task.files,
            task.expected,
            task.echo_limits,
            task.difficulty,
            task.format
        ]),
        Task::Reach(task) => json!([task.messages, task.files, task.expected, task.format]),
        Task::Rank { task, .. } => json!([task.candidates, task.gold]),
        Task::Line(_) | Task::Sealed(_) => return String::new(),
    };
    hex::encode(Sha256::digest(fields.to_string()))
}
