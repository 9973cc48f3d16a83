//! Checks a round from outside: its hash, and every score on its board.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use repobench_edit::Slot;
use repobench_model::block_on;
use repobench_report::{Earning, headline_score};
use repobench_run::leaderboard::Leaderboard;
use repobench_run::round::{Notice, RoundAddress};
use repobench_run::{Graded, Setup, Task};
use serde::{Deserialize, Serialize};

use crate::upload::UploadedReply;

#[derive(Serialize)]
pub struct Recheck {
    pub commitment: String,
    /// Its SHA-256 is the commitment.
    pub committed_text: String,
    pub runs: Vec<RecheckedRun>,
    /// Those that were handed in, and that the server does not show.
    pub hidden_runs: usize,
}

#[derive(Serialize)]
pub struct RecheckedRun {
    pub id: String,
    pub model: String,
    pub seed: String,
    pub on_server: f64,
    pub regraded: f64,
}

#[derive(Deserialize)]
struct Round {
    #[serde(flatten)]
    notice: Notice,
    attempts: Vec<Attempt>,
    runs: Vec<String>,
}

#[derive(Deserialize)]
struct Attempt {
    handed_in: Option<String>,
}

#[derive(Deserialize)]
struct PublishedRun {
    model: String,
    seed: String,
    score: f64,
    replies: Vec<UploadedReply>,
}

/// `noted` is the hash as it was before the deadline, if the user has it.
pub fn recheck(address: &RoundAddress, noted: Option<&str>) -> Result<Recheck> {
    let server = Leaderboard::at(&address.server)?;
    let Round {
        notice,
        attempts,
        runs,
    } = block_on(server.get(&address.route("")))?;
    ensure!(
        noted.is_none_or(|noted| noted.trim().eq_ignore_ascii_case(&notice.commitment)),
        "the server gives another hash than --hash: {}",
        notice.commitment
    );
    let secret = (notice.revealed.as_ref()).with_context(|| {
        format!(
            "the round is sealed until {}. Note its hash, {}",
            notice.deadline, notice.commitment
        )
    })?;
    let tasks = Vec::from_iter(notice.slots(secret)?.iter().map(|slots| generated(slots)));
    let mut rechecked = Vec::new();
    for id in runs {
        let run: PublishedRun = block_on(server.get(&format!("/api/v1/runs/{id}")))?;
        let place = secret.seeds.iter().position(|seed| *seed == run.seed);
        let regraded = place.and_then(|place| regraded(&tasks[place], &run.replies));
        rechecked.push(RecheckedRun {
            regraded: regraded
                .with_context(|| format!("the run {id} does not answer the round's tasks"))?,
            id,
            model: run.model,
            seed: run.seed,
            on_server: run.score,
        });
    }
    let handed_in = attempts
        .iter()
        .filter(|attempt| attempt.handed_in.is_some())
        .count();
    Ok(Recheck {
        hidden_runs: (handed_in * notice.seed_count).saturating_sub(rechecked.len()),
        committed_text: notice.committed_text(secret),
        commitment: notice.commitment,
        runs: rechecked,
    })
}

fn generated(slots: &[Slot]) -> Vec<Arc<Task>> {
    slots
        .par_iter()
        .map(|slot| Arc::new(Task::Edit(slot.generate().task)))
        .collect()
}

fn regraded(tasks: &[Arc<Task>], replies: &[UploadedReply]) -> Option<f64> {
    let earning = |task: &Arc<Task>| {
        let reply = replies.iter().find(|reply| reply.id == task.id())?;
        let graded = Graded::of_replay(task.clone(), &Setup::default(), reply.answers())?;
        Some(Earning::of(task, &graded.verdict))
    };
    let earnings: Option<Vec<Earning>> = tasks.par_iter().map(earning).collect();
    Some(headline_score(&earnings?))
}
