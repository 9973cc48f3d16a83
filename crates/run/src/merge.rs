//! Joins the shards of a run into the run that one process would have made.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::manifest::Prepared;
use super::{Manifest, RunFolder, Shard};

pub fn merge(paths: &[PathBuf], out: &Path) -> Result<RunFolder> {
    let mut shards: Vec<(Shard, Prepared, RunFolder)> = Vec::new();
    for path in paths {
        let folder = RunFolder::open(path)?;
        let shard = folder.manifest.shard.with_context(|| {
            format!(
                "{} is not a shard: it was run without --shard",
                path.display()
            )
        })?;
        let prepared =
            folder.manifest.prepared.clone().with_context(|| {
                format!("{} has not started yet. Resume it first", path.display())
            })?;
        if let Some((first_shard, first_prepared, first)) = shards.first() {
            let (a, b) = (&first.manifest, &folder.manifest);
            // Each shard may have had a server of its own.
            let sent = |manifest: &Manifest| {
                manifest
                    .parameters
                    .get("body")
                    .unwrap_or(&manifest.parameters)
                    .clone()
            };
            let checks = [
                ("model", a.model == b.model),
                ("number of shards", first_shard.count == shard.count),
                (
                    "tasks (seeds, selection or data)",
                    a.plan == b.plan && first_prepared.digest == prepared.digest,
                ),
                ("repeats", a.repeats == b.repeats),
                ("request parameters", sent(a) == sent(b)),
            ];
            let difference = checks
                .iter()
                .find(|(_, is_same)| !is_same)
                .map(|(what, _)| what);
            ensure!(
                difference.is_none(),
                "{} and {} do not belong together: they differ in their {}",
                first.path.display(),
                path.display(),
                difference.unwrap_or(&"")
            );
        }
        let twin = shards
            .iter()
            .find(|(other, ..)| other.index % other.count == shard.index % shard.count);
        ensure!(
            twin.is_none(),
            "shard {}/{} is given twice, the second time as {}",
            shard.index,
            shard.count,
            path.display()
        );
        shards.push((shard, prepared, folder));
    }
    let count = shards.first().context("there is nothing to merge")?.0.count;
    let first_number = usize::from(shards.iter().all(|(shard, ..)| shard.index > 0));
    let is_absent = |index: &usize| {
        shards
            .iter()
            .all(|(shard, ..)| shard.index % count != index % count)
    };
    let missing: Vec<String> = (first_number..first_number + count)
        .filter(is_absent)
        .take(100)
        .map(|index| format!("{index}/{count}"))
        .collect();
    ensure!(
        missing.is_empty(),
        "these shards are missing: {}",
        missing.join(", ")
    );

    shards.sort_by_key(|(shard, ..)| (shard.index + count - 1) % count);
    let mut merged = RunFolder::create(
        out,
        Manifest {
            shard: None,
            prepared: None,
            ..shards[0].2.manifest.clone()
        },
    )?;
    let mut readers = shards
        .iter()
        .map(|(.., folder)| folder.task_lines())
        .collect::<Result<Vec<_>>>()?;
    let tasks = shards.iter().map(|(_, prepared, _)| prepared.tasks).sum();
    let mut writer = merged.tasks_writer()?;
    for position in 0..tasks {
        let line = readers[position % count]
            .next()
            .context("a shard's tasks file is cut short")??;
        writeln!(writer, "{}", line.text.trim_end())?;
    }
    writer.flush()?;
    for (.., folder) in &shards {
        folder
            .entries()?
            .try_for_each(|entry| merged.append(&entry?))?;
    }
    merged.manifest.prepared = Some(Prepared {
        tasks,
        ..shards[0].1.clone()
    });
    merged.save_manifest()?;
    Ok(merged)
}
