//! Joins the shards of a run into the run that one process would have made.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use repobench_model::Settings;
use serde_json::Value;

use crate::folder::RunFolder;
use crate::manifest::{Manifest, Prepared};
use crate::shard::Shard;

const MOST_MISSING_NAMED: usize = 100;

struct Part {
    shard: Shard,
    prepared: Prepared,
    folder: RunFolder,
}

pub fn merge(paths: &[PathBuf], out: &Path) -> Result<RunFolder> {
    let mut parts = Vec::new();
    for path in paths {
        let part = Part::open(path)?;
        part.check_joins(&parts)?;
        parts.push(part);
    }
    check_none_is_missing(&parts)?;
    parts.sort_by_key(|part| part.shard.first_position());

    let first = &parts[0];
    let manifest = Manifest {
        shard: None,
        prepared: None,
        ..first.folder.manifest.clone()
    };
    let mut merged = RunFolder::create(out, manifest)?;
    let tasks = interleave_tasks(&parts, &merged)?;
    for part in &parts {
        for entry in part.folder.entries()? {
            merged.append(&entry?)?;
        }
    }
    merged.manifest.prepared = Some(Prepared {
        tasks,
        ..first.prepared.clone()
    });
    merged.save_manifest()?;
    Ok(merged)
}

impl Part {
    fn open(path: &Path) -> Result<Self> {
        let folder = RunFolder::open(path)?;
        let path = path.display();
        let Some(shard) = folder.manifest.shard else {
            bail!("{path} is not a shard: it was run without --shard");
        };
        let Some(prepared) = folder.manifest.prepared.clone() else {
            bail!("{path} has not started yet. Resume it first");
        };
        Ok(Self {
            shard,
            prepared,
            folder,
        })
    }

    fn check_joins(&self, earlier: &[Part]) -> Result<()> {
        let path = self.folder.path.display();
        if let Some(first) = earlier.first()
            && let Some(difference) = self.difference_from(first)
        {
            let first = first.folder.path.display();
            bail!("{first} and {path} do not belong together: they differ in their {difference}");
        }
        ensure!(
            !holds(earlier, self.shard),
            "shard {} is given twice, the second time as {path}",
            self.shard
        );
        Ok(())
    }

    fn difference_from(&self, other: &Self) -> Option<&'static str> {
        let ours = &self.folder.manifest;
        let theirs = &other.folder.manifest;
        if ours.model != theirs.model {
            Some("model")
        } else if self.shard.count != other.shard.count {
            Some("number of shards")
        } else if ours.plan != theirs.plan || self.prepared.digest != other.prepared.digest {
            Some("tasks (seeds, selection or data)")
        } else if ours.setup != theirs.setup || ours.label != theirs.label {
            Some("mode, system prompt or label")
        } else if ours.repeats != theirs.repeats {
            Some("repeats")
        } else if command(ours) != command(theirs) {
            Some("--command")
        } else if request_body(ours) != request_body(theirs) {
            Some("request parameters")
        } else {
            None
        }
    }
}

fn command(manifest: &Manifest) -> Option<&str> {
    manifest.settings.as_ref()?.command.as_deref()
}

/// The parameters without the address, for each shard may have had a server of its own, and
/// without a window that was fitted to the shard's prompts.
fn request_body(manifest: &Manifest) -> Value {
    let parameters = &manifest.parameters;
    let mut body = parameters.get("body").unwrap_or(parameters).clone();
    let settings = manifest.settings.as_ref();
    if settings.is_some_and(Settings::needs_longest_prompt) {
        body.pointer_mut("/options/num_ctx").map(Value::take);
    }
    body
}

fn holds(parts: &[Part], shard: Shard) -> bool {
    parts
        .iter()
        .any(|part| part.shard.first_position() == shard.first_position())
}

fn check_none_is_missing(parts: &[Part]) -> Result<()> {
    let count = parts
        .first()
        .context("there is nothing to merge")?
        .shard
        .count;
    let first_index = usize::from(parts.iter().all(|part| part.shard.index > 0));
    let missing: Vec<String> = (0..count)
        .map(|offset| Shard {
            index: first_index + offset,
            count,
        })
        .filter(|shard| !holds(parts, *shard))
        .take(MOST_MISSING_NAMED)
        .map(|shard| shard.to_string())
        .collect();
    ensure!(
        missing.is_empty(),
        "these shards are missing: {}",
        missing.join(", ")
    );
    Ok(())
}

/// Deals the tasks back into their first order, and gives their number.
fn interleave_tasks(parts: &[Part], merged: &RunFolder) -> Result<usize> {
    let readers = parts.iter().map(|part| part.folder.task_lines());
    let mut readers = readers.collect::<Result<Vec<_>>>()?;
    let tasks = parts.iter().map(|part| part.prepared.tasks).sum();
    let mut writer = merged.tasks_writer()?;
    for position in 0..tasks {
        let line = readers[position % parts.len()].next();
        let line = line.context("a shard's tasks file is cut short")??;
        writeln!(writer, "{}", line.text.trim_end())?;
    }
    writer.flush()?;
    Ok(tasks)
}
