//! The figures of a reach run.

use std::collections::BTreeMap;

use repobench_common::{Reason, round};
use repobench_edit::reach::{ReachFamily, Slip};
use repobench_model::Settings;
use serde::{Serialize, Serializer};

use super::fit::{Bound, Curve, OpenInterval, Reach, Tally};
use crate::outcome::{Outcome, passes};
use crate::results::Results;

#[derive(Serialize)]
pub struct ReachDetail {
    /// `None` while the run is incomplete.
    #[serde(flatten, serialize_with = "serialize_overall")]
    pub overall: Option<Reach>,
    pub is_ladder: bool,
    pub families: Vec<FamilyReach>,
    pub rungs: Vec<Rung>,
    pub failures: Failures,
    pub slips: Vec<ExplainedSlip>,
}

pub struct FamilyReach {
    pub family: ReachFamily,
    pub curve: Curve,
}

#[derive(Serialize)]
pub struct Rung {
    pub family: ReachFamily,
    pub steps: u32,
    pub asked: usize,
    pub passed: usize,
    #[serde(flatten)]
    pub failures: Failures,
}

#[derive(Serialize, Default)]
pub struct Failures {
    /// The reply applied, and its result is wrong.
    pub slipped: usize,
    pub not_applied: usize,
    /// It ran out of output tokens.
    pub truncated: usize,
    pub context_overflow: usize,
}

#[derive(Serialize)]
pub struct ExplainedSlip {
    pub id: String,
    #[serde(flatten)]
    pub slip: Slip,
}

impl ReachDetail {
    pub fn of(results: &Results, has_score: bool) -> Self {
        let rungs = rungs(results);
        let families = if has_score {
            fit_families(&rungs)
        } else {
            Vec::new()
        };
        Self {
            overall: overall(families.iter()),
            is_ladder: results.folder.manifest.plan.ladder().is_some(),
            families,
            rungs,
            failures: Failures::among(&results.outcomes),
            slips: results
                .outcomes
                .iter()
                .filter_map(|one| explained(results, one))
                .collect(),
        }
    }

    /// The limit in force, for reasoning buys reach.
    pub fn output_limit(results: &Results) -> Option<u32> {
        let sent = results
            .outcomes
            .iter()
            .filter_map(|outcome| outcome.output_limit)
            .max();
        sent.or_else(|| {
            results
                .folder
                .manifest
                .settings
                .as_ref()
                .and_then(Settings::output_limit)
        })
    }
}

pub fn overall<'a>(families: impl Iterator<Item = &'a FamilyReach>) -> Option<Reach> {
    Reach::overall(&Vec::from_iter(families.map(|family| &family.curve.reach)))
}

fn rungs(results: &Results) -> Vec<Rung> {
    let groups = results.grouped(|task, _| task.reach().map(|task| (task.family, task.steps)));
    let rungs = groups.into_iter().map(|((family, steps), outcomes)| Rung {
        family,
        steps,
        asked: outcomes.len(),
        passed: passes(&outcomes),
        failures: Failures::among(outcomes),
    });
    rungs.collect()
}

fn fit_families(rungs: &[Rung]) -> Vec<FamilyReach> {
    let mut tallies: BTreeMap<ReachFamily, Vec<Tally>> = BTreeMap::new();
    for &Rung {
        family,
        steps,
        asked,
        passed,
        ..
    } in rungs
    {
        tallies.entry(family).or_default().push(Tally {
            steps,
            asked,
            passed,
        });
    }
    let fitted = |(family, tallies): (_, Vec<_>)| {
        Some(FamilyReach {
            family,
            curve: Curve::fit(&tallies)?,
        })
    };
    tallies.into_iter().filter_map(fitted).collect()
}

fn explained(results: &Results, outcome: &Outcome) -> Option<ExplainedSlip> {
    let slip = results.slips.get(&(outcome.task, outcome.repeat))?.clone();
    Some(ExplainedSlip {
        id: results.tasks[outcome.task].id().to_owned(),
        slip,
    })
}

impl Failures {
    fn among<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> Self {
        let mut failures = Self::default();
        for reason in outcomes.into_iter().filter_map(|outcome| outcome.reason) {
            *failures.count_of(reason) += 1;
        }
        failures
    }

    fn count_of(&mut self, reason: Reason) -> &mut usize {
        match reason {
            Reason::WrongFile
            | Reason::BrokenSyntax
            | Reason::Collateral
            | Reason::Incomplete
            | Reason::WrongChange => &mut self.slipped,
            Reason::Truncated | Reason::OutOfTurns => &mut self.truncated,
            Reason::ContextOverflow => &mut self.context_overflow,
            _ => &mut self.not_applied,
        }
    }
}

/// A reach as JSON shows it. `reach` is null where only a `bound` is known.
#[derive(Serialize, Default)]
pub struct ReachFields {
    reach: Option<f64>,
    bound: Option<Bound>,
    reach_text: Option<String>,
}

impl ReachFields {
    pub fn of(reach: &Reach) -> Self {
        Self {
            reach: reach.value(),
            bound: reach.bound(),
            reach_text: Some(reach.to_string()),
        }
    }
}

fn serialize_overall<S: Serializer>(reach: &Option<Reach>, out: S) -> Result<S::Ok, S::Error> {
    reach
        .as_ref()
        .map(ReachFields::of)
        .unwrap_or_default()
        .serialize(out)
}

#[derive(Serialize)]
struct FamilyFields {
    family: ReachFamily,
    #[serde(flatten)]
    reach: ReachFields,
    interval: OpenInterval,
    slope: f64,
}

impl Serialize for FamilyReach {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let fields = FamilyFields {
            family: self.family,
            reach: ReachFields::of(&self.curve.reach),
            interval: self.curve.reach.interval(),
            slope: round(self.curve.slope, 2),
        };
        fields.serialize(out)
    }
}
