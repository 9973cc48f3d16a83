//! The figures of one run. Its JSON is what `--json` prints.

use std::collections::BTreeMap;

use repobench_common::{Reason, round};
use repobench_edit::reach::Ladder;
use repobench_model::Remark;
use repobench_run::{Benchmark, Mode, Plan};
use serde::Serialize;

use crate::conversations::Conversations;
use crate::detail::{EditDetail, LinesDetail, RetrievalDetail};
use crate::outcome::{Outcome, reasons, score_of_those, total_tokens};
use crate::ranking::{Place, places};
use crate::reach::{OpenInterval, Reach, ReachDetail};
use crate::results::{Results, Waste};
use crate::statistics::{pooled, quantile, share_interval};
use crate::variant::Variant;
use crate::wording::{figure, range};

/// No tokenizer packs more bytes of code than this into a token, on average.
const MOST_BYTES_IN_TOKEN: u64 = 8;
/// In a shorter prompt, a task's other fields would pass for text that was cut.
const LEAST_BYTES_TO_SUSPECT: u64 = 4_000;

#[derive(Serialize)]
pub struct Summary {
    pub benchmark: Benchmark,
    pub model: String,
    /// With all that tells it from the runs that it is shown with.
    pub name: String,
    #[serde(flatten)]
    pub variant: Variant,
    pub out: String,
    /// Tasks times repeats.
    pub tasks: usize,
    pub answered: usize,
    /// Tasks without an answer.
    pub errors: usize,
    pub complete: bool,
    /// Its round has yet to reveal the answers.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub sealed: bool,
    pub control: bool,
    pub standard: bool,
    /// Points out of 100, EM or acc@1. Like each headline figure, `None` while the run is
    /// incomplete.
    pub score: Option<f64>,
    /// Of the score or, in a reach run, of the reach.
    pub interval: Option<OpenInterval>,
    /// In a run with turns, the score if no reply had been sent back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_turn_score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conversations: Option<Conversations>,
    /// Among the runs of the same tasks that it is reported with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ranking: Option<Place>,
    pub reasons: BTreeMap<Reason, usize>,
    pub truncated: usize,
    pub context_overflow: usize,
    pub output_limit: Option<u32>,
    /// Answers whose provider counted far fewer prompt tokens than were sent.
    pub suspected_cut_prompts: usize,
    pub usage: Totals,
    /// In US dollars, what was wasted included.
    pub cost: Option<f64>,
    /// The cost over the number of answers that passed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost_per_pass: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wasted: Option<Waste>,
    /// How many answers have each.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub remarks: BTreeMap<Remark, usize>,
    #[serde(flatten)]
    pub detail: Detail,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Detail {
    Edit(EditDetail),
    Reach(ReachDetail),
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
    pub fn of_all(runs: &[Results]) -> Vec<Self> {
        let placed = runs.iter().zip(places(runs));
        placed
            .map(|(results, ranking)| Self {
                ranking,
                ..Self::of(results)
            })
            .collect()
    }

    pub fn of(results: &Results) -> Self {
        let manifest = &results.folder.manifest;
        let outcomes = &results.outcomes;
        let has_score = results.has_score();
        let reasons = reasons(outcomes);
        let count = |reason: Reason| reasons.get(&reason).copied().unwrap_or(0);
        let detail = Detail::of(results, has_score);
        // A ladder keeps every model near half.
        let is_ladder = manifest.plan.ladder().is_some();
        let score = (has_score && !is_ladder).then(|| results.score_of(outcomes));
        Self {
            benchmark: results.benchmark(),
            model: manifest.model.clone(),
            name: results.name.clone(),
            variant: Variant::of(results),
            out: results.folder.path.display().to_string(),
            tasks: results.expected(),
            answered: outcomes.len(),
            errors: results.expected() - outcomes.len(),
            complete: results.is_complete(),
            sealed: results.is_sealed(),
            control: manifest.is_control(),
            standard: has_score && results.has_our_prompt() && detail.is_standard(results),
            score,
            first_turn_score: score.and_then(|_| first_turn_score(results)),
            conversations: Conversations::of(results),
            ranking: None,
            interval: has_score.then(|| detail.interval(results)).flatten(),
            truncated: count(Reason::Truncated),
            context_overflow: count(Reason::ContextOverflow),
            output_limit: match detail {
                Detail::Reach(_) => ReachDetail::output_limit(results),
                _ => limit_that_cut(outcomes),
            },
            suspected_cut_prompts: outcomes
                .iter()
                .filter(|one| looks_cut(results, one))
                .count(),
            usage: Totals::of(outcomes),
            cost: results.cost,
            cost_per_pass: cost_per_pass(results),
            wasted: results.wasted,
            remarks: remarks(outcomes),
            reasons,
            detail,
        }
    }

    pub fn reach(&self) -> Option<&ReachDetail> {
        if let Detail::Reach(detail) = &self.detail {
            Some(detail)
        } else {
            None
        }
    }

    /// The interval of the score. A reach run has none.
    pub fn score_interval(&self) -> Option<[f64; 2]> {
        let [low, high] = self.interval.filter(|_| self.reach().is_none())?;
        Some([low?, high?])
    }

    /// What a gate is held against: the reach that a run has shown, or else its score.
    pub fn figure(&self) -> Option<f64> {
        match self.reach() {
            Some(detail) => detail.overall.as_ref().map(Reach::at_least),
            None => self.score,
        }
    }

    pub fn overall_reach(&self) -> Option<&Reach> {
        self.reach()?.overall.as_ref()
    }

    /// The headline figure, or why there is none.
    pub fn figure_text(&self) -> String {
        match self.overall_reach() {
            _ if !self.complete => "incomplete".to_owned(),
            _ if self.sealed => "sealed".to_owned(),
            Some(reach) => reach.to_string(),
            None => figure(self.score, 1),
        }
    }

    pub fn interval_text(&self) -> String {
        (self.overall_reach()).map_or_else(|| range(self.score_interval()), Reach::interval_text)
    }

    pub fn cost_of_task(&self) -> Option<f64> {
        Some(self.cost? / self.answered.max(1) as f64)
    }
}

impl Detail {
    fn of(results: &Results, has_score: bool) -> Self {
        match &results.folder.manifest.plan {
            Plan::Edit { .. } => Self::Edit(EditDetail::of(results, has_score)),
            Plan::Reach { .. } => Self::Reach(ReachDetail::of(results, has_score)),
            Plan::Retrieve { retriever, .. } => {
                Self::Retrieval(RetrievalDetail::of(results, retriever))
            }
            Plan::Complete { .. } | Plan::Pipeline { .. } => {
                Self::Lines(LinesDetail::of(results, has_score))
            }
        }
    }

