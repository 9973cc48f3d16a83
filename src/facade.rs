//! The library's functions, which keep the other crates' errors and internals out of its interface.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::anyhow;
use rayon::prelude::*;
use repobench_common::Ending;
use repobench_completion::LANGUAGES;
use repobench_completion::metrics::{Metrics, Similarity, Tally};
use repobench_completion::mine::{MineOptions, Repository};
use repobench_completion::{Row, Rules};
use repobench_edit::reach::{ReachSelection, ReachSlot, ReachTask};
use repobench_edit::{MAX_SCALE, Refusal, Selection, Task, Verdict};
use repobench_patch::{Format, Patched};
use repobench_syntax::Language;

const PAIRS_IN_BATCH: usize = 4_096;

/// Input that cannot be used. The message names the cause.
#[derive(Debug, thiserror::Error)]
#[error("{0:#}")]
pub struct Error(anyhow::Error);

/// The tasks of a seed. The same seed gives the same bytes within an
/// [`EDITION`](repobench_edit::EDITION).
pub fn generate(seed: u64, selection: &Selection) -> Result<Vec<Task>, Error> {
    for scale in &selection.scales {
        if !(1..=MAX_SCALE).contains(scale) {
            return Err(Error(anyhow!(
                "the scale {scale} is not from 1 to {MAX_SCALE}"
            )));
        }
    }
    let slots = selection.slots(seed);
    Ok(slots.par_iter().map(|slot| slot.generate().task).collect())
}

/// Grades a reply. Any text gets a verdict.
pub fn grade(task: &Task, reply: &str) -> Verdict {
    repobench_edit::grade(task, reply, Ending::Stop)
}

/// The reach tasks of a seed, at fixed rungs. The same seed gives the same bytes within a
/// [`REACH_EDITION`](repobench_edit::reach::REACH_EDITION).
pub fn generate_reach(seed: u64, selection: &ReachSelection) -> Result<Vec<ReachTask>, Error> {
    selection.check().map_err(|cause| Error(anyhow!(cause)))?;
    Ok(selection
        .slots(seed)
        .par_iter()
        .map(ReachSlot::generate)
        .collect())
}

/// Grades a reply to a reach task. Any text gets a verdict.
pub fn grade_reach(task: &ReachTask, reply: &str) -> Verdict {
    task.grade(reply, Ending::Stop)
}

/// Applies a reply to files in memory, given by path. Without a `format`, it is detected.
pub fn apply(
    files: &BTreeMap<String, String>,
    reply: &str,
    format: Option<Format>,
) -> Result<Patched, Refusal> {
    Ok(repobench_patch::apply(files, reply, format)?)
}

/// The RepoBench rows of a repository in Python, Java, TypeScript, Go or Rust.
pub fn mine(
    repository: &Path,
    options: &MineOptions,
) -> Result<impl Iterator<Item = Result<Row, Error>> + use<>, Error> {
    let repository = Repository::read(repository, options).map_err(Error)?;
    Ok(repository.into_rows().map(|row| row.map_err(Error)))
}

/// RepoBench's metrics over pairs of a predicted and a gold line, in a language that `mine` reads.
pub fn metrics<S: AsRef<str> + Sync>(
    pairs: &[(S, S)],
    language: Language,
    similarity: Similarity,
) -> Result<Metrics, Error> {
    if pairs.is_empty() || !LANGUAGES.contains(&language) {
        return Err(Error(anyhow!(
            "the metrics need at least one pair, in Python, Java, TypeScript, Go or Rust"
        )));
    }
    let mut total = Tally::default();
    for batch in pairs.chunks(PAIRS_IN_BATCH) {
        let tallies: Vec<Tally> = batch
            .par_iter()
            .map(|pair| tally(pair, language, similarity))
            .collect();
        for tally in &tallies {
            total.add(tally);
        }
    }
    Ok(total.metrics(Rules::RepoBench))
}

fn tally<S: AsRef<str>>(pair: &(S, S), language: Language, similarity: Similarity) -> Tally {
    let (predicted, gold) = pair;
    Tally::of(
        predicted.as_ref(),
        gold.as_ref(),
        Some(language),
        similarity,
        Rules::RepoBench,
    )
}
