//! Makes an upload of a run folder.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Context, Result, bail, ensure};
use repobench_completion::Reading;
use repobench_edit::reach::Ladder;
use repobench_patch::Format;
use repobench_report::{Facets, Results};
use repobench_run::{Benchmark, Fingerprint, Graded, Plan, Task, UNNAMED};

use super::record::{FORMAT_VERSION, Said, Upload, UploadedReply, UploadedRun, task_digest};
use crate::rules::entry_of;

/// What the replies of one run share.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct RunKey {
    seed: u64,
    format: Format,
    edition: u32,
    repeat: u32,
}

impl Upload {
    pub fn of(results: &Results) -> Result<Self> {
        check_is_rankable(results)?;
        let mut fingerprint = Fingerprint::default();
        for task in &results.tasks {
            fingerprint.add(task.id(), task.next_line().unwrap_or_default());
        }
        let prompt = results.folder.manifest.plan.prompt();
        let suits_version_1 = results.mode().is_one_reply()
            && results.benchmark() != Benchmark::Reach
            && prompt.is_none_or(|prompt| prompt.reading().is_whole());
        Ok(Self {
            format_version: if suits_version_1 { 1 } else { FORMAT_VERSION },
            benchmark: results.benchmark(),
            model: entry_of(results),
            mode: results.mode(),
            data: fingerprint.hex(),
            chat: match &results.folder.manifest.plan {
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
    ensure!(
        results.has_our_prompt(),
        "a run with --system-prompt is not standard, and cannot be submitted"
    );
    ensure!(
        results.benchmark() != Benchmark::Reach
            || manifest.plan.ladder().is_some_and(Ladder::is_standard),
        "only standard ladders are ranked: all families and languages, and 72 tasks or more"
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
        !results.is_complete() || results.passes().iter().all(|pass| pass.is_standard),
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

pub fn runs(results: &Results) -> Result<Vec<UploadedRun>> {
    let folder = &results.folder;
    ensure!(
        results.is_complete(),
        "the run is incomplete. {}",
        folder.how_to_finish()
    );
    let state = folder.whole_state()?;
    // A ladder that was regraded may have left some tasks behind.
    let counted: HashSet<usize> = results
        .outcomes
        .iter()
        .map(|outcome| outcome.task)
        .collect();
    let mut replies: BTreeMap<RunKey, Vec<UploadedReply>> = BTreeMap::new();
    for (_, task) in folder
        .tasks()?
        .enumerate()
        .filter(|(position, _)| counted.contains(position))
    {
        let task = task?;
        for question in folder.questions(task.id()) {
            let graded = state
                .answer(&question)
                .context("the run changed while it was read")?;
            let key = RunKey {
                repeat: question.repeat,
                ..RunKey::of(&task)
            };
            replies.entry(key).or_default().push(reply(&task, graded));
        }
    }
    let run = |(
        RunKey {
            seed,
            format,
            edition,
            repeat,
        },
        replies,
    )| UploadedRun {
        edition,
        seed,
        format,
        repeat,
        replies,
    };
    Ok(replies.into_iter().map(run).collect())
}

impl RunKey {
    fn of(task: &Task) -> Self {
        let (seed, format, edition) = match task {
            Task::Edit(task) => (task.seed, task.format, task.edition),
            Task::Reach(task) => (task.seed, task.format, task.edition),
            Task::Sealed(_) | Task::Line(_) | Task::Rank { .. } => return Self::default(),
        };
        Self {
            seed,
            format,
            edition,
            repeat: 0,
        }
    }
}

fn reply(task: &Task, graded: &Graded) -> UploadedReply {
    UploadedReply {
        id: task.id().to_owned(),
        last: Said::of(&graded.answer),
        earlier: graded.earlier.iter().map(Said::of).collect(),
        task: task_digest(task),
        prompt_end: match task {
            Task::Line(task) => task.end_read_for(&graded.answer.reply),
            _ => None,
        },
        reading: match task {
            Task::Line(task) => task.reading,
            _ => Reading::default(),
        },
    }
}
