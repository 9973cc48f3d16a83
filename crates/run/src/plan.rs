//! Which tasks a run consists of. A plan is stored with the run, so that it can make them again after a crash.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use repobench_common::jsonl;
use repobench_completion::retrieve::{RankTask, Retriever, RetrieverOptions};
use repobench_completion::{DataOptions, LazyTokenizer, LineTask, PromptOptions, Row};
use repobench_edit as edit;
use repobench_edit::{Generated, Selection, Task};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumDiscriminants};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EditSource {
    Seeds {
        seeds: Range<u64>,
        selection: Selection,
        repository: Option<PathBuf>,
    },
    File(PathBuf),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, EnumDiscriminants)]
#[serde(tag = "benchmark", rename_all = "lowercase")]
#[strum_discriminants(
    name(Benchmark),
    derive(Display, Serialize, Deserialize),
    strum(serialize_all = "lowercase"),
    serde(rename_all = "lowercase")
)]
pub enum Plan {
    Edit {
        edition: u32,
        source: EditSource,
    },
    Retrieve {
        data: DataOptions,
        retriever: RetrieverOptions,
    },
    Complete {
        data: DataOptions,
        prompt: PromptOptions,
    },
    Pipeline {
        data: DataOptions,
        prompt: PromptOptions,
        retriever: Option<RetrieverOptions>,
    },
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Planned {
    Edit(Task),
    Line(LineTask),
    /// With its ranking, unless that is known already.
    Rank {
        #[serde(flatten)]
        task: RankTask,
        #[serde(skip)]
        ranking: Option<Vec<usize>>,
    },
}

/// The tasks of a file, checked, with no id twice.
pub fn tasks_in_file(path: &Path) -> Result<impl Iterator<Item = Result<Task>> + use<>> {
    let mut ids = HashSet::new();
    Ok(jsonl::lines(path)?.map(move |line| {
        let line = line?;
        let task: Task = line
            .parse()
            .context("not a task as `repobench generate` writes it, without --prompts-only")?;
        task.check()
            .map_err(anyhow::Error::msg)
            .with_context(|| line.place.clone())?;
        ensure!(
            ids.insert(task.id.clone()),
            "{}: the id {} is used twice. Remove one of the two tasks",
            line.place,
            task.id
        );
        Ok(task)
    }))
}

impl EditSource {
    /// Generates in parallel, a few at a time, and yields in order.
    pub fn generated(
        seeds: Range<u64>,
        selection: &Selection,
        repository: Option<&Path>,
    ) -> Result<Box<dyn Iterator<Item = Generated>>> {
        let repository = repository.map(edit::Repository::read).transpose()?;
        let selection = selection.clone();
        let size = 8 * rayon::current_num_threads();
        Ok(Box::new(seeds.flat_map(move |seed| match &repository {
            Some(repository) => Box::new(repository.tasks(seed, &selection).into_iter())
                as Box<dyn Iterator<Item = Generated>>,
            None => {
                let slots = selection.slots(seed);
                Box::new((0..slots.len()).step_by(size).flat_map(move |first| {
                    slots[first..]
                        .par_iter()
                        .take(size)
                        .map(edit::Slot::generate)
                        .collect::<Vec<_>>()
                }))
            }
        })))
    }

    fn tasks(&self) -> Result<Box<dyn Iterator<Item = Result<Task>>>> {
        Ok(match self {
            Self::File(path) => Box::new(tasks_in_file(path)?),
            Self::Seeds {
                seeds,
                selection,
                repository,
            } => Box::new(
                Self::generated(seeds.clone(), selection, repository.as_deref())?
                    .map(|generated| Ok(generated.task)),
            ),
        })
    }
}

/// Which of a plan's tasks a run takes, and what identifies them all.
pub struct Cut<'a> {
    pub limit: Option<usize>,
    pub shard: Option<super::Shard>,
    /// Rows that a retriever has ranked before.
    pub is_ranked: &'a (dyn Fn(&str) -> bool + Sync),
}

/// Names a set of questions by their ids and answers, in any order.
#[derive(Default)]
pub struct Fingerprint {
    sum: u128,
    pub seen: usize,
}

