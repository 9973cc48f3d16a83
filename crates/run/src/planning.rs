//! Turns a manifest's plan into the tasks of its run.

use anyhow::{Result, ensure};
use rayon::prelude::*;
use repobench_common::jsonl;
use repobench_completion::retrieve::{RankTask, Retriever, RetrieverOptions};
use repobench_completion::{DataOptions, LazyTokenizer, LineTask, PromptOptions, Row};
use repobench_edit::reach::Ladder;

use crate::fingerprint::Fingerprint;
use crate::manifest::{Manifest, Prepared};
use crate::plan::Plan;
use crate::reach_source::ReachSource;
use crate::shard::Shard;
use crate::task::Task;

const ROWS_IN_BATCH: usize = 64;

/// Takes a run's tasks in order.
pub trait TaskSink {
    /// Whether a retriever must rank this row. One that was ranked before need not be.
    fn wants_ranking(&self, id: &str) -> bool;
    fn take(&mut self, task: Task, ranking: Option<Vec<usize>>) -> Result<()>;
}

/// Hands each of the run's tasks to `sink`.
pub fn make_tasks(manifest: &Manifest, sink: &mut dyn TaskSink) -> Result<Prepared> {
    let mut picker = Picker::of(manifest);
    let mut skipped = 0;
    match &manifest.plan {
        Plan::Edit { source, .. } => make_edits(source.tasks()?, &mut picker, sink)?,
        Plan::Reach {
            source: ReachSource::Ladder(ladder),
            ..
        } => return prepared_ladder(ladder),
        Plan::Reach { source, .. } => make_edits(source.fixed_tasks()?, &mut picker, sink)?,
        Plan::Retrieve { data, retriever } => {
            skipped = make_rankings(data, retriever, &mut picker, sink)?;
        }
        Plan::Complete { data, prompt } => make_lines(data, prompt, None, &mut picker, sink)?,
        Plan::Pipeline {
            data,
            prompt,
            retriever,
        } => {
            make_lines(data, prompt, retriever.as_ref(), &mut picker, sink)?;
        }
    }
    if let Some(dates) = manifest.plan.data().and_then(DataOptions::dates) {
        ensure!(
            picker.seen > 0,
            "no rows fit. Only code {dates} is taken; --since and --until change that"
        );
    }
    ensure!(
        picker.seen > 0,
        "no rows fit. Loosen the filters; \
         a repository yields rows only from files that import others of it"
    );
    Ok(Prepared {
        tasks: picker.picked,
        digest: picker.fingerprint.hex(),
        skipped,
    })
}

/// Picks this shard's tasks, and takes the fingerprint of all shards'.
struct Picker {
    limit: usize,
    shard: Option<Shard>,
    fingerprint: Fingerprint,
    seen: usize,
    picked: usize,
}

type NamedRow = (String, Row);

impl Picker {
    fn of(manifest: &Manifest) -> Self {
        Self {
            limit: manifest.limit.unwrap_or(usize::MAX),
            shard: manifest.shard,
            fingerprint: Fingerprint::default(),
            seen: 0,
            picked: 0,
        }
    }

    fn picks(&mut self, id: &str, answer: &str) -> bool {
        let is_ours = self.shard.is_none_or(|shard| shard.holds(self.seen));
        self.fingerprint.add(id, answer);
        self.seen += 1;
        self.picked += usize::from(is_ours);
        is_ours
    }

    fn batches(
        &mut self,
        rows: impl Iterator<Item = Result<NamedRow>>,
    ) -> impl Iterator<Item = Result<Vec<NamedRow>>> {
        let picked = rows.take(self.limit).filter(|row| match row {
            Ok((id, row)) => self.picks(id, &row.next_line),
            Err(_) => true,
        });
        jsonl::batches(picked, ROWS_IN_BATCH)
    }
}

fn prepared_ladder(ladder: &Ladder) -> Result<Prepared> {
    let mut fingerprint = Fingerprint::default();
    fingerprint.add("ladder", &serde_json::to_string(ladder)?);
    Ok(Prepared {
        tasks: ladder.tasks(),
        digest: fingerprint.hex(),
        skipped: 0,
    })
}

fn make_edits(
    tasks: impl Iterator<Item = Result<Task>>,
    picker: &mut Picker,
    sink: &mut dyn TaskSink,
) -> Result<()> {
    for task in tasks.take(picker.limit) {
        let task = task?;
        if picker.picks(task.id(), task.reference()) {
            sink.take(task, None)?;
        }
    }
    ensure!(picker.seen > 0, "there are no tasks to run");
    Ok(())
}

/// Gives the number of rows that do not suit retrieval.
fn make_rankings(
    data: &DataOptions,
    options: &RetrieverOptions,
    picker: &mut Picker,
    sink: &mut dyn TaskSink,
) -> Result<usize> {
    let retriever = Retriever::new(options)?;
    let mut skipped = 0;
    let suitable = data.rows()?.filter(|row| {
        let is_unsuitable = row.as_ref().is_ok_and(|(_, row)| !RankTask::suits(row));
        skipped += usize::from(is_unsuitable);
        !is_unsuitable
    });
    for batch in picker.batches(suitable) {
        rank_batch(batch?, &retriever, options, sink)?;
    }
    ensure!(
        picker.seen > 0 || skipped == 0,
        "none of the {skipped} rows has a gold snippet and five or more candidates, \
         which retrieval needs"
    );
    Ok(skipped)
}

fn rank_batch(
    mut rows: Vec<NamedRow>,
    retriever: &Retriever,
    options: &RetrieverOptions,
    sink: &mut dyn TaskSink,
) -> Result<()> {
    let tasks: Vec<RankTask> = rows
        .iter()
        .map(|(id, row)| RankTask::of(id, row, options.query_lines))
        .collect();
    rows.retain(|(id, _)| sink.wants_ranking(id));
    let mut rankings = retriever.rank_all(&rows)?.into_iter();
    for task in tasks {
        let ranking = if sink.wants_ranking(&task.id) {
            rankings.next()
        } else {
            None
        };
        sink.take(
            Task::Rank {
                task,
                method: options.method,
            },
            ranking,
        )?;
    }
    Ok(())
}

fn make_lines(
    data: &DataOptions,
    prompt: &PromptOptions,
    retriever: Option<&RetrieverOptions>,
    picker: &mut Picker,
    sink: &mut dyn TaskSink,
) -> Result<()> {
    let retriever = retriever.map(Retriever::new).transpose()?;
    let tokenizer = LazyTokenizer::new(&prompt.tokenizer);
    for batch in picker.batches(data.rows()?) {
        let batch = batch?;
        let rankings = match &retriever {
            Some(retriever) => retriever.rank_all(&batch)?,
            None => vec![Vec::new(); batch.len()],
        };
        let tasks = batch
            .into_par_iter()
            .zip(rankings)
            .map(|((id, row), ranking)| LineTask::new(id, row, &ranking, prompt, &tokenizer));
        for task in tasks.collect::<Result<Vec<_>>>()? {
            sink.take(Task::Line(task), None)?;
        }
    }
    Ok(())
}
