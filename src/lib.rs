//! Benchmarks for language models that work in a repository.
//!
//! This facade generates and grades edit tasks, applies a model's reply to files, mines RepoBench rows, and computes
//! the completion metrics. Running models, reports and the leaderboard belong to the `repobench` command.
//!
//! ```
//! use repobench::{Difficulty, Selection};
//!
//! let mut selection = Selection::default();
//! selection.difficulties = vec![Difficulty::Easy];
//! for task in repobench::generate(7, &selection)? {
//!     assert!(repobench::grade(&task, &task.solution).passed);
//!     assert!(!repobench::grade(&task, "I would rather not.").passed);
//! }
//! # Ok::<(), repobench::Error>(())
//! ```

#![deny(missing_docs)]

mod cli;
mod pack;
mod warnings;

use std::collections::BTreeMap;
use std::path::Path;

pub use completion::metrics::{CodeBleu, Metrics, Similarity};
pub use completion::mine::MineOptions;
pub use completion::{Row, Setting, Snippet};
pub use edit::{Difficulty, EDITION, EchoLimits, Family, Refusal, Selection, Task, Verdict};
use rayon::prelude::*;
pub use repobench_common::{Message, Reason};
use repobench_completion as completion;
use repobench_edit as edit;
pub use repobench_patch::{Applied, Format, Patched, Rung};
pub use repobench_syntax::Language;

/// Input that cannot be used. The message names the cause.
#[derive(Debug, thiserror::Error)]
#[error("{0:#}")]
pub struct Error(anyhow::Error);

/// The tasks of a seed. The same seed gives the same bytes within an [`EDITION`].
pub fn generate(seed: u64, selection: &Selection) -> Result<Vec<Task>, Error> {
    if let Some(scale) = selection
        .scales
        .iter()
        .find(|scale| !(1..=edit::MAX_SCALE).contains(scale))
    {
        return Err(Error(anyhow::anyhow!(
            "the scale {scale} is not from 1 to {}",
            edit::MAX_SCALE
        )));
    }
    Ok(selection
        .slots(seed)
        .par_iter()
        .map(|slot| slot.generate().task)
        .collect())
}

/// Grades a reply. Any text gets a verdict.
pub fn grade(task: &Task, reply: &str) -> Verdict {
    edit::grade(task, reply, repobench_common::Ending::Stop)
}

/// Applies a reply to files in memory, given by path. Without a `format`, it is detected.
pub fn apply(
    files: &BTreeMap<String, String>,
    reply: &str,
    format: Option<Format>,
) -> Result<Patched, Refusal> {
    Ok(repobench_patch::apply(files, reply, format)?)
}

/// The RepoBench rows of a Python or Java repository.
pub fn mine(
    repository: &Path,
    options: &MineOptions,
) -> Result<impl Iterator<Item = Result<Row, Error>> + use<>, Error> {
    Ok(completion::mine::Repository::read(repository, options)
        .map_err(Error)?
        .into_rows()
        .map(|row| row.map_err(Error)))
}

/// RepoBench's metrics over pairs of a predicted and a gold line, in Python or Java.
pub fn metrics<S: AsRef<str> + Sync>(
    pairs: &[(S, S)],
    language: Language,
    similarity: Similarity,
) -> Result<Metrics, Error> {
    use completion::metrics::Tally;
    if pairs.is_empty() || ![Language::Python, Language::Java].contains(&language) {
        return Err(Error(anyhow::anyhow!(
            "the metrics need at least one pair, in Python or Java"
        )));
    }
    let (mut total, rules) = (Tally::default(), completion::Rules::RepoBench);
    for batch in pairs.chunks(4_096) {
        let tallies: Vec<Tally> = batch
            .par_iter()
            .map(|(predicted, gold)| {
                Tally::of(
                    predicted.as_ref(),
                    gold.as_ref(),
                    Some(language),
                    similarity,
                    rules,
                )
            })
            .collect();
        tallies.iter().for_each(|tally| total.add(tally));
    }
    Ok(total.metrics(rules))
}

/// The body of the `repobench` binary. It is no part of the library's interface.
#[doc(hidden)]
pub fn command_line() -> std::process::ExitCode {
    cli::main()
}
