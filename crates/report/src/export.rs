//! A run's rows for other tools: CSV, and RepoBench's official prediction files.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use repobench_common::jsonl;
use repobench_run::Benchmark;
use serde_json::json;

use super::{Results, figure};

const COLUMNS: &str = "model,benchmark,run_complete,id,repeat,language,family,difficulty,format,scale,setting,level,passed,reason,max_points,es,prediction,next_line,\
                       input_tokens,cached_tokens,output_tokens,reasoning_tokens,cost,latency_ms";

/// A spreadsheet would run a cell that starts like a formula.
fn as_text(cell: &str) -> String {
    format!(
        "{}{cell}",
        if cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r']) {
            "'"
        } else {
            ""
        }
    )
}

fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

pub fn csv(runs: &[Results], out: impl Write) -> Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(COLUMNS.split(','))?;
    for results in runs {
        for outcome in &results.outcomes {
            let (task, usage) = (&results.tasks[outcome.task], outcome.usage);
            let run = [
                as_text(&results.folder.manifest.model),
                results.benchmark().to_string(),
                results.is_complete().to_string(),
            ];
            let facets = [
                as_text(&task.id),
                outcome.repeat.to_string(),
                or_empty(task.language),
                as_text(&task.family),
                as_text(&task.difficulty),
                or_empty(task.format),
            ];
            let more_facets = [
                or_empty(task.format.and(Some(task.scale))),
                as_text(&task.setting),
                as_text(&task.level),
            ];
            let verdict = [
                outcome.passed.to_string(),
                or_empty(outcome.reason),
                or_empty(outcome.max_points),
                or_empty(outcome.es),
                as_text(&outcome.prediction),
                as_text(&task.next_line),
            ];
            let tokens = [usage.input, usage.cached, usage.output, usage.reasoning].map(or_empty);
            let spent = [
                or_empty(usage.cost.map(|cost| figure(cost, 6))),
                or_empty(outcome.latency_ms),
            ];
            writer.write_record(
                [&run[..], &facets, &more_facets, &verdict, &tokens, &spent].concat(),
            )?;
        }
    }
    Ok(writer.flush()?)
}

/// One file for each setting, as the official `eval.py` reads them. Of several repeats, the first.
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
    let has_both = results
        .tasks
        .iter()
        .any(|task| task.language != results.tasks[0].language);
    let mut files: BTreeMap<_, (Vec<u8>, usize)> = BTreeMap::new();
    for outcome in results
        .outcomes
        .iter()
        .filter(|outcome| outcome.repeat == 0)
    {
        let task = &results.tasks[outcome.task];
        let setting: repobench_completion::Setting = task.setting.parse()?;
        let path = folder
            .join(or_empty(task.language.filter(|_| has_both)))
            .join(format!("{setting}.jsonl"));
        let (text, idx) = files.entry(path).or_default();
        jsonl::write(
            text,
            &json!({ "idx": idx, "level": task.level, "pred": outcome.prediction, "gt": task.next_line, "language": task.language }),
        )?;
        *idx += 1;
    }
    for (path, (text, _)) in &files {
        ensure!(
            !fs::read(path).is_ok_and(|earlier| earlier != *text),
            "{} holds other predictions and is not overwritten. Export these with `repobench report {} --export DIR`",
            path.display(),
            results.folder.path.display()
        );
    }
    files.iter().try_for_each(|(path, (text, _))| {
        let written = fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::write(path, text));
        written.with_context(|| format!("cannot write {}", path.display()))
    })
}
