//! Scores an upload from its raw replies, against tasks that the server makes or holds itself.

use std::collections::HashMap;

use rayon::prelude::*;
use repobench_common::round;
use repobench_completion::retrieve::{Method, RankTask};
use repobench_completion::{LineTask, Row};
use repobench_edit as edit;
use repobench_edit::{EDITION, Selection};
use repobench_model::{Answer, Prompt};
use repobench_run::Benchmark;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::edit_board;
use crate::upload::{FORMAT_VERSION, Upload, UploadedReply, UploadedRun, task_digest};

const MOST_RUNS: usize = 50;

/// What the server keeps of a registered row.
#[derive(Serialize, Deserialize)]
pub struct DatasetRow {
    /// Its prompt is the code before the hidden line, which is all that reading a reply needs.
    pub line: LineTask,
    pub rank: Option<RankTask>,
}

impl DatasetRow {
    pub fn of(id: String, row: Row) -> Self {
        let (rank, code) = (
            RankTask::suits(&row).then(|| RankTask::of(&id, &row, 3)),
            row.cropped_code.clone(),
        );
        Self {
            line: LineTask::with_prompt(id, row, &code, false),
            rank,
        }
    }
}

pub struct Graded {
    pub id: String,
    pub board: String,
    pub seed: String,
    /// `None` for an edition that this server cannot make.
    pub score: Option<f64>,
    pub replies: Vec<Value>,
}

/// What can be said against an upload without any work.
pub fn check(upload: &Upload) -> Result<(), String> {
    let name = &upload.model;
    let rules = [
        (
            upload.format_version <= FORMAT_VERSION,
            "the upload's format is newer than this server".to_owned(),
        ),
        (
            (1..=200).contains(&name.len())
                && name.trim() == name
                && repobench_report::printable(name).replace(['\n', '\t'], "") == *name,
            "the model's name must be 1 to 200 bytes of printable text".to_owned(),
        ),
        (
            !name.to_lowercase().starts_with("control/"),
            "controls are not ranked".to_owned(),
        ),
        (
            (1..=MOST_RUNS).contains(&upload.runs.len()),
            format!("an upload holds 1 to {MOST_RUNS} runs"),
        ),
        (
            upload.runs.iter().all(|run| !run.replies.is_empty())
                && upload.data.bytes().all(|byte| byte.is_ascii_hexdigit()),
            "a run has no replies, or `data` is no fingerprint".to_owned(),
        ),
    ];
    rules
        .into_iter()
        .find(|(holds, _)| !holds)
        .map_or(Ok(()), |(_, fault)| Err(fault))
}

/// `dataset` is the registered one that the upload names, for any benchmark but `edit`.
pub fn grade(
    upload: &Upload,
    dataset: Option<&(String, Vec<DatasetRow>)>,
) -> Result<Vec<Graded>, String> {
    let graded = |run: &UploadedRun| {
        let (board, seed, marks) = match dataset {
            None if run.edition != EDITION => (
                edit_board(run.edition, run.format),
                run.seed.to_string(),
                None,
            ),
            None => (
                edit_board(EDITION, run.format),
                run.seed.to_string(),
                Some(grade_edits(run)?),
            ),
            Some((name, rows)) => (
                format!("{}-{name}", upload.benchmark),
                String::new(),
                Some(grade_rows(upload, run, rows)?),
            ),
        };
        let mut texts: Vec<(&str, &str)> = run
            .replies
            .iter()
            .map(|reply| (reply.id.as_str(), reply.reply.as_str()))
            .collect();
        texts.sort_unstable();
        let id = hex::encode(
            &Sha256::digest(json!([board, upload.model, seed, run.repeat, texts]).to_string())
                [..10],
        );
        let score = marks.as_ref().map(|marks| {
            let total = |counts: fn(&&Mark) -> bool| {
                marks
                    .iter()
                    .filter(counts)
                    .map(|mark| mark.weight)
                    .sum::<u32>()
            };
            round(
                100.0 * f64::from(total(|mark| mark.record["verdict"]["passed"] == true))
                    / f64::from(total(|_| true)),
                2,
            )
        });
        let replies = marks.map_or_else(
            || run.replies.iter().map(|reply| json!(reply)).collect(),
            |marks| marks.into_iter().map(|mark| mark.record).collect(),
        );
        Ok(Graded {
            id,
            board,
            seed,
            score,
            replies,
        })
    };
    upload.runs.iter().map(graded).collect()
}

struct Mark {
    weight: u32,
    record: Value,
}

fn mark(reply: &UploadedReply, weight: u32, verdict: impl Serialize) -> Mark {
    Mark {
        weight,
        record: json!({ "id": reply.id, "reply": reply.reply, "finish": reply.finish, "verdict": verdict }),
    }
}

/// The replies to exactly these tasks, in their order.
fn replies_to<'a>(run: &'a UploadedRun, ids: &[String]) -> Result<Vec<&'a UploadedReply>, String> {
    let by_id: HashMap<&str, &UploadedReply> = run
        .replies
        .iter()
        .map(|reply| (reply.id.as_str(), reply))
        .collect();
    let fault = |what: String| format!("only complete standard runs are ranked, and {what}");
    let replies = ids
        .iter()
        .map(|id| {
            by_id
                .get(id.as_str())
                .copied()
                .ok_or_else(|| fault(format!("{id} has no reply")))
        })
        .collect::<Result<Vec<_>, _>>()?;
    if run.replies.len() == ids.len() {
        Ok(replies)
    } else {
        Err(fault(format!(
            "this one has {} replies for {} tasks",
            run.replies.len(),
            ids.len()
        )))
    }
}

fn grade_edits(run: &UploadedRun) -> Result<Vec<Mark>, String> {
    let slots = Selection::standard(run.format).slots(run.seed);
    let replies = replies_to(run, &Vec::from_iter(slots.iter().map(edit::Slot::id)))?;
    let graded = |(slot, reply): (&edit::Slot, &UploadedReply)| {
        let task = slot.generate().task;
        if task_digest(&task) != reply.task {
            return Err(format!(
                "the task {} differs from the one that its seed gives, so it was edited",
                task.id
            ));
        }
        let verdict = edit::grade(&task, &reply.reply, reply.finish);
        Ok(mark(reply, verdict.max_points, verdict))
    };
    slots.par_iter().zip(replies).map(graded).collect()
}

fn grade_rows(
    upload: &Upload,
    run: &UploadedRun,
    rows: &[DatasetRow],
) -> Result<Vec<Mark>, String> {
    let is_retrieval = upload.benchmark == Benchmark::Retrieve;
    let rows: Vec<&DatasetRow> = rows
        .iter()
        .filter(|row| !is_retrieval || row.rank.is_some())
        .collect();
    let replies = replies_to(
        run,
        &Vec::from_iter(rows.iter().map(|row| row.line.id.clone())),
    )?;
    let graded = |(row, reply): (&&DatasetRow, &UploadedReply)| match row
        .rank
        .as_ref()
        .filter(|_| is_retrieval)
    {
        // Any method but `random` is scored by the ranking that it gave.
        Some(task) => mark(reply, 1, task.grade(&reply.reply, Method::Usage)),
        None => {
            let prompt = if upload.chat {
                Prompt::Chat(vec![repobench_common::Message::new(
                    "user",
                    row.line.prompt.text(),
                )])
            } else {
                row.line.prompt.clone()
            };
            mark(
                reply,
                1,
                LineTask {
                    prompt,
                    ..row.line.clone()
                }
                .grade(&Answer::of(&reply.reply, reply.finish)),
            )
        }
    };
    Ok(rows.par_iter().zip(replies).map(graded).collect())
}