impl Fingerprint {
    pub fn add(&mut self, id: &str, answer: &str) {
        use sha2::Digest;
        let hash = sha2::Sha256::new()
            .chain_update(id)
            .chain_update([0])
            .chain_update(answer)
            .finalize();
        self.sum = self.sum.wrapping_add(
            hash[..16]
                .iter()
                .fold(0, |sum, &byte| sum << 8 | u128::from(byte)),
        );
        self.seen += 1;
    }

    pub fn hex(&self) -> String {
        format!("{:032x}", self.sum)
    }
}

const ROWS_IN_BATCH: usize = 64;

impl Plan {
    pub fn benchmark(&self) -> Benchmark {
        self.into()
    }

    /// Hands each of the run's tasks to `take`. Gives the fingerprint of all shards' tasks, and how many rows were left out.
    pub fn for_each(
        &self,
        cut: &Cut,
        mut take: impl FnMut(Planned) -> Result<()>,
    ) -> Result<(Fingerprint, usize)> {
        let (mut fingerprint, mut skipped) = (Fingerprint::default(), 0);
        let limit = cut.limit.unwrap_or(usize::MAX);
        let mut is_mine = |id: &str, answer: &str| {
            fingerprint.add(id, answer);
            cut.shard
                .is_none_or(|shard| shard.holds(fingerprint.seen - 1))
        };
        let mut keeps_row = |row: &Result<(String, Row)>| {
            row.as_ref()
                .map_or(true, |(id, row)| is_mine(id, &row.next_line))
        };
        match self {
            Self::Edit { source, .. } => {
                for task in source.tasks()?.take(limit) {
                    let task = task?;
                    if is_mine(&task.id, &task.solution) {
                        take(Planned::Edit(task))?;
                    }
                }
            }
            Self::Retrieve {
                data,
                retriever: options,
            } => {
                let retriever = Retriever::new(options)?;
                let is_question = |row: &Result<(String, Row)>| {
                    row.as_ref().map_or(true, |(_, row)| RankTask::suits(row))
                };
                let rows = data
                    .rows()?
                    .inspect(|row| skipped += usize::from(!is_question(row)))
                    .filter(is_question);
                for batch in jsonl::batches(rows.take(limit).filter(&mut keeps_row), ROWS_IN_BATCH)
                {
                    let batch = batch?;
                    let tasks: Vec<RankTask> = batch
                        .iter()
                        .map(|(id, row)| RankTask::of(id, row, options.query_lines))
                        .collect();
                    let unranked: Vec<_> = batch
                        .into_iter()
                        .filter(|(id, _)| !(cut.is_ranked)(id))
                        .collect();
                    let mut rankings = retriever.rank_all(&unranked)?.into_iter();
                    for task in tasks {
                        let ranking = if (cut.is_ranked)(&task.id) {
                            None
                        } else {
                            rankings.next()
                        };
                        take(Planned::Rank { task, ranking })?;
                    }
                }
            }
            Self::Complete { data, prompt } | Self::Pipeline { data, prompt, .. } => {
                let retriever = if let Self::Pipeline {
                    retriever: Some(options),
                    ..
                } = self
                {
                    Some(Retriever::new(options)?)
                } else {
                    None
                };
                let tokenizer = LazyTokenizer::new(&prompt.tokenizer);
                for batch in jsonl::batches(
                    data.rows()?.take(limit).filter(&mut keeps_row),
                    ROWS_IN_BATCH,
                ) {
                    let batch = batch?;
                    let rankings = retriever.as_ref().map_or_else(
                        || Ok(vec![Vec::new(); batch.len()]),
                        |retriever| retriever.rank_all(&batch),
                    )?;
                    let tasks = batch
                        .into_par_iter()
                        .zip(rankings)
                        .map(|((id, row), ranking)| {
                            LineTask::new(id, row, &ranking, prompt, &tokenizer)
                        });
                    tasks
                        .collect::<Result<Vec<_>>>()?
                        .into_iter()
                        .try_for_each(|task| take(Planned::Line(task)))?;
                }
            }
        }
        match (fingerprint.seen, self) {
            (0, Self::Edit { .. }) => bail!("there are no tasks to run"),
            (0, _) if skipped > 0 => bail!(
                "none of the {skipped} rows has a gold snippet and five or more candidates, which retrieval needs"
            ),
            (0, _) => bail!(
                "no rows fit. Loosen the filters; a repository yields rows only from files that import others of it"
            ),
            _ => Ok((fingerprint, skipped)),
        }
    }
}
