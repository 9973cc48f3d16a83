//! Scores an upload from its raw replies, against tasks that the server makes or holds itself.

use std::collections::HashMap;

use rayon::prelude::*;
use repobench_common::{Message, round};
use repobench_completion::retrieve::Method;
use repobench_edit::{EDITION, Selection, Slot};
use repobench_model::{Answer, Prompt};
use repobench_report::printable;
use repobench_run::{Benchmark, Mode, Task};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::records::{Dataset, DatasetRow, GradedRun, StoredReply};
use crate::names::edit_board;
use crate::upload::{
    FORMAT_VERSION, NO_REACH_BOARD, Upload, UploadedReply, UploadedRun, task_digest,
};

const MOST_RUNS: usize = 50;
const MOST_NAME_BYTES: usize = 200;
const ID_BYTES: usize = 10;

/// What can be said against an upload without any work.
pub fn check(upload: &Upload) -> Result<(), String> {
    let has_empty_run = upload.runs.iter().any(|run| run.replies.is_empty());
    let fault = if upload.format_version > FORMAT_VERSION {
        "the upload's format is newer than this server".to_owned()
    } else if upload.benchmark == Benchmark::Reach {
        NO_REACH_BOARD.to_owned()
    } else if !is_name(&upload.model) {
        format!("the model's name must be 1 to {MOST_NAME_BYTES} bytes of printable text")
    } else if upload.model.to_lowercase().starts_with("control/") {
        "controls are not ranked".to_owned()
    } else if !(1..=MOST_RUNS).contains(&upload.runs.len()) {
        format!("an upload holds 1 to {MOST_RUNS} runs")
    } else if has_empty_run || !upload.data.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        "a run has no replies, or `data` is no fingerprint".to_owned()
    } else {
        return Ok(());
    };
    Err(fault)
}

fn is_name(name: &str) -> bool {
    (1..=MOST_NAME_BYTES).contains(&name.len())
        && name.trim() == name
        && printable(name) == name
        && !name.contains(['\n', '\t'])
}

/// `dataset` is the registered one that the upload names, for any benchmark but `edit`.
pub fn grade(upload: &Upload, dataset: Option<&Dataset>) -> Result<Vec<GradedRun>, String> {
    upload
        .runs
        .iter()
        .map(|run| grade_run(upload, run, dataset))
        .collect()
}

fn grade_run(
    upload: &Upload,
    run: &UploadedRun,
    dataset: Option<&Dataset>,
) -> Result<GradedRun, String> {
    let (board, seed) = match dataset {
        Some(dataset) => (
            format!("{}-{}", upload.benchmark, dataset.name),
            String::new(),
        ),
        None => (
            edit_board(run.edition, run.format, Mode::OneReply),
            run.seed.to_string(),
        ),
    };
    let replies = match dataset {
        Some(dataset) => grade_rows(upload, run, &dataset.rows)?,
        None if run.edition == EDITION => grade_edits(run)?,
        None => run.replies.iter().map(ungraded).collect(),
    };
    let id = run_id(&board, &upload.model, &seed, run);
    Ok(GradedRun {
        id,
        board,
        seed,
        score: score(&replies),
        replies,
    })
}

/// The same for the same replies in any order, so that a run that is sent twice counts once.
fn run_id(board: &str, model: &str, seed: &str, run: &UploadedRun) -> String {
    let mut texts = Vec::from_iter(run.replies.iter().map(|reply| (&reply.id, &reply.reply)));
    texts.sort_unstable();
    let identity = json!([board, model, seed, run.repeat, texts]);
    hex::encode(&Sha256::digest(identity.to_string())[..ID_BYTES])
}

fn score(replies: &[StoredReply]) -> Option<f64> {
    let mut earned = 0;
    let mut total = 0;
    for reply in replies {
        let verdict = reply.verdict.as_ref()?;
        total += verdict.max_points();
        if verdict.passed() {
            earned += verdict.max_points();
        }
    }
    Some(round(100.0 * f64::from(earned) / f64::from(total), 2))
}

fn ungraded(reply: &UploadedReply) -> StoredReply {
    StoredReply {
        id: reply.id.clone(),
        reply: reply.reply.clone(),
        finish: reply.finish,
        verdict: None,
        task: reply.task.clone(),
    }
}

fn graded(task: &Task, reply: &UploadedReply) -> StoredReply {
    let verdict = task.grade(&Answer::of(&reply.reply, reply.finish));
    StoredReply {
        verdict: Some(verdict),
        task: String::new(),
        ..ungraded(reply)
    }
}

/// The replies to exactly these tasks, in their order.
fn replies_to<'a>(run: &'a UploadedRun, ids: &[String]) -> Result<Vec<&'a UploadedReply>, String> {
    const RULE: &str = "only complete standard runs are ranked";
    let by_id: HashMap<_, _> = run.replies.iter().map(|reply| (&reply.id, reply)).collect();
    if let Some(id) = ids.iter().find(|id| !by_id.contains_key(id)) {
        return Err(format!("{RULE}, and {id} has no reply"));
    }
    let sent = run.replies.len();
    if sent != ids.len() {
        return Err(format!(
            "{RULE}, and this one has {sent} replies for {} tasks",
            ids.len()
        ));
    }
    Ok(ids.iter().map(|id| by_id[id]).collect())
}

fn grade_edits(run: &UploadedRun) -> Result<Vec<StoredReply>, String> {
    let slots = Selection::standard(run.format).slots(run.seed);
    let replies = replies_to(run, &Vec::from_iter(slots.iter().map(Slot::id)))?;
    slots
        .par_iter()
        .zip(replies)
        .map(|(slot, reply)| grade_edit(slot, reply))
        .collect()
}

fn grade_edit(slot: &Slot, reply: &UploadedReply) -> Result<StoredReply, String> {
    let task = slot.generate().task;
    if task_digest(&task) != reply.task {
        let id = task.id;
        return Err(format!(
            "the task {id} differs from the one that its seed gives, so it was edited"
        ));
    }
    Ok(graded(&Task::Edit(task), reply))
}

fn grade_rows(
    upload: &Upload,
    run: &UploadedRun,
    rows: &[DatasetRow],
) -> Result<Vec<StoredReply>, String> {
    let is_retrieval = upload.benchmark == Benchmark::Retrieve;
    let rows = Vec::from_iter(
        rows.iter()
            .filter(|row| !is_retrieval || row.rank.is_some()),
    );
    let replies = replies_to(
        run,
        &Vec::from_iter(rows.iter().map(|row| row.line.id.clone())),
    )?;
    let pairs = rows.par_iter().zip(replies);
    Ok(pairs
        .map(|(row, reply)| graded(&task_of(row, upload), reply))
        .collect())
}

fn task_of(row: &DatasetRow, upload: &Upload) -> Task {
    if let Some(task) = &row.rank
        && upload.benchmark == Benchmark::Retrieve
    {
        // Any method but `random` is scored by the ranking that it gave.
        return Task::Rank {
            task: task.clone(),
            method: Method::Usage,
        };
    }
    let mut task = row.line.clone();
    if upload.chat {
        task.prompt = Prompt::Chat(vec![Message::new("user", task.prompt.text())]);
    }
    Task::Line(task)
}
