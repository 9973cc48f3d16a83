//! Replies that were got elsewhere: a JSON Lines file, a batch API's results, or a folder with one text file a task.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use repobench_common::{Ending, jsonl};
use repobench_edit as edit;
use repobench_model::{Answer, Usage, batch};
use repobench_patch::internal::read_reply;
use serde::Deserialize;
use serde_json::Value;

use super::manifest::Prepared;
use super::{Entry, Fingerprint, RunFolder, tasks_in_file};

#[derive(Deserialize)]
struct Reply {
    id: String,
    reply: Option<String>,
    #[serde(default)]
    finish: Ending,
    usage: Option<Usage>,
    /// A provider's fault, as a run's log has it.
    error: Option<String>,
}

#[derive(Default)]
pub struct Replies {
    /// By id: where it was read, and the answer or the provider's fault.
    by_id: BTreeMap<String, (String, Result<Answer, String>)>,
    /// A batch lists its failed requests in another file, so a missing one is not the model's silence.
    is_batch: bool,
}

impl Replies {
    pub fn read(path: &Path) -> Result<Self> {
        let mut replies = Self::default();
        if path.is_dir() {
            for entry in std::fs::read_dir(path)? {
                let file = entry?.path();
                let id = file.file_stem().unwrap_or_default().to_string_lossy();
                if file.is_file() && !id.starts_with('.') {
                    let text = read_reply(jsonl::open(&file)?)
                        .with_context(|| format!("cannot read {} as UTF-8 text", file.display()))?;
                    replies.add(
                        id.trim_end_matches(".reply"),
                        file.display().to_string(),
                        Ok(Answer::of(text, Ending::Stop)),
                    )?;
                }
            }
            return Ok(replies);
        }
        for line in jsonl::lines(path)? {
            let line = line?;
            let value: Value = line.parse()?;
            if let Some(id) = value["custom_id"].as_str() {
                replies.is_batch = true;
                replies.add(id, line.place, batch::result(&value))?;
                continue;
            }
            ensure!(
                value.get("reply").is_some() || value.get("error").is_some(),
                "{}: a reply needs `id` and `reply`",
                line.place
            );
            let Reply {
                id,
                reply,
                finish,
                usage,
                error,
            } = line.parse()?;
            let answer = Answer {
                usage: usage.unwrap_or_default(),
                ..Answer::of(reply.unwrap_or_default(), finish)
            };
            replies.add(&id, line.place, error.map_or(Ok(answer), Err))?;
        }
        Ok(replies)
    }

    fn add(&mut self, id: &str, place: String, outcome: Result<Answer, String>) -> Result<()> {
        if let Some((first, Ok(_))) = self.by_id.get(id.trim()) {
            bail!(
                "{place}: the id {id} is repeated; it has a reply in {first} already. Keep one of them"
            );
        }
        self.by_id.insert(id.trim().to_owned(), (place, outcome));
        Ok(())
    }

    /// One entry for each task, in order. With a folder, the tasks and entries are stored there too.
    pub fn grade(mut self, tasks: &Path, mut folder: Option<&mut RunFolder>) -> Result<Vec<Entry>> {
        let mut writer = folder
            .as_ref()
            .map(|folder| folder.tasks_writer())
            .transpose()?;
        let (mut entries, mut fingerprint) = (Vec::new(), Fingerprint::default());
        for batch in jsonl::batches(tasks_in_file(tasks)?, 32) {
            let batch = batch?;
            let absent = || {
                if self.is_batch {
                    Err("the batch's results do not hold this request".to_owned())
                } else {
                    Ok(Answer::default())
                }
            };
            let outcomes: Vec<_> = batch
                .iter()
                .map(|task| {
                    self.by_id
                        .remove(&task.id)
                        .map_or_else(absent, |(_, outcome)| outcome)
                })
                .collect();
            entries.par_extend(batch.par_iter().zip(outcomes).map(
                |(task, outcome)| match outcome {
                    Ok(answer) => {
                        let verdict = edit::grade(task, &answer.reply, answer.finish);
                        Entry::answered(&task.id, 0, answer, verdict)
                    }
                    Err(fault) => Entry::failed(&task.id, 0, fault),
                },
            ));
            for task in &batch {
                fingerprint.add(&task.id, &task.solution);
                writer
                    .as_mut()
                    .map(|writer| jsonl::write(writer, task))
                    .transpose()?;
            }
        }
        ensure!(
            !entries.is_empty(),
            "{} holds no tasks. Write some with `repobench generate`",
            tasks.display()
        );
        if let Some((id, (place, _))) = self.by_id.first_key_value() {
            bail!(
                "{place}: the id {id} is unknown: no task in {} has it. Check that the two belong together",
                tasks.display()
            );
        }
        if let Some((folder, mut writer)) = folder.as_mut().zip(writer) {
            writer.flush()?;
            entries.iter().try_for_each(|entry| folder.append(entry))?;
            folder.manifest.prepared = Some(Prepared {
                tasks: entries.len(),
                digest: fingerprint.hex(),
                skipped: 0,
            });
            folder.save_manifest()?;
        }
        Ok(entries)
    }
}
