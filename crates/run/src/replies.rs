//! Replies that were got elsewhere: JSON Lines, a batch API's results, or a folder of text files.

#![allow(clippy::result_large_err, reason = "an answer is larger still")]

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use repobench_common::{Ending, jsonl};
use repobench_model::{ANSWERS_TO_PROVE, Answer, Failure, Usage, batch, surrogates};
use repobench_patch::internal::read_reply;
use serde::Deserialize;
use serde_json::Value;

use crate::entry::{Entry, Question};
use crate::fingerprint::Fingerprint;
use crate::folder::RunFolder;
use crate::manifest::Prepared;
use crate::task::Task;
use crate::task_file::{OneBenchmark, tasks_in_file};

const TASKS_IN_BATCH: usize = 32;

#[derive(Deserialize)]
struct Record {
    id: String,
    reply: Option<String>,
    #[serde(default)]
    finish: Ending,
    usage: Option<Usage>,
    /// A provider's fault, as a run's log has it.
    error: Option<String>,
}

/// An answer, or the provider's fault.
type Outcome = Result<Answer, Failure>;

struct Reply {
    /// Where it was read.
    place: String,
    outcome: Outcome,
}

#[derive(Default)]
pub struct Replies {
    by_id: BTreeMap<String, Reply>,
    /// A batch lists its failed requests in another file, so a missing one is not the model's
    /// silence.
    is_batch: bool,
    /// The failed attempts that used tokens, and that a later line replaced.
    wasted: Vec<Entry>,
}

impl Replies {
    pub fn read(path: &Path) -> Result<Self> {
        let mut replies = Self::default();
        if path.is_dir() {
            for entry in std::fs::read_dir(path)? {
                replies.add_file(&entry?.path())?;
            }
        } else {
            for line in jsonl::lines(path)? {
                replies.add_line(line?)?;
            }
        }
        replies.doubt_unfinished();
        Ok(replies)
    }

    /// A batch's result without a finish reason is a fault, unless its server never sends one.
    fn doubt_unfinished(&mut self) {
        let answers = || self.by_id.values().flat_map(|reply| &reply.outcome);
        let unfinished = answers().filter(|answer| answer.lacks_finish()).count();
        if unfinished >= ANSWERS_TO_PROVE && !answers().any(Answer::has_named_stop) {
            return;
        }
        for reply in self.by_id.values_mut() {
            if let Ok(answer) = &reply.outcome
                && answer.lacks_finish()
            {
                reply.outcome = Err(unfinished_failure(answer));
            }
        }
    }

    fn add_file(&mut self, file: &Path) -> Result<()> {
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        if !file.is_file() || name.starts_with('.') {
            return Ok(());
        }
        let place = file.display().to_string();
        let text = read_reply(jsonl::open(file)?)
            .with_context(|| format!("cannot read {place} as UTF-8 text"))?;
        let id = name.trim_end_matches(".reply");
        self.add(id, place, Ok(Answer::of(text, Ending::Stop)))
    }

    fn add_line(&mut self, mut line: jsonl::Line) -> Result<()> {
        line.text = surrogates::replaced(&line.text).into_owned();
        let value: Value = line.parse()?;
        if let Some(id) = value["custom_id"].as_str() {
            self.is_batch = true;
            return self.add(id, line.place, batch::result(&value));
        }
        ensure!(
            value.get("reply").is_some() || value.get("error").is_some(),
            "{}: a reply needs `id` and `reply`",
            line.place
        );
        let record: Record = line.parse()?;
        let mut answer = Answer::of(record.reply.unwrap_or_default(), record.finish);
        answer.usage = record.usage.unwrap_or_default();
        let failure = record.error.map(|error| Failure::new(error, answer.usage));
        self.add(&record.id, line.place, failure.map_or(Ok(answer), Err))
    }

    fn add(&mut self, id: &str, place: String, outcome: Outcome) -> Result<()> {
        let id = id.trim();
        let Some(earlier) = self.by_id.insert(
            id.to_owned(),
            Reply {
                place: place.clone(),
                outcome,
            },
        ) else {
            return Ok(());
        };
        let failure = match earlier.outcome {
            Err(failure) => failure,
            Ok(answer) if answer.lacks_finish() => unfinished_failure(&answer),
            Ok(_) => bail!(
                "{place}: the id {id} is repeated; it has a reply in {} already. Keep one of them",
                earlier.place
            ),
        };
        if !failure.usage.is_empty() {
            self.wasted
                .push(Entry::fault(Question::new(id, 0), failure));
        }
        Ok(())
    }

    fn take(&mut self, id: &str) -> Outcome {
        match self.by_id.remove(id) {
            Some(reply) => reply.outcome,
            None if self.is_batch => Err(Failure::free(
                "the batch's results do not hold this request",
            )),
            None => Ok(Answer::default()),
        }
    }

    /// One entry for each task, in order. With a folder, the tasks and entries are stored there
    /// too.
    pub fn grade(mut self, tasks: &Path, folder: Option<&mut RunFolder>) -> Result<Vec<Entry>> {
        let mut writer = folder.as_deref().map(RunFolder::tasks_writer).transpose()?;
        let mut entries = Vec::new();
        let mut fingerprint = Fingerprint::default();
        let mut benchmark = OneBenchmark::default();
        for batch in jsonl::batches(tasks_in_file(tasks)?, TASKS_IN_BATCH) {
            let mut paired = Vec::new();
            for task in batch? {
                fingerprint.add(task.id(), task.reference());
                if let Some(writer) = &mut writer {
                    benchmark.admit(&task)?;
                    jsonl::write(writer, &task)?;
                }
                paired.push((self.take(task.id()), task));
            }
            let paired = paired.into_par_iter();
            entries.par_extend(paired.map(|(outcome, task)| entry_for(&task, outcome)));
        }
        ensure!(
            !entries.is_empty(),
            "{} holds no tasks. Write some with `repobench generate`",
            tasks.display()
        );
        self.check_none_is_left(tasks)?;
        if let Some((folder, mut writer)) = folder.zip(writer) {
            writer.flush()?;
            for entry in self.wasted.iter().chain(&entries) {
                folder.append(entry)?;
            }
            let prepared = Prepared {
                tasks: entries.len(),
                digest: fingerprint.hex(),
                skipped: 0,
            };
            folder.manifest.set_prepared(prepared, benchmark.is_reach());
            folder.save_manifest()?;
        }
        Ok(entries)
    }

    fn check_none_is_left(&self, tasks: &Path) -> Result<()> {
        if let Some((id, Reply { place, .. })) = self.by_id.first_key_value() {
            bail!(
                "{place}: the id {id} is unknown: no task in {} has it. \
                 Check that the two belong together",
                tasks.display()
            );
        }
        Ok(())
    }
}

fn unfinished_failure(answer: &Answer) -> Failure {
    Failure::new(
        "the result has no finish reason, so it may not be whole",
        answer.usage,
    )
}

fn entry_for(task: &Task, outcome: Outcome) -> Entry {
    let question = Question::new(task.id(), 0);
    match outcome {
        Ok(answer) => {
            let verdict = task.grade(&answer);
            Entry::answered(question, answer, verdict)
        }
        Err(fault) => Entry::fault(question, fault),
    }
}
