//! The figures of a reach run.

use std::collections::BTreeMap;

use repobench_common::{Reason, round};
use repobench_edit::reach::{ReachFamily, Slip};
use repobench_model::Settings;
use serde::{Deserialize, Serialize, Serializer};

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

/// One task of a reach run, as far as the fit reads it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Trial {
    pub family: ReachFamily,
    pub steps: u32,
    pub passed: bool,
}

impl Trial {
    pub fn all_of(results: &Results) -> impl Iterator<Item = Self> {
        results.outcomes.iter().filter_map(|outcome| {
            let task = results.tasks[outcome.task].reach()?;
            Some(Self {
                family: task.family,
                steps: task.steps,
                passed: outcome.passed,
            })
        })
    }

    /// The reach that they show together. `None` if there are none.
    pub fn fit(trials: impl Iterator<Item = Self>) -> Option<Reach> {
        overall(fit_families(trials).iter())
    }
}

impl ReachDetail {
    pub fn of(results: &Results, has_score: bool) -> Self {
        let rungs = rungs(results);
        let families = if has_score {
            fit_families(Trial::all_of(results))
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

fn fit_families(trials: impl Iterator<Item = Trial>) -> Vec<FamilyReach> {
    let mut tallies: BTreeMap<ReachFamily, BTreeMap<u32, Tally>> = BTreeMap::new();
    for Trial {
        family,
        steps,
        passed,
    } in trials
    {
        let rung = tallies.entry(family).or_default().entry(steps);
        let tally = rung.or_insert(Tally {
            steps,
            asked: 0,
            passed: 0,
        });
        tally.asked += 1;
        tally.passed += usize::from(passed);
    }
    let fitted = |(family, tallies): (_, BTreeMap<_, _>)| {
        Some(FamilyReach {
            family,
            curve: Curve::fit(&Vec::from_iter(tallies.into_values()))?,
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