    fn is_standard(&self, results: &Results) -> bool {
        match self {
            Self::Reach(_) => results
                .folder
                .manifest
                .plan
                .ladder()
                .is_some_and(Ladder::is_standard),
            Self::Edit(detail) => detail.runs.iter().all(|run| run.standard),
            Self::Lines(_) | Self::Retrieval(_) => false,
        }
    }

    fn interval(&self, results: &Results) -> Option<OpenInterval> {
        match self {
            Self::Reach(detail) => detail.overall.as_ref().map(Reach::interval),
            Self::Edit(_) | Self::Lines(_) | Self::Retrieval(_) => {
                Some(interval(results).map(Some))
            }
        }
    }
}

fn interval(results: &Results) -> [f64; 2] {
    let by_task = results
        .by_task()
        .map(|(task, mean)| (task.id_across_formats(), mean));
    share_interval(&pooled(by_task)).map(|end| round(end, 2))
}

fn first_turn_score(results: &Results) -> Option<f64> {
    let score = || score_of_those(&results.outcomes, |outcome| outcome.turns() == 1);
    matches!(results.mode(), Mode::Turns { .. }).then(|| round(score(), 2))
}

fn cost_per_pass(results: &Results) -> Option<f64> {
    let passes = results.outcomes.iter().filter(|one| one.passed).count();
    Some(results.cost.filter(|_| passes > 0)? / passes as f64)
}

fn remarks(outcomes: &[Outcome]) -> BTreeMap<Remark, usize> {
    let mut counts = BTreeMap::new();
    for remark in outcomes.iter().flat_map(|outcome| &outcome.remarks) {
        *counts.entry(*remark).or_default() += 1;
    }
    counts
}

fn limit_that_cut(outcomes: &[Outcome]) -> Option<u32> {
    let cut = outcomes
        .iter()
        .filter(|outcome| outcome.reason == Some(Reason::Truncated));
    cut.filter_map(|outcome| outcome.output_limit).max()
}

fn looks_cut(results: &Results, outcome: &Outcome) -> bool {
    let sent = results.prompt_bytes[outcome.task] as u64;
    let counted = outcome.prompt_tokens.unwrap_or(0);
    // With tools, and to an agent, the files are not sent with the prompt.
    results.mode().has_format()
        && counted > 0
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
