//! What `submit` sends: raw replies and a digest of each task, never a score.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::{Context, Result, bail, ensure};
use flate2::write::GzEncoder;
use repobench_common::Ending;
use repobench_edit::Task;
use repobench_patch::Format;
use repobench_report::Results;
use repobench_run::{Benchmark, Fingerprint, Plan};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

pub const FORMAT_VERSION: u32 = 1;
pub const MAX_SENT_BYTES: usize = 32 << 20;
pub const ROUTE: &str = "/api/v1/runs";

#[derive(Serialize, Deserialize)]
pub struct Upload {
    pub format_version: u32,
    pub benchmark: Benchmark,
    pub model: String,
    /// For completion and retrieval: the fingerprint of the rows, by which the server finds its own copy.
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

pub fn task_digest(task: &Task) -> String {
    let Task {
        messages,
        files,
        expected,
        echo_limits,
        difficulty,
        format,
        ..
    } = task;
    hex::encode(Sha256::digest(
        json!([messages, files, expected, echo_limits, difficulty, format]).to_string(),
    ))
}

impl Upload {
    pub fn of(results: &Results) -> Result<Self> {
        let (folder, manifest) = (&results.folder, &results.folder.manifest);
        ensure!(
            !manifest.is_control(),
            "{} is a control, and controls are not ranked",
            manifest.model
        );
        ensure!(
            results.is_complete(),
            "the run is incomplete. {}",
            folder.how_to_finish()
        );
        ensure!(
            results.tasks.iter().all(|task| task.source.is_none()),
            "tasks cut from a repository are private, and cannot be submitted"
        );
        ensure!(
            manifest.model != repobench_run::UNNAMED,
            "the run names no model. Grade it again with --model"
        );
        let mut digests = vec![String::new(); results.tasks.len()];
        let mut chat = false;
        match &manifest.plan {
            Plan::Edit { .. } => {
                ensure!(
                    results.units().iter().all(|unit| unit.is_standard),
                    "only standard runs are ranked: all 30 tasks of a seed, with no selection, scale, limit or shard"
                );
                digests = folder
                    .tasks()?
                    .map(|task| Ok(task_digest(&task?)))
                    .collect::<Result<_>>()?;
            }
            Plan::Pipeline { prompt, .. }
                if prompt
                    .strategy
                    .is_some_and(|strategy| strategy.is_told_the_gold()) =>
            {
                bail!(
                    "a strategy that is told the gold snippet is a control, and controls are not ranked"
                )
            }
            Plan::Complete { prompt, .. } | Plan::Pipeline { prompt, .. } => chat = prompt.chat,
            Plan::Retrieve { .. } => {}
        }
        let mut fingerprint = Fingerprint::default();
        let (mut answers, mut runs) = (folder.latest_entries()?, BTreeMap::new());
        for (task, digest) in results.tasks.iter().zip(digests) {
            fingerprint.add(&task.id, &task.next_line);
            for repeat in 0..manifest.repeats {
                let answer = answers
                    .remove(&(task.id.to_string(), repeat))
                    .context("the run changed while it was read")?
                    .answer;
                let (edition, seed, format) =
                    (task.edition, task.seed, task.format.unwrap_or_default());
                let run = runs
                    .entry((seed, format, repeat, edition))
                    .or_insert_with(|| UploadedRun {
                        edition,
                        seed,
                        format,
                        repeat,
                        replies: Vec::new(),
                    });
                run.replies.push(UploadedReply {
                    id: task.id.to_string(),
                    reply: answer.reply,
                    finish: answer.finish,
                    task: digest.clone(),
                });
            }
        }
        Ok(Self {
            format_version: FORMAT_VERSION,
            benchmark: results.benchmark(),
            model: manifest.entry_name(),
            data: fingerprint.hex(),
            chat,
            runs: runs.into_values().collect(),
        })
    }

    /// Sends the runs a few at a time, so that each request stays small, and gives the server's word on each.
    pub async fn send(mut self, server: &str, token: &str) -> Result<Vec<Value>> {
        let client = repobench_model::client_builder()
            .redirect(reqwest::redirect::Policy::none())
            .read_timeout(std::time::Duration::from_secs(600))
            .build()?;
        let (mut waiting, mut receipts) = (std::mem::take(&mut self.runs), Vec::new());
        while !waiting.is_empty() {
            self.runs = waiting
                .drain(
                    ..waiting.len().min(if self.benchmark == Benchmark::Edit {
                        20
                    } else {
                        1
                    }),
                )
                .collect();
            let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::default());
            encoder.write_all(&serde_json::to_vec(&self)?)?;
            let body = encoder.finish()?;
            ensure!(
                body.len() <= MAX_SENT_BYTES,
                "the upload is over the limit of {} MiB",
                MAX_SENT_BYTES >> 20
            );
            let request = client
                .post(format!("{}{ROUTE}", server.trim_end_matches('/')))
                .bearer_auth(token)
                .header("content-type", "application/json")
                .header("content-encoding", "gzip");
            let response = request.body(body).send().await.with_context(|| {
                format!("cannot reach {server}. Check --to; sending again is safe")
            })?;
            let status = response.status();
            let answer: Value = response.json().await.with_context(|| {
                format!("{server} answered HTTP {status}, and not as a repobench server does")
            })?;
            ensure!(
                status.is_success(),
                "the server refused the run (HTTP {}): {}",
                status.as_u16(),
                answer["error"]
                    .as_str()
                    .unwrap_or_default()
                    .replace(token, "[token hidden]")
            );
            receipts.extend(answer["runs"].as_array().into_iter().flatten().cloned());
        }
        Ok(receipts)
    }
}
