//! The figures of an edit run.

use std::collections::BTreeMap;

use repobench_common::{Reason, round};
use repobench_patch::{Format, Rung};
use serde::Serialize;
use strum::{Display, VariantArray};

use crate::facets::{EditFacets, Facets};
use crate::outcome::{Mark, Outcome, passes, reasons, score, score_of_those, total_tokens};
use crate::results::{PassScore, Results};
use crate::wording::NaturalName;

#[derive(Serialize)]
pub struct EditDetail {
    /// Counting only replies whose every search text matched exactly.
    pub strict_score: Option<f64>,
    pub runs: Vec<RunScore>,
    pub by: BTreeMap<Facet, Vec<Slice>>,
}

#[derive(Serialize)]
pub struct RunScore {
    pub seed: u64,
    pub repeat: u32,
    pub format: Format,
    pub score: f64,
    pub standard: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Display, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Facet {
    Difficulty,
    Family,
    Format,
    Language,
    Repository,
    Scale,
}

#[derive(Serialize)]
pub struct Slice {
    pub name: String,
    pub tasks: usize,
    pub passed: usize,
    pub score: f64,
    pub output_tokens: Option<u64>,
    pub reasons: BTreeMap<Reason, usize>,
}

impl EditDetail {
    pub fn of(results: &Results, has_score: bool) -> Self {
        let passes = if has_score {
            results.passes()
        } else {
            Vec::new()
        };
        Self {
            strict_score: (has_score && results.mode().has_format())
                .then(|| strict_score(&results.outcomes)),
            runs: passes.into_iter().map(RunScore::of).collect(),
            by: Facet::VARIANTS
                .iter()
                .filter(|facet| facet.applies_to(results) && !results.is_sealed())
                .map(|&facet| (facet, facet.slices(results)))
                .collect(),
        }
    }
}

fn strict_score(outcomes: &[Outcome]) -> f64 {
    let is_exact = |outcome: &Outcome| {
        matches!(
            outcome.mark,
            Mark::Edit {
                rung: Some(Rung::Exact),
                ..
            }
        )
    };
    round(score_of_those(outcomes, is_exact), 2)
}

impl RunScore {
    fn of(
        PassScore {
            pass,
            score,
            is_standard,
        }: PassScore,
    ) -> Self {
        Self {
            seed: pass.seed,
            repeat: pass.repeat,
            format: pass.format,
            score: round(score, 2),
            standard: is_standard,
        }
    }
}

impl Facet {
    fn of(self, task: &EditFacets) -> NaturalName {
        match self {
            Self::Difficulty => NaturalName::of(task.difficulty),
            Self::Family => NaturalName::of(task.family),
            Self::Format => NaturalName::of(task.format),
            Self::Language => NaturalName::of(task.language),
            Self::Repository => NaturalName::of(task.source.as_deref().unwrap_or("generated")),
            Self::Scale => NaturalName::of(task.scale),
        }
    }

    fn applies_to(self, results: &Results) -> bool {
        let mut tasks = results.tasks.iter().filter_map(Facets::edit);
        match self {
            Self::Format => results.mode().has_format(),
            Self::Repository => tasks.any(|task| task.source.is_some()),
            Self::Difficulty | Self::Family | Self::Language | Self::Scale => true,
        }
    }

    fn slices(self, results: &Results) -> Vec<Slice> {
        let groups = results.grouped(|task, _| Some(self.of(task.edit()?)));
        groups
            .into_iter()
            .map(|(key, outcomes)| Slice::of(key.name, &outcomes))
            .collect()
    }
}

impl Slice {
    fn of(name: String, outcomes: &[&Outcome]) -> Self {
        let each = || outcomes.iter().copied();
        Self {
            name,
            tasks: outcomes.len(),
            passed: passes(outcomes),
            score: round(score(each()), 2),
            output_tokens: total_tokens(each(), |usage| usage.output),
            reasons: reasons(each()),
        }
    }
}
