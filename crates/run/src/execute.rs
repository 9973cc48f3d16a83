//! Carries a run forward from wherever it stands: writes its tasks, then asks for the answers that are missing.

use std::collections::HashSet;
use std::io::Write;
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use repobench_common::{Ending, jsonl};
use repobench_completion::LineTask;
use repobench_edit as edit;
use repobench_edit::{EDITION, Task};
use repobench_model::{Answer, Model, Prompt, Request, Usage, block_on, tokens};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::manifest::Prepared;
use super::plan::{Cut, Planned};
use super::scheduler::{Job, Scheduler};
use super::{Entry, Manifest, Plan, RunFolder, progress_bar};

/// What the scheduler needs of a benchmark's task.
trait Question: DeserializeOwned + 'static {
    fn id(&self) -> &str;
    fn request(&self) -> Request;
    fn verdict(&self, answer: &Answer) -> Value;
}

impl Question for Task {
    fn id(&self) -> &str {
        &self.id
    }

    fn request(&self) -> Request {
        Request {
            prompt: Prompt::Chat(self.messages.clone()),
            reference: self.solution.clone(),
            is_enough: Box::new(|_| false),
        }
    }

    fn verdict(&self, answer: &Answer) -> Value {
        json!(edit::grade(self, &answer.reply, answer.finish))
    }
}

impl Question for LineTask {
    fn id(&self) -> &str {
        &self.id
    }

    fn request(&self) -> Request {
        self.request()
    }

    fn verdict(&self, answer: &Answer) -> Value {
        json!(self.grade(answer))
    }
}

/// What holds for this attempt only.
#[derive(Default, Clone, Copy)]
pub struct Attempt {
    pub max_cost: Option<f64>,
    /// Asks again where the output limit or the context cut an answer short.
    pub retries_limited: bool,
}

/// Gives the reason if the run stopped early.
pub fn execute(
    folder: &mut RunFolder,
    model: Option<&Model>,
    attempt: Attempt,
) -> Result<Option<String>> {
    let (mut done, mut spent) = (HashSet::new(), 0.0);
    for entry in folder.entries()? {
        let Entry {
            id,
            repeat,
            answer,
            verdict: Some(verdict),
            regraded,
            ..
        } = entry?
        else {
            continue;
        };
        spent += answer.usage.cost.filter(|_| !regraded).unwrap_or(0.0);
        let was_limited = answer.finish == Ending::ContextOverflow
            || (answer.finish == Ending::Length && verdict["reason"] == "truncated");
        if was_limited && attempt.retries_limited {
            done.remove(&(id, repeat))
        } else {
            done.insert((id, repeat))
        };
    }
    if folder.manifest.prepared.is_none() {
        prepare(folder, &done)?;
    }
    let total = folder
        .manifest
        .prepared
        .as_ref()
        .map_or(0, |prepared| prepared.tasks)
        * folder.manifest.repeats as usize;
    let stop = match (model, &folder.manifest.settings) {
        (Some(model), Some(settings)) if done.len() < total => {
            let bar = progress_bar("asking", total).with_position(done.len() as u64);
            let scheduler = Scheduler {
                folder,
                model,
                concurrency: settings.concurrency(),
                prices: settings.prices(),
                max_cost: attempt.max_cost,
                spent,
                bar,
            };
            match folder.manifest.plan {
                Plan::Edit { .. } => block_on(scheduler.run(jobs::<Task>(folder, &done)?))?,
                _ => block_on(scheduler.run(jobs::<LineTask>(folder, &done)?))?,
            }
        }
        _ => None,
    };
    folder.sync()?;
    Ok(stop)
}

