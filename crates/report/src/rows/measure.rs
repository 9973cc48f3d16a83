//! What is measured of a row, and what rows are grouped by.

use repobench_completion::metrics::{Scores, Similarity, Tally};
use repobench_run::Benchmark;
use serde::Serialize;
use std::collections::BTreeMap;
use strum::Display;

use crate::facets::Facets;
use crate::outcome::{Mark, Outcome};
use crate::results::Results;
use crate::statistics::mean;
use crate::wording::NaturalName;

#[derive(Clone, Copy, PartialEq, Display, Serialize)]
pub enum Metric {
    #[strum(to_string = "EM")]
    #[serde(rename = "em")]
    Em,
    #[strum(to_string = "ES")]
    #[serde(rename = "es")]
    Es,
    #[strum(to_string = "acc@1")]
    #[serde(rename = "acc@1")]
    First,
    #[strum(to_string = "acc@3")]
    #[serde(rename = "acc@3")]
    TopThree,
    #[strum(to_string = "acc@5")]
    #[serde(rename = "acc@5")]
    TopFive,
}

impl Metric {
    pub fn all_of(benchmark: Benchmark) -> &'static [Self] {
        match benchmark {
            Benchmark::Retrieve => &[Self::First, Self::TopThree, Self::TopFive],
            Benchmark::Complete | Benchmark::Pipeline => &[Self::Em, Self::Es],
            Benchmark::Edit | Benchmark::Reach => &[],
        }
    }

    /// The mean over the answers, from 0 to 1.
    pub fn share(self, outcomes: &[&Outcome]) -> f64 {
        let of = |outcome: &&Outcome| match (self, &outcome.mark) {
            (Self::Es, Mark::Line { es, .. }) => f64::from(*es) / 100.0,
            (Self::TopThree, Mark::Rank { hits, .. }) => hits[1],
            (Self::TopFive, Mark::Rank { hits, .. }) => hits[2],
            _ => outcome.value(),
        };
        mean(&Vec::from_iter(outcomes.iter().map(of)))
    }

    /// From 0 to 100, and rounded by setting as a run's own report is.
    pub fn figure(self, results: &Results, outcomes: &[&Outcome]) -> f64 {
        let Some(rules) = results.tasks[outcomes[0].task]
            .line()
            .map(|task| task.rules)
        else {
            return 100.0 * self.share(outcomes);
        };
        let mut by_setting: BTreeMap<String, Tally> = BTreeMap::new();
        for outcome in outcomes {
            if let (Some(task), Mark::Line { es, .. }) =
                (results.tasks[outcome.task].line(), &outcome.mark)
            {
                let tally = by_setting.entry(task.setting.to_string()).or_default();
                tally.add(&Tally::of_verdict(outcome.passed, f64::from(*es)));
            }
        }
        let overall = Scores::of(&by_setting, Similarity::default_of(rules), rules).overall;
        if self == Self::Em {
            overall.em
        } else {
            overall.es
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Display, Serialize)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Facet {
    Setting,
    Difficulty,
    Level,
    Language,
    Repository,
}

impl Facet {
    pub fn of(self, task: &Facets) -> NaturalName {
        let value = match self {
            Self::Repository => task.origin().map(|(repository, _)| repository.to_owned()),
            _ => {
                let own = self.to_string();
                task.named()
                    .into_iter()
                    .find(|(name, _)| *name == own)
                    .map(|(_, value)| value)
            }
        };
        NaturalName::of(
            value
                .filter(|value| !value.is_empty())
                .as_deref()
                .unwrap_or("unknown"),
        )
    }
}

/// The values of these facets.
pub fn key_of(facets: &[Facet], task: &Facets) -> Vec<NaturalName> {
    facets.iter().map(|facet| facet.of(task)).collect()
}

pub fn named(facets: &[Facet], key: &[NaturalName]) -> BTreeMap<Facet, String> {
    facets
        .iter()
        .copied()
        .zip(key.iter().map(|value| value.name.clone()))
        .collect()
}
