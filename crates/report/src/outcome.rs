//! What reports keep of an answer, and what several add up to. Its reply is never held.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Add;

use repobench_common::Reason;
use repobench_model::{Answer, Remark, Usage};
use repobench_patch::Rung;
use repobench_run::{Graded, Tally, Verdict};

use crate::facets::Facets;
use crate::statistics::Weighted;

pub struct Outcome {
    /// The task's position in its run.
    pub task: usize,
    pub repeat: u32,
    pub passed: bool,
    pub reason: Option<Reason>,
    pub share: Weighted,
    pub mark: Mark,
    pub remarks: Vec<Remark>,
    pub usage: Usage,
    pub latency_ms: Option<u32>,
    pub output_limit: Option<u32>,
    /// What the provider counted in the first request.
    pub prompt_tokens: Option<u64>,
    pub tally: Option<Box<Tally>>,
}

/// The part of a verdict that only one benchmark has.
pub enum Mark {
    Edit {
        max_points: u32,
        rung: Option<Rung>,
    },
    Line {
        prediction: Box<str>,
        es: f32,
    },
    Rank {
        hits: [f64; 3],
        /// From 1.
        gold_rank: Option<usize>,
    },
    /// Its round has not revealed the answer.
    Sealed,
}

impl Mark {
    fn of(verdict: Verdict, task: &Facets, reply: &str) -> Self {
        match verdict {
            Verdict::Edit(verdict) => Self::Edit {
                max_points: verdict.max_points,
                rung: verdict.rung,
            },
            Verdict::Line(verdict) => Self::Line {
                prediction: verdict.prediction.into(),
                es: verdict.es as f32,
            },
            Verdict::Rank(verdict) => Self::Rank {
                hits: verdict.hits,
                gold_rank: gold_rank(task, reply),
            },
            Verdict::Sealed(_) => Self::Sealed,
        }
    }
}

/// A retriever's reply is its ranking.
fn gold_rank(task: &Facets, reply: &str) -> Option<usize> {
    let gold = task.rank()?.gold;
    let ranking: Vec<usize> = serde_json::from_str(reply).ok()?;
    Some(ranking.iter().position(|&candidate| candidate == gold)? + 1)
}

impl Outcome {
    /// A conversation's usage and latency are the sums over its turns.
    pub(crate) fn of(task: usize, facets: &Facets, repeat: u32, graded: Graded) -> Self {
        let answers: Vec<&Answer> = graded.answers().collect();
        let remarks = answers.iter().flat_map(|answer| &answer.remarks);
        let latencies = answers.iter().filter_map(|answer| answer.latency_ms);
        let usages = answers.iter().map(|answer| answer.usage);
        Self {
            task,
            repeat,
            passed: graded.verdict.passed(),
            reason: graded.verdict.reason(),
            share: Weighted::of(&graded.verdict),
            remarks: Vec::from_iter(BTreeSet::from_iter(remarks.copied())),
            usage: usages.fold(Usage::default(), Add::add),
            latency_ms: latencies
                .reduce(u64::saturating_add)
                .map(|millis| millis as u32),
            output_limit: graded.answer.output_limit,
            prompt_tokens: answers[0].usage.input,
            tally: graded.tally.map(Box::new),
            mark: Mark::of(graded.verdict, facets, &graded.answer.reply),
        }
    }

    pub fn turns(&self) -> u32 {
        self.tally.as_ref().map_or(1, |tally| tally.turns)
    }

    pub fn value(&self) -> f64 {
        self.share.value
    }

    pub fn weight(&self) -> f64 {
        self.share.weight
    }

    pub fn is_sealed(&self) -> bool {
        matches!(self.mark, Mark::Sealed)
    }

    pub fn prediction(&self) -> Option<&str> {
        match &self.mark {
            Mark::Line { prediction, .. } => Some(prediction),
            Mark::Edit { .. } | Mark::Rank { .. } | Mark::Sealed => None,
        }
    }
}

/// From 0 to 100.
pub fn score<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> f64 {
    let mut earned = 0.0;
    let mut total = 0.0;
    for outcome in outcomes {
        earned += outcome.value() * outcome.weight();
        total += outcome.weight();
    }
    100.0 * earned / f64::max(total, 1.0)
}

/// The score if only the answers that `count` could earn points.
pub fn score_of_those(outcomes: &[Outcome], count: impl Fn(&Outcome) -> bool) -> f64 {
    let counted = outcomes.iter().filter(|outcome| count(outcome));
    let earned = counted.fold(0.0, |sum, outcome| sum + outcome.value() * outcome.weight());
    100.0 * earned / outcomes.iter().map(Outcome::weight).sum::<f64>()
}

pub fn passes(outcomes: &[&Outcome]) -> usize {
    outcomes.iter().filter(|outcome| outcome.passed).count()
}

pub fn reasons<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> BTreeMap<Reason, usize> {
    let mut counts = BTreeMap::new();
    for reason in outcomes.into_iter().filter_map(|outcome| outcome.reason) {
        *counts.entry(reason).or_default() += 1;
    }
    counts
}

pub fn by_frequency(reasons: &BTreeMap<Reason, usize>) -> Vec<(&Reason, &usize)> {
    let mut reasons = Vec::from_iter(reasons);
    reasons.sort_by_key(|(_, tasks)| Reverse(**tasks));
    reasons
}

/// The sum of one kind of token, or `None` if no answer has a count.
pub fn total_tokens<'a>(
    outcomes: impl IntoIterator<Item = &'a Outcome>,
    count: fn(&Usage) -> Option<u64>,
) -> Option<u64> {
    let counts = outcomes
        .into_iter()
        .filter_map(|outcome| count(&outcome.usage));
    counts.reduce(u64::saturating_add)
}