fn prepare(folder: &mut RunFolder, done: &HashSet<(String, u32)>) -> Result<()> {
    let manifest = &folder.manifest;
    if let Plan::Edit { edition, .. } = manifest.plan {
        ensure!(
            edition == EDITION,
            "the run is of edition {edition}, and this version generates edition {EDITION}. Start a new run"
        );
    }
    let (mut out, mut tasks) = (folder.tasks_writer()?, 0);
    let spinner =
        indicatif::ProgressBar::new_spinner().with_finish(indicatif::ProgressFinish::AndClear);
    let cut = Cut {
        limit: manifest.limit,
        shard: manifest.shard,
        is_ranked: &|id| done.contains(&(id.to_owned(), 0)),
    };
    let (fingerprint, skipped) = manifest.plan.for_each(&cut, |planned| {
        tasks += 1;
        spinner.set_message(format!("{tasks} tasks prepared"));
        jsonl::write(&mut out, &planned).context("cannot write the run's tasks")?;
        if let (
            Planned::Rank {
                task,
                ranking: Some(ranking),
            },
            Plan::Retrieve { retriever, .. },
        ) = (&planned, &manifest.plan)
        {
            let reply = json!(ranking).to_string();
            let verdict = task.grade(&reply, retriever.method);
            folder.append(&Entry::answered(
                &task.id,
                0,
                Answer::of(reply, Ending::Stop),
                verdict,
            ))?;
        }
        Ok(())
    })?;
    out.flush().context("cannot write the run's tasks")?;
    folder.manifest.prepared = Some(Prepared {
        tasks,
        digest: fingerprint.hex(),
        skipped,
    });
    folder.save_manifest()
}

fn jobs<T: Question>(
    folder: &RunFolder,
    done: &HashSet<(String, u32)>,
) -> Result<impl Iterator<Item = Result<Job>>> {
    let repeats = folder.manifest.repeats;
    Ok(folder.tasks::<T>()?.flat_map(move |task| {
        let task = match task {
            Ok(task) => Rc::new(task),
            Err(error) => return vec![Err(error)],
        };
        let job = |repeat: u32| {
            let graded = task.clone();
            Ok(Job {
                id: task.id().to_owned(),
                repeat,
                request: task.request(),
                grade: Box::new(move |answer| graded.verdict(answer)),
            })
        };
        (0..repeats)
            .filter(|&repeat| !done.contains(&(task.id().to_owned(), repeat)))
            .map(job)
            .collect()
    }))
}

/// Grades the stored replies again, and logs each verdict that changes. Gives their number.
pub fn regrade(folder: &RunFolder) -> Result<usize> {
    match folder.manifest.plan {
        Plan::Edit { .. } => regrade_as::<Task>(folder),
        Plan::Retrieve { .. } => bail!("a retrieval run has no replies to grade again"),
        _ => regrade_as::<LineTask>(folder),
    }
}

fn regrade_as<T: Question>(folder: &RunFolder) -> Result<usize> {
    let mut latest = folder.latest_entries()?;
    latest.retain(|_, entry| entry.verdict.is_some());
    let mut changed = 0;
    for task in folder.tasks::<T>()? {
        let task = task?;
        for entry in (0..folder.manifest.repeats)
            .filter_map(|repeat| latest.remove(&(task.id().to_owned(), repeat)))
        {
            let verdict = Some(task.verdict(&entry.answer));
            if verdict != entry.verdict {
                folder.append(&Entry {
                    verdict,
                    regraded: true,
                    ..entry
                })?;
                changed += 1;
            }
        }
    }
    Ok(changed)
}

#[derive(Serialize)]
pub struct Estimate {
    pub model: String,
    pub requests: u64,
    pub input_tokens: u64,
    pub largest_prompt_tokens: u64,
    /// Of the reference replies. Reasoning comes on top.
    pub output_tokens: u64,
    pub cost: Option<f64>,
}

pub fn estimate(manifest: &Manifest) -> Result<Estimate> {
    let mut sum = Estimate {
        model: manifest.model.clone(),
        requests: 0,
        input_tokens: 0,
        largest_prompt_tokens: 0,
        output_tokens: 0,
        cost: None,
    };
    let repeats = u64::from(manifest.repeats);
    manifest.plan.for_each(
        &Cut {
            limit: manifest.limit,
            shard: manifest.shard,
            is_ranked: &|_| true,
        },
        |planned| {
            let request = match planned {
                Planned::Edit(task) => task.request(),
                Planned::Line(task) => task.request(),
                Planned::Rank { .. } => return Ok(()),
            };
            let input = tokens::estimate(&request.prompt.text()) as u64;
            sum.requests += repeats;
            sum.input_tokens += repeats * input;
            sum.largest_prompt_tokens = sum.largest_prompt_tokens.max(input);
            sum.output_tokens += repeats * tokens::estimate(&request.reference) as u64;
            Ok(())
        },
    )?;
    let usage = Usage {
        input: Some(sum.input_tokens),
        output: Some(sum.output_tokens),
        ..Usage::default()
    };
    Ok(Estimate {
        cost: manifest
            .settings
            .as_ref()
            .and_then(|settings| settings.prices()?.of(usage)),
        ..sum
    })
}
