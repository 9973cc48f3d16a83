//! Grades a whole run of each benchmark.

use std::collections::HashMap;

use rayon::prelude::*;
use repobench_edit::reach::{Ladder, REACH_EDITION, ReachSlot};
use repobench_edit::{EDITION, Selection, Slot};
use repobench_report::{Trial, headline_score};
use repobench_run::round::{Notice, sealed_id};
use repobench_run::{Benchmark, Mode, Task};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::marking::{Marked, ONLY_COMPLETE, check_digest, mark, replies_to};
use crate::names::Board;
use crate::server::dataset::{Dataset, DatasetRow, as_chat, with_reading};
use crate::server::records::{GradedRun, Origin, Sheet, StoredReply};
use crate::upload::{Upload, UploadedReply, UploadedRun};

const ID_BYTES: usize = 10;

/// `dataset` is the registered one that the upload names, for a benchmark that has rows.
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
    let Upload {
        benchmark, mode, ..
    } = *upload;
    let board = match dataset {
        Some(dataset) => Board::rows(benchmark, &dataset.name),
        None => Board::seeded(benchmark, run.edition, run.format, mode),
    };
    let ungraded = ungraded(&board, &upload.model, run);
    let marked = match (dataset, benchmark, run.edition) {
        (Some(dataset), ..) => grade_rows(upload, run, &dataset.rows)?,
        (None, Benchmark::Edit, EDITION) => grade_edits(run, mode)?,
        (None, Benchmark::Reach, REACH_EDITION) => climb(run, mode)?,
        (None, ..) => return Ok(ungraded),
    };
    Ok(with_marks(ungraded, marked))
}

/// A run for each of the round's seeds, whose tasks now have their usual ids.
pub fn grade_sealed(
    notice: &Notice,
    slots: &[Vec<Slot>],
    entry: &str,
    replies: &[UploadedReply],
) -> Result<Vec<GradedRun>, String> {
    let by_id: HashMap<&str, &UploadedReply> =
        replies.iter().map(|reply| (&*reply.id, reply)).collect();
    let mut runs = Vec::new();
    for (place, slots) in slots.iter().enumerate() {
        let grade = |(at, slot): (usize, &Slot)| {
            let reply = by_id
                .get(&*sealed_id(notice, place, slot))
                .ok_or(ONLY_COMPLETE)?;
            mark(
                Task::Edit(slot.generate().task),
                Mode::OneReply,
                reply,
                Origin::Slot(at),
            )
        };
        let marked = slots
            .par_iter()
            .enumerate()
            .map(grade)
            .collect::<Result<_, _>>()?;
        let run = UploadedRun {
            seed: slots[0].seed,
            format: notice.format,
            ..UploadedRun::default()
        };
        runs.push(with_marks(
            ungraded(&Board::sealed(&notice.name), entry, &run),
            marked,
        ));
    }
    Ok(runs)
}

fn ungraded(board: &Board, model: &str, run: &UploadedRun) -> GradedRun {
    let seed = match board {
        Board::Rows { .. } => String::new(),
        Board::Seeded { .. } | Board::Sealed { .. } => run.seed.to_string(),
    };
    let replies = run.replies.iter().map(|reply| StoredReply {
        sent: reply.clone(),
        verdict: None,
    });
    GradedRun {
        id: run_id(board, model, &seed, run),
        board: board.to_string(),
        seed,
        repeat: run.repeat,
        score: None,
        sheet: Sheet {
            format: run.format,
            marks: Vec::new(),
        },
        replies: replies.collect(),
    }
}

fn with_marks(mut run: GradedRun, marked: Vec<Marked>) -> GradedRun {
    let earnings = Vec::from_iter(marked.iter().map(|one| one.earning));
    (run.replies, run.sheet.marks) = marked.into_iter().map(|one| (one.reply, one.mark)).unzip();
    let reach = Trial::fit(run.sheet.trials());
    run.score = Some(reach.map_or_else(|| headline_score(&earnings), |reach| reach.figure()));
    run
}

/// The same for the same replies in any order, so that a run that is sent twice is stored once.
fn run_id(board: &Board, model: &str, seed: &str, run: &UploadedRun) -> String {
    let mut replies = Vec::from_iter(&run.replies);
    replies.sort_unstable_by_key(|reply| (&reply.id, &reply.last.reply));
    let texts = match board {
        Board::Seeded { mode, .. } if !mode.is_one_reply() => json!(replies),
        _ => json!(Vec::from_iter(
            replies.iter().map(|reply| (&reply.id, &reply.last.reply))
        )),
    };
    let identity = json!([board.to_string(), model, seed, run.repeat, texts]);
    hex::encode(&Sha256::digest(identity.to_string())[..ID_BYTES])
}

fn check_and_mark(
    task: Task,
    mode: Mode,
    reply: &UploadedReply,
    origin: Origin,
) -> Result<Marked, String> {
    check_digest(&task, reply)?;
    mark(task, mode, reply, origin)
}

fn grade_edits(run: &UploadedRun, mode: Mode) -> Result<Vec<Marked>, String> {
    let slots = Selection::standard(run.format).slots(run.seed);
    let replies = replies_to(&run.replies, &Vec::from_iter(slots.iter().map(Slot::id)))?;
    let pairs = slots.par_iter().zip(replies).enumerate();
    pairs
        .map(|(at, (slot, reply))| {
            check_and_mark(
                Task::Edit(slot.generate().task),
                mode,
                reply,
                Origin::Slot(at),
            )
        })
        .collect()
}

/// Replays the ladder by the server's own verdicts, so that no task can be picked or left out.
fn climb(run: &UploadedRun, mode: Mode) -> Result<Vec<Marked>, String> {
    let by_id: HashMap<&str, &UploadedReply> = run
        .replies
        .iter()
        .map(|reply| (&*reply.id, reply))
        .collect();
    let grade = |slot: &ReachSlot| {
        let id = slot.id();
        let reply = by_id
            .get(&*id)
            .ok_or_else(|| format!("the ladder leads to {id}, which has no reply"))?;
        check_and_mark(
            Task::Reach(slot.generate()),
            mode,
            reply,
            Origin::of_rung(slot),
        )
    };
    let mut outcomes = Vec::new();
    let ladder = Ladder::new(run.seed, &[], &[], run.format, run.replies.len() as u32);
    ladder.slots(|slot| {
        let outcome = grade(slot);
        let passed = outcome.as_ref().ok().map(|marked| marked.mark.passed);
        outcomes.push(outcome);
        passed
    });
    outcomes.into_iter().collect()
}

fn grade_rows(
    upload: &Upload,
    run: &UploadedRun,
    rows: &[DatasetRow],
) -> Result<Vec<Marked>, String> {
    let tasks = rows
        .iter()
        .enumerate()
        .filter_map(|(at, row)| Some((at, row.task(upload.benchmark, &upload.model)?)));
    let tasks = Vec::from_iter(tasks);
    let ids = Vec::from_iter(tasks.iter().map(|(_, task)| task.id().to_owned()));
    let grade = |((at, task), reply): ((usize, Task), &UploadedReply)| {
        let task = if upload.chat {
            as_chat(task, reply.prompt_end.as_deref())
        } else {
            with_reading(task, reply.reading)
        };
        check_and_mark(task, Mode::OneReply, reply, Origin::Row(at))
    };
    tasks
        .into_par_iter()
        .zip(replies_to(&run.replies, &ids)?)
        .map(grade)
        .collect()
}
