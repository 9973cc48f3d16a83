//! What the server keeps of runs, replies and registered rows.

use repobench_common::Ending;
use repobench_completion::retrieve::RankTask;
use repobench_completion::{LineTask, Row};
use repobench_run::Verdict;
use serde::{Deserialize, Serialize};

/// The paper's query, which only a reader of the stored row would see.
const QUERY_LINES: usize = 3;

pub struct GradedRun {
    pub id: String,
    pub board: String,
    pub seed: String,
    /// `None` for an edition that this server cannot make.
    pub score: Option<f64>,
    pub replies: Vec<StoredReply>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredReply {
    pub id: String,
    pub reply: String,
    pub finish: Ending,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// The task's digest, kept while the reply cannot be graded.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub task: String,
}

pub struct Dataset {
    pub name: String,
    pub rows: Vec<DatasetRow>,
}

#[derive(Serialize, Deserialize)]
pub struct DatasetRow {
    /// Its prompt is the code before the hidden line, which is all that reading a reply needs.
    pub line: LineTask,
    pub rank: Option<RankTask>,
}

impl DatasetRow {
    pub fn of(id: String, row: Row) -> Self {
        let rank = RankTask::suits(&row).then(|| RankTask::of(&id, &row, QUERY_LINES));
        let code = row.cropped_code.clone();
        Self {
            line: LineTask::with_prompt(id, row, &code, false),
            rank,
        }
    }
}
