//! The figures of one run. Its JSON is what `--json` prints.

use std::collections::BTreeMap;

use repobench_common::{Reason, round};
use repobench_run::{Benchmark, Plan};
use serde::Serialize;

use crate::detail::{EditDetail, LinesDetail, RetrievalDetail};
use crate::outcome::{Outcome, reasons, score, total_tokens};
use crate::results::Results;
use crate::statistics::{pooled, quantile, share_interval};

/// No tokenizer packs more bytes of code than this into a token, on average.
const MOST_BYTES_IN_TOKEN: u64 = 8;
/// In a shorter prompt, a task's other fields would pass for text that was cut.
const LEAST_BYTES_TO_SUSPECT: u64 = 4_000;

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
    /// Points out of 100, EM or acc@1. Like each headline figure, `None` while the run is
    /// incomplete.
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
#[serde(untagged)]
pub enum Detail {
    Edit(EditDetail),
    Lines(LinesDetail),
    Retrieval(RetrievalDetail),
}

#[derive(Serialize)]
pub struct Totals {
    pub input: Option<u64>,
    pub cached: Option<u64>,
    pub output: Option<u64>,
    pub reasoning: Option<u64>,
    pub median_latency_ms: Option<f64>,
}

impl Summary {
    pub fn of(results: &Results) -> Self {
        let manifest = &results.folder.manifest;
        let outcomes = &results.outcomes;
        let has_score = results.is_complete() && !outcomes.is_empty();
        let reasons = reasons(outcomes);
        let count = |reason: Reason| reasons.get(&reason).copied().unwrap_or(0);
        let detail = Detail::of(results, has_score);
        Self {
            benchmark: results.benchmark(),
            model: manifest.model.clone(),
            out: results.folder.path.display().to_string(),
            tasks: results.expected(),
            answered: outcomes.len(),
            errors: results.expected() - outcomes.len(),
            complete: results.is_complete(),
            control: manifest.is_control(),
            standard: has_score && detail.is_standard(),
            score: detail.score(outcomes).filter(|_| has_score),
            interval: has_score.then(|| interval(results)),
            truncated: count(Reason::Truncated),
            context_overflow: count(Reason::ContextOverflow),
            output_limit: limit_that_cut(outcomes),
            suspected_cut_prompts: outcomes
                .iter()
                .filter(|one| looks_cut(results, one))
                .count(),
            usage: Totals::of(outcomes),
            cost: results.cost,
            reasons,
            detail,
        }
    }
}

impl Detail {
    fn of(results: &Results, has_score: bool) -> Self {
        match &results.folder.manifest.plan {
            Plan::Edit { .. } => Self::Edit(EditDetail::of(results, has_score)),
            Plan::Retrieve { retriever, .. } => {
                Self::Retrieval(RetrievalDetail::of(results, retriever))
            }
            Plan::Complete { .. } | Plan::Pipeline { .. } => {
                Self::Lines(LinesDetail::of(results, has_score))
            }
        }
    }

    fn is_standard(&self) -> bool {
        match self {
            Self::Edit(detail) => detail.runs.iter().all(|run| run.standard),
            Self::Lines(_) | Self::Retrieval(_) => false,
        }
    }

    fn score(&self, outcomes: &[Outcome]) -> Option<f64> {
        match self {
            Self::Lines(detail) => detail.em,
            Self::Edit(_) | Self::Retrieval(_) => Some(round(score(outcomes), 2)),
        }
    }
}

fn interval(results: &Results) -> [f64; 2] {
    let by_task = results
        .by_task()
        .map(|(task, mean)| (task.id_across_formats(), mean));
    share_interval(&pooled(by_task)).map(|end| round(end, 2))
}

fn limit_that_cut(outcomes: &[Outcome]) -> Option<u32> {
    let cut = outcomes
        .iter()
        .filter(|outcome| outcome.reason == Some(Reason::Truncated));
    cut.filter_map(|outcome| outcome.output_limit).max()
}

fn looks_cut(results: &Results, outcome: &Outcome) -> bool {
    let sent = results.prompt_bytes[outcome.task] as u64;
    let counted = outcome.usage.input.unwrap_or(0);
    counted > 0
        && sent > LEAST_BYTES_TO_SUSPECT
        && counted.saturating_mul(MOST_BYTES_IN_TOKEN) < sent
}

impl Totals {
    fn of(outcomes: &[Outcome]) -> Self {
        let latencies = outcomes.iter().filter_map(|outcome| outcome.latency_ms);
        let mut latencies: Vec<f64> = latencies.map(f64::from).collect();
        latencies.sort_by(f64::total_cmp);
        Self {
            input: total_tokens(outcomes, |usage| usage.input),
            cached: total_tokens(outcomes, |usage| usage.cached),
            output: total_tokens(outcomes, |usage| usage.output),
            reasoning: total_tokens(outcomes, |usage| usage.reasoning),
            median_latency_ms: (!latencies.is_empty()).then(|| quantile(&latencies, 0.5)),
        }
    }
}
