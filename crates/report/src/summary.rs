//! The figures of one run. Its JSON is what `--json` prints.

use std::collections::BTreeMap;

use repobench_common::{Reason, round};
use repobench_run::Benchmark;
use serde::Serialize;

use super::detail::{Detail, reasons, sum};
use super::results::score;
use super::statistics::{pooled, quantile, share_interval};
use super::{Outcome, Results};

#[derive(Serialize)]
pub struct Summary {
    pub benchmark: Benchmark,
    pub model: String,
    pub out: String,
    /// Tasks times repeats.
    pub tasks: usize,
    pub answered: usize,
    /// Tasks without an answer.
    pub errors: usize,
    pub complete: bool,
    pub control: bool,
    pub standard: bool,
    /// Points out of 100, EM or acc@1. `None` while the run is incomplete, as are the other headline figures.
    pub score: Option<f64>,
    pub interval: Option<[f64; 2]>,
    pub reasons: BTreeMap<Reason, usize>,
    pub truncated: usize,
    pub context_overflow: usize,
    pub output_limit: Option<u32>,
    /// Answers whose provider counted far fewer prompt tokens than were sent.
    pub suspected_cut_prompts: usize,
    pub usage: Totals,
    /// In US dollars.
    pub cost: Option<f64>,
    #[serde(flatten)]
    pub detail: Detail,
}

#[derive(Serialize)]
pub struct Totals {
    pub input: Option<u64>,
    pub cached: Option<u64>,
    pub output: Option<u64>,
    pub reasoning: Option<u64>,
    pub median_latency_ms: Option<f64>,
}

/// No tokenizer packs more bytes of code than this into a token, on average.
const MOST_BYTES_IN_TOKEN: u64 = 8;

impl Summary {
    pub fn of(results: &Results) -> Self {
        let (manifest, outcomes, complete) = (
            &results.folder.manifest,
            &results.outcomes,
            results.is_complete(),
        );
        let has_score = complete && !outcomes.is_empty();
        let reasons = reasons(outcomes);
        let count = |reason: Reason| reasons.get(&reason).copied().unwrap_or(0);
        let mut latencies: Vec<f64> = outcomes
            .iter()
            .filter_map(|outcome| outcome.latency_ms.map(f64::from))
            .collect();
        latencies.sort_by(f64::total_cmp);
        let total = |count: fn(&Outcome) -> Option<u64>| sum(outcomes.iter().map(count));
        let looks_cut = |outcome: &&Outcome| {
            let sent = results.tasks[outcome.task].prompt_bytes as u64;
            outcome.usage.input.is_some_and(|counted| {
                counted > 0 && sent > 4_000 && counted.saturating_mul(MOST_BYTES_IN_TOKEN) < sent
            })
        };
        let detail = Detail::of(results, has_score);
        let by_task = || {
            pooled(
                results
                    .by_task()
                    .map(|(task, value, weight)| (task.id_across_formats(), (value, weight))),
            )
        };
        Self {
            benchmark: results.benchmark(),
            model: manifest.model.clone(),
            out: results.folder.path.display().to_string(),
            tasks: results.expected(),
            answered: outcomes.len(),
            errors: results.expected() - outcomes.len(),
            complete,
            control: manifest.is_control(),
            standard: has_score
                && matches!(&detail, Detail::Edit { runs, .. } if runs.iter().all(|run| run.standard)),
            score: if let Detail::Lines { em, .. } = detail {
                em
            } else {
                has_score.then(|| round(score(outcomes), 2))
            },
            interval: has_score.then(|| share_interval(&by_task()).map(|end| round(end, 2))),
            truncated: count(Reason::Truncated),
            context_overflow: count(Reason::ContextOverflow),
            output_limit: outcomes
                .iter()
                .filter(|outcome| outcome.reason == Some(Reason::Truncated))
                .filter_map(|outcome| outcome.output_limit)
                .max(),
            suspected_cut_prompts: outcomes.iter().filter(looks_cut).count(),
            usage: Totals {
                input: total(|outcome| outcome.usage.input),
                cached: total(|outcome| outcome.usage.cached),
                output: total(|outcome| outcome.usage.output),
                reasoning: total(|outcome| outcome.usage.reasoning),
                median_latency_ms: (!latencies.is_empty()).then(|| quantile(&latencies, 0.5)),
            },
            cost: results.cost,
            reasons,
            detail,
        }
    }
}
