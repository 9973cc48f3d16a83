//! RepoBench's prediction files, one for each setting, as the official `eval.py` reads them.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use repobench_common::jsonl;
use repobench_completion::Rules;
use repobench_run::Benchmark;
use repobench_syntax::Language;
use serde::Serialize;

use crate::results::Results;

#[derive(Serialize)]
struct Prediction<'a> {
    idx: usize,
    level: &'a str,
    pred: &'a str,
    gt: &'a str,
    language: Language,
    #[serde(skip_serializing_if = "Option::is_none")]
    repeat: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<Rules>,
}

#[derive(Default)]
struct PredictionFile {
    text: Vec<u8>,
    rows: usize,
}

/// Repeats follow each other under new values of `idx`, so that a scorer counts them all.
pub fn predictions(results: &Results, folder: &Path) -> Result<()> {
    ensure!(
        matches!(
            results.benchmark(),
            Benchmark::Complete | Benchmark::Pipeline
        ),
        "only completion runs have prediction files"
    );
    ensure!(
        results.is_complete(),
        "the run is incomplete, so no predictions are exported"
    );
    let files = files(results, folder)?;
    for (path, file) in &files {
        ensure!(
            !fs::read(path).is_ok_and(|earlier| earlier != file.text),
            "{} holds other predictions and is not overwritten. \
             Export these with `repobench report {} --export DIR`",
            path.display(),
            results.folder.path.display()
        );
    }
    for (path, file) in &files {
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(path, &file.text))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

fn files(results: &Results, folder: &Path) -> Result<BTreeMap<PathBuf, PredictionFile>> {
    let languages = results
        .tasks
        .iter()
        .filter_map(|task| Some(task.line()?.language));
    let has_several_languages = HashSet::<Language>::from_iter(languages).len() > 1;
    let mut files: BTreeMap<PathBuf, PredictionFile> = BTreeMap::new();
    let has_repeats = results.folder.manifest.repeats > 1;
    let by_repeat = results.grouped(|_, outcome| Some(outcome.repeat));
    for outcome in by_repeat.into_values().flatten() {
        let Some((task, pred)) = results.tasks[outcome.task].line().zip(outcome.prediction())
        else {
            continue;
        };
        let mut path = folder.to_owned();
        if has_several_languages {
            path.push(task.language.to_string());
        }
        let file = files
            .entry(path.join(format!("{}.jsonl", task.setting)))
            .or_default();
        let prediction = Prediction {
            idx: file.rows,
            level: &task.level,
            pred,
            gt: &task.next_line,
            language: task.language,
            repeat: has_repeats.then_some(outcome.repeat),
            rules: Some(task.rules).filter(|&rules| rules != Rules::RepoBench),
        };
        jsonl::write(&mut file.text, &prediction)?;
        file.rows += 1;
    }
    Ok(files)
}
