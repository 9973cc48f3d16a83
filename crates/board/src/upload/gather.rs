//! Makes an upload of a run folder.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use repobench_report::{Facets, Pass, Results};
use repobench_run::{Benchmark, Fingerprint, Plan, Task, UNNAMED};

use super::record::{
    FORMAT_VERSION, NO_REACH_BOARD, Upload, UploadedReply, UploadedRun, task_digest,
};

impl Upload {
    pub fn of(results: &Results) -> Result<Self> {
        check_is_rankable(results)?;
        let manifest = &results.folder.manifest;
        let mut fingerprint = Fingerprint::default();
        for task in &results.tasks {
            fingerprint.add(task.id(), task.next_line().unwrap_or_default());
        }
        Ok(Self {
            format_version: FORMAT_VERSION,
            benchmark: results.benchmark(),
            model: manifest.entry_name(),
            data: fingerprint.hex(),
            chat: match &manifest.plan {
                Plan::Complete { prompt, .. } | Plan::Pipeline { prompt, .. } => prompt.chat,
                Plan::Edit { .. } | Plan::Reach { .. } | Plan::Retrieve { .. } => false,
            },
            runs: runs(results)?,
        })
    }
}

fn check_is_rankable(results: &Results) -> Result<()> {
    let manifest = &results.folder.manifest;
    let mut edits = results.tasks.iter().filter_map(Facets::edit);
    ensure!(
        !manifest.is_control(),
        "{} is a control, and controls are not ranked",
        manifest.model
    );
    ensure!(results.benchmark() != Benchmark::Reach, NO_REACH_BOARD);
    ensure!(
        results.mode().is_one_reply(),
        "the server has no board for runs {}. `repobench leaderboard` ranks them",
        results.mode()
    );
    ensure!(
        results.has_our_prompt(),
        "a run with --system-prompt is not standard, and cannot be submitted"
    );
    ensure!(
        results.is_complete(),
        "the run is incomplete. {}",
        results.folder.how_to_finish()
    );
    ensure!(
        edits.all(|task| task.source.is_none()),
        "tasks cut from a repository are private, and cannot be submitted"
    );
    ensure!(
        manifest.model != UNNAMED,
        "the run names no model. Grade it again with --model"
    );
    ensure!(
        results.passes().iter().all(|pass| pass.is_standard),
        "only standard runs are ranked: all 30 tasks of a seed, \
         with no selection, scale, limit or shard"
    );
    if let Plan::Pipeline { prompt, .. } = &manifest.plan
        && prompt
            .strategy
            .is_some_and(|strategy| strategy.is_told_the_gold())
    {
        bail!("a strategy that is told the gold snippet is a control, and controls are not ranked");
    }
    Ok(())
}

fn runs(results: &Results) -> Result<Vec<UploadedRun>> {
    let folder = &results.folder;
    let state = folder.whole_state()?;
    let mut replies: BTreeMap<(Option<Pass>, u32), Vec<UploadedReply>> = BTreeMap::new();
    for (task, facets) in folder.tasks()?.zip(&results.tasks) {
        let digest = match task? {
            Task::Edit(task) => task_digest(&task),
            Task::Reach(_) | Task::Line(_) | Task::Rank { .. } => String::new(),
        };
        for question in folder.questions(facets.id()) {
            let graded = state
                .answer(&question)
                .context("the run changed while it was read")?;
            let pass = Pass::of(facets, question.repeat);
            replies
                .entry((pass, question.repeat))
                .or_default()
                .push(UploadedReply {
                    id: question.id,
                    reply: graded.answer.reply.clone(),
                    finish: graded.answer.finish,
                    task: digest.clone(),
                });
        }
    }
    let runs = replies
        .into_iter()
        .map(|((pass, repeat), replies)| run(pass, repeat, replies));
    let mut runs: Vec<UploadedRun> = runs.collect();
    runs.sort_by_key(|run| (run.seed, run.format));
    Ok(runs)
}

fn run(pass: Option<Pass>, repeat: u32, replies: Vec<UploadedReply>) -> UploadedRun {
    match pass {
        Some(Pass {
            seed,
            format,
            edition,
            ..
        }) => UploadedRun {
            edition,
            seed,
            format,
            repeat,
            replies,
        },
        None => UploadedRun {
            repeat,
            replies,
            ..UploadedRun::default()
        },
    }
}
