//! CSV, with a row for each answer.

use std::io::Write;

use anyhow::Result;
use repobench_common::Reason;
use repobench_run::Benchmark;
use serde::Serialize;

use crate::outcome::{Mark, Outcome};
use crate::results::Results;
use crate::variant::Variant;
use crate::wording::figure;

/// A column that a benchmark lacks stays empty.
#[derive(Serialize)]
struct Columns {
    model: String,
    benchmark: Benchmark,
    run_complete: bool,
    id: String,
    repeat: u32,
    language: String,
    family: String,
    difficulty: String,
    format: String,
    scale: String,
    setting: String,
    level: String,
    /// Unknown in a sealed round.
    passed: Option<bool>,
    reason: Option<Reason>,
    max_points: Option<u32>,
    es: Option<String>,
    prediction: Option<String>,
    next_line: Option<String>,
    input_tokens: Option<u64>,
    cached_tokens: Option<u64>,
    output_tokens: Option<u64>,
    reasoning_tokens: Option<u64>,
    cost: Option<String>,
    latency_ms: Option<u32>,
    /// It tells the run from the others in the file, which `model` may not.
    run: String,
    /// Only a file with a reach run has this column.
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<String>,
    /// Only a file with a mode, a label or an own prompt has these five.
    #[serde(skip_serializing_if = "Option::is_none")]
    variant: Option<VariantColumns>,
    /// Only a file with a retrieval run has these two.
    #[serde(skip_serializing_if = "Option::is_none")]
    retrieval: Option<RetrievalColumns>,
}

#[derive(Serialize)]
struct RetrievalColumns {
    gold_rank: Option<usize>,
    candidates: Option<usize>,
}

impl RetrievalColumns {
    fn of(results: &Results, outcome: &Outcome) -> Self {
        Self {
            gold_rank: match outcome.mark {
                Mark::Rank { gold_rank, .. } => gold_rank,
                _ => None,
            },
            candidates: results.tasks[outcome.task]
                .rank()
                .map(|task| task.candidates.len()),
        }
    }
}

#[derive(Serialize)]
struct VariantColumns {
    mode: Option<String>,
    label: Option<String>,
    system_prompt: Option<String>,
    turns: u32,
    tool_errors: usize,
}

const VARIANT_HEADER: [&str; 5] = ["mode", "label", "system_prompt", "turns", "tool_errors"];

impl VariantColumns {
    fn of(results: &Results, outcome: &Outcome) -> Self {
        let variant = Variant::of(results);
        let errors = outcome
            .tally
            .iter()
            .flat_map(|tally| tally.tool_errors.values());
        Self {
            mode: variant.mode,
            label: variant.label.as_deref().map(as_text),
            system_prompt: variant.system_prompt,
            turns: outcome.turns(),
            tool_errors: errors.sum(),
        }
    }
}

/// Written apart from the rows, so that a run without answers has it too.
const HEADER: &str = "model,benchmark,run_complete,id,repeat,language,family,difficulty,format,\
    scale,setting,level,passed,reason,max_points,es,prediction,next_line,input_tokens,\
    cached_tokens,output_tokens,reasoning_tokens,cost,latency_ms,run";

pub fn csv(runs: &[Results], out: impl Write) -> Result<()> {
    let mut writer = csv::WriterBuilder::new()
        .has_headers(false)
        .from_writer(out);
    let has_steps = runs
        .iter()
        .any(|results| results.benchmark() == Benchmark::Reach);
    let has_variants = runs.iter().any(|results| {
        let manifest = &results.folder.manifest;
        !manifest.setup.is_plain() || manifest.label.is_some()
    });
    let has_retrieval = runs
        .iter()
        .any(|results| results.benchmark() == Benchmark::Retrieve);
    let mut header: Vec<&str> = HEADER.split(',').collect();
    header.extend(has_steps.then_some("steps"));
    header.extend(VARIANT_HEADER.iter().filter(|_| has_variants));
    header.extend(["gold_rank", "candidates"].iter().filter(|_| has_retrieval));
    writer.write_record(header)?;
    for results in runs {
        for outcome in &results.outcomes {
            writer.serialize(Columns {
                variant: has_variants.then(|| VariantColumns::of(results, outcome)),
                retrieval: has_retrieval.then(|| RetrievalColumns::of(results, outcome)),
                ..Columns::of(results, outcome, has_steps)
            })?;
        }
    }
    Ok(writer.flush()?)
}

impl Columns {
    fn of(results: &Results, outcome: &Outcome, has_steps: bool) -> Self {
        let task = &results.tasks[outcome.task];
        let facets = results.facets_of(task);
        let (max_points, es) = match outcome.mark {
            Mark::Edit { max_points, .. } => (Some(max_points), None),
            Mark::Line { es, .. } => (None, Some(es.to_string())),
            Mark::Rank { .. } | Mark::Sealed => (None, None),
        };
        Self {
            model: as_text(&results.folder.manifest.model),
            benchmark: results.benchmark(),
            run_complete: results.is_complete(),
            id: as_text(task.id()),
            repeat: outcome.repeat,
            language: facet(&facets, "language"),
            family: facet(&facets, "family"),
            difficulty: facet(&facets, "difficulty"),
            format: facet(&facets, "format"),
            scale: facet(&facets, "scale"),
            setting: facet(&facets, "setting"),
            level: facet(&facets, "level"),
            passed: (!outcome.is_sealed()).then_some(outcome.passed),
            reason: outcome.reason,
            max_points,
            es,
            prediction: outcome.prediction().map(as_text),
            next_line: task.next_line().map(as_text),
            input_tokens: outcome.usage.input,
            cached_tokens: outcome.usage.cached,
            output_tokens: outcome.usage.output,
            reasoning_tokens: outcome.usage.reasoning,
            cost: outcome.usage.cost.map(|cost| figure(cost, 6)),
            latency_ms: outcome.latency_ms,
            run: as_text(&results.name),
            steps: has_steps.then(|| facet(&facets, "steps")),
            variant: None,
            retrieval: None,
        }
    }
}

fn facet(facets: &[(&str, String)], wanted: &str) -> String {
    let found = facets.iter().find(|(name, _)| *name == wanted);
    found.map(|(_, value)| as_text(value)).unwrap_or_default()
}

/// A spreadsheet would run a cell that starts like a formula.
pub fn as_text(cell: &str) -> String {
    let opens_formula = cell.trim_start().starts_with(['=', '+', '-', '@']);
    if opens_formula || cell.starts_with(['\t', '\r']) {
        format!("'{cell}")
    } else {
        cell.to_owned()
    }
}
