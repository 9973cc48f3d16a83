//! The figures of a retrieval run.

use repobench_common::round;
use repobench_completion::retrieve::RetrieverOptions;
use serde::Serialize;

use crate::outcome::{Mark, Outcome};
use crate::results::Results;

#[derive(Serialize)]
pub struct RetrievalDetail {
    pub subsets: Vec<Subset>,
    pub skipped: usize,
    pub retriever: RetrieverOptions,
}

#[derive(Serialize)]
pub struct Subset {
    pub setting: String,
    pub difficulty: String,
    pub rows: usize,
    #[serde(rename = "acc@1")]
    pub first: f64,
    #[serde(rename = "acc@3")]
    pub top_three: f64,
    #[serde(rename = "acc@5")]
    pub top_five: f64,
}

impl RetrievalDetail {
    pub fn overall_in_first_three_and_five(&self) -> [f64; 2] {
        let rows: usize = self.subsets.iter().map(|subset| subset.rows).sum();
        let mean = |figure: fn(&Subset) -> f64| {
            let weighted = self
                .subsets
                .iter()
                .map(|subset| figure(subset) * subset.rows as f64);
            weighted.sum::<f64>() / rows as f64
        };
        [
            mean(|subset| subset.top_three),
            mean(|subset| subset.top_five),
        ]
    }

    pub fn of(results: &Results, retriever: &RetrieverOptions) -> Self {
        let groups = results.grouped(|task, _| {
            let task = task.rank()?;
            Some((task.setting.to_string(), task.difficulty.to_string()))
        });
        let subsets = groups
            .into_iter()
            .map(|((setting, difficulty), outcomes)| Subset {
                setting,
                difficulty,
                rows: outcomes.len(),
                first: accuracy(&outcomes, 0),
                top_three: accuracy(&outcomes, 1),
                top_five: accuracy(&outcomes, 2),
            });
        let prepared = results.folder.manifest.prepared.as_ref();
        Self {
            subsets: subsets.collect(),
            skipped: prepared.map_or(0, |prepared| prepared.skipped),
            retriever: retriever.clone(),
        }
    }
}

fn accuracy(outcomes: &[&Outcome], cutoff: usize) -> f64 {
    let mut sum = 0.0;
    for outcome in outcomes {
        if let Mark::Rank { hits, .. } = outcome.mark {
            sum += hits[cutoff];
        }
    }
    round(100.0 * sum / outcomes.len() as f64, 3)
}
