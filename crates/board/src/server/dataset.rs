//! The rows that the operator has registered.

use std::collections::BTreeMap;

use repobench_common::Message;
use repobench_completion::retrieve::{DEFAULT_QUERY_LINES, Method, RankTask};
use repobench_completion::{LineTask, Reading, Row};
use repobench_model::Prompt;
use repobench_run::{Benchmark, Task};
use serde::{Deserialize, Serialize};

pub struct Dataset {
    pub name: String,
    pub rows: Vec<DatasetRow>,
}

#[derive(Serialize, Deserialize)]
pub struct DatasetRow {
    /// Its prompt is the file before the hidden line.
    pub line: LineTask,
    pub rank: Option<RankTask>,
}

#[derive(Serialize)]
pub struct RegisteredData {
    pub name: String,
    /// A run's `prepared.digest`, if it is of exactly these rows.
    pub fingerprint: String,
    #[serde(flatten)]
    pub contents: Contents,
    /// The data set that has the same rows for retrieval, came first, and so ranks such runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retrieval_goes_to: Option<String>,
}

/// Which rows a data set holds.
#[derive(Default, Serialize, Deserialize)]
pub struct Contents {
    pub rows: usize,
    /// Those with a gold snippet and five candidates or more.
    pub retrieval_rows: usize,
    pub languages: BTreeMap<String, usize>,
    pub settings: BTreeMap<String, usize>,
    pub levels: BTreeMap<String, usize>,
    pub repositories: BTreeMap<String, usize>,
    /// The flags that select them, without the operator's folders.
    pub flags: Option<String>,
    /// The operator's words.
    pub about: Option<String>,
}

impl Contents {
    pub fn of(rows: &[DatasetRow]) -> Self {
        let counts = |facet: fn(&LineTask) -> String| {
            let mut counts = BTreeMap::new();
            rows.iter()
                .for_each(|row| *counts.entry(facet(&row.line)).or_default() += 1);
            counts
        };
        Self {
            rows: rows.len(),
            retrieval_rows: rows.iter().filter(|row| row.rank.is_some()).count(),
            languages: counts(|line| line.language.to_string()),
            settings: counts(|line| line.setting.to_string()),
            levels: counts(|line| line.level.clone()),
            repositories: counts(|line| line.repo_name.clone()),
            flags: None,
            about: None,
        }
    }
}

impl DatasetRow {
    pub fn of(id: String, row: Row) -> Self {
        let rank =
            RankTask::suits(&row).then(|| RankTask::of(&id, &row, DEFAULT_QUERY_LINES.into()));
        Self {
            line: LineTask::without_snippets(id, row),
            rank,
        }
    }

    /// `None` if the benchmark leaves the row out.
    pub fn task(&self, benchmark: Benchmark, entry: &str) -> Option<Task> {
        if benchmark != Benchmark::Retrieve {
            return Some(Task::Line(self.line.clone()));
        }
        // Any method but `random` is scored by the ranking that it gave.
        let is_random = entry == Method::Random.to_string();
        let method = if is_random {
            Method::Random
        } else {
            Method::Usage
        };
        Some(Task::Rank {
            task: self.rank.clone()?,
            method,
        })
    }
}

/// The task as a chat. Without the `end` of the prompt that was sent, the row's own file stands for it.
pub fn as_chat(task: Task, end: Option<&str>) -> Task {
    let Task::Line(task) = task else {
        return task;
    };
    let text = end.map_or_else(|| task.prompt.text(), str::to_owned);
    Task::Line(LineTask {
        prompt: Prompt::Chat(vec![Message::new("user", text)]),
        ..task
    })
}

pub fn with_reading(task: Task, reading: Reading) -> Task {
    match task {
        Task::Line(task) => Task::Line(LineTask { reading, ..task }),
        other => other,
    }
}
