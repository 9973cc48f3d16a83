//! The ratio of two reaches.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use repobench_edit::reach::ReachFamily;
use serde::Serialize;

use super::detail::{ReachDetail, ReachFields, overall};
use super::fit::{Bound, OpenInterval, Reach};
use super::view::limit_text;
use crate::conditions::{Difference, differences};
use crate::results::Results;
use crate::table::Table;
use crate::variant::Variant;
use crate::view::View;
use crate::wording::label;

#[derive(Serialize)]
pub struct ReachComparison {
    a: Side,
    b: Side,
    /// The second run's reach over the first's, on the families that both have.
    #[serde(flatten)]
    overall: Ratio,
    families: Vec<FamilyRatio>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    differing_settings: Vec<Difference>,
}

#[derive(Serialize)]
struct Side {
    model: String,
    name: String,
    #[serde(flatten)]
    variant: Variant,
    out: String,
    #[serde(flatten)]
    fields: ReachFields,
    interval: OpenInterval,
    output_limit: Option<u32>,
    #[serde(skip)]
    reach: Reach,
}

#[derive(Serialize)]
struct Ratio {
    ratio: Option<f64>,
    bound: Option<Bound>,
    interval: OpenInterval,
    within_noise: bool,
    #[serde(skip)]
    multiple: Reach,
}

#[derive(Serialize)]
struct FamilyRatio {
    family: ReachFamily,
    #[serde(flatten)]
    ratio: Ratio,
}

impl ReachComparison {
    pub fn of(a: &Results, b: &Results) -> Result<Self> {
        let tasks = a.tasks.iter().chain(&b.tasks);
        let editions = BTreeSet::from_iter(tasks.filter_map(|task| Some(task.reach()?.edition)));
        ensure!(
            editions.len() <= 1,
            "reaches of different editions are not comparable"
        );
        let mut fits = [a, b].map(|results| ReachDetail::of(results, true).families);
        let [in_a, in_b] = fits
            .each_ref()
            .map(|fits| Vec::from_iter(fits.iter().map(|fit| fit.family)));
        for fits in &mut fits {
            fits.retain(|fit| in_a.contains(&fit.family) && in_b.contains(&fit.family));
        }
        let [of_a, of_b] = fits;
        let (reach_a, reach_b) = overall(of_a.iter())
            .zip(overall(of_b.iter()))
            .context("the runs share no family. Give both models the same --family")?;
        let families = of_a.iter().zip(&of_b).map(|(a, b)| FamilyRatio {
            family: a.family,
            ratio: Ratio::of(&a.curve.reach, &b.curve.reach),
        });
        Ok(Self {
            overall: Ratio::of(&reach_a, &reach_b),
            families: families.collect(),
            differing_settings: differences(a, b),
            a: Side::of(a, reach_a),
            b: Side::of(b, reach_b),
        })
    }

    pub fn view(&self) -> View {
        let multiple = &self.overall.multiple;
        let mut notes = vec![self.conclusion().to_owned()];
        notes.extend(self.differing_settings.iter().map(Difference::note));
        if self.a.output_limit != self.b.output_limit {
            notes.push("A higher output limit allows more reasoning, which buys reach.".to_owned());
        }
        let header = [
            "",
            "model",
            "folder",
            "reach",
            "95% interval",
            "output limit",
        ];
        let families = self.families.iter().map(FamilyRatio::row);
        View {
            title: "Two reaches".to_owned(),
            headline: format!(
                "B over A: {multiple} (95% interval {})",
                multiple.interval_text()
            ),
            notes,
            tables: vec![
                Table::new("Runs", header, [self.a.row("A"), self.b.row("B")]),
                Table::new(
                    "By family",
                    ["family", "B over A", "95% interval"],
                    families,
                ),
            ],
        }
    }

    fn conclusion(&self) -> &'static str {
        if self.overall.interval == [None, None] {
            "These runs do not tell the two apart, for their reaches lie beyond the rungs."
        } else if self.overall.within_noise {
            "The difference is within noise: these runs do not tell the two apart. \
             A longer --ladder would narrow the interval."
        } else if self.overall.multiple.figure() > 1.0 {
            "B reaches further, by more than chance would explain."
        } else {
            "A reaches further, by more than chance would explain."
        }
    }
}

impl Side {
    fn of(results: &Results, reach: Reach) -> Self {
        let manifest = &results.folder.manifest;
        Self {
            model: label(&manifest.model, manifest.is_control()),
            name: results.name.clone(),
            variant: Variant::of(results),
            out: results.folder.path.display().to_string(),
            fields: ReachFields::of(&reach),
            interval: reach.interval(),
            output_limit: ReachDetail::output_limit(results),
            reach,
        }
    }

    fn row(&self, name: &str) -> Vec<String> {
        vec![
            name.to_owned(),
            self.name.clone(),
            self.out.clone(),
            self.reach.to_string(),
            self.reach.interval_text(),
            limit_text(self.output_limit),
        ]
    }
}

impl Ratio {
    fn of(a: &Reach, b: &Reach) -> Self {
        let multiple = b.over(a);
        Self {
            ratio: multiple.value(),
            bound: multiple.bound(),
            interval: multiple.interval(),
            within_noise: multiple.may_be(1.0),
            multiple,
        }
    }
}

impl FamilyRatio {
    fn row(&self) -> Vec<String> {
        let multiple = &self.ratio.multiple;
        vec![
            self.family.to_string(),
            multiple.to_string(),
            multiple.interval_text(),
        ]
    }
}
