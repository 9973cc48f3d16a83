//! What a run would ask, and what that would cost.

use std::collections::HashMap;

use anyhow::Result;
use repobench_edit::reach::Ladder;
use repobench_model::{Settings, Usage, tokens};
use serde::Serialize;

use crate::manifest::Manifest;
use crate::planning::{TaskSink, make_tasks};
use crate::task::Task;

#[derive(Serialize)]
pub struct Estimate {
    pub model: String,
    /// For a ladder, the most.
    #[serde(flatten)]
    pub load: Load,
    #[serde(flatten)]
    pub range: Option<LadderRange>,
}

/// What a ladder asks depends on how far the model gets.
#[derive(Serialize)]
pub struct LadderRange {
    pub least: Load,
    pub cost_range: Option<[f64; 2]>,
}

#[derive(Serialize, Default, Clone, Copy)]
pub struct Load {
    pub requests: u64,
    pub input_tokens: u64,
    pub largest_prompt_tokens: u64,
    /// Of the reference replies, on top of which comes reasoning; or the output limit.
    pub output_tokens: u64,
    pub cost: Option<f64>,
}

pub fn estimate(manifest: &Manifest) -> Result<Estimate> {
    let model = manifest.model.clone();
    let settings = manifest.settings.as_ref();
    let Some(ladder) = manifest.plan.ladder() else {
        let mut once = Load::default();
        make_tasks(manifest, &mut once)?;
        let load = once.times(manifest.repeats.into()).priced(settings);
        return Ok(Estimate {
            model,
            load,
            range: None,
        });
    };
    let least = climb(ladder, false).priced(settings);
    let mut most = climb(ladder, true);
    if let Some(limit) = settings.and_then(Settings::output_limit) {
        most.output_tokens = most.requests * u64::from(limit);
    }
    let most = most.priced(settings);
    let cost_range = least.cost.zip(most.cost).map(Into::into);
    Ok(Estimate {
        model,
        load: most,
        range: Some(LadderRange { least, cost_range }),
    })
}

/// The load of a model that passes every task, or none. One task stands for its family's rung.
fn climb(ladder: &Ladder, passes: bool) -> Load {
    let mut by_rung = HashMap::new();
    let mut load = Load::default();
    for slot in ladder.slots(|_| Some(passes)) {
        let rung = by_rung.entry((slot.family, slot.steps));
        load.add(*rung.or_insert_with(|| Load::of(&Task::Reach(slot.generate()))));
    }
    load
}

impl Load {
    fn of(task: &Task) -> Self {
        let Some(request) = task.request() else {
            return Self::default();
        };
        let input_tokens = tokens::estimate(&request.prompt.text()) as u64;
        Self {
            requests: 1,
            input_tokens,
            largest_prompt_tokens: input_tokens,
            output_tokens: tokens::estimate(&request.reference) as u64,
            cost: None,
        }
    }

    fn add(&mut self, other: Self) {
        self.requests += other.requests;
        self.input_tokens += other.input_tokens;
        self.largest_prompt_tokens = self.largest_prompt_tokens.max(other.largest_prompt_tokens);
        self.output_tokens += other.output_tokens;
    }

    fn times(self, repeats: u64) -> Self {
        Self {
            requests: repeats * self.requests,
            input_tokens: repeats * self.input_tokens,
            output_tokens: repeats * self.output_tokens,
            ..self
        }
    }

    fn priced(self, settings: Option<&Settings>) -> Self {
        let usage = Usage {
            input: Some(self.input_tokens),
            output: Some(self.output_tokens),
            ..Usage::default()
        };
        let prices = settings.and_then(Settings::prices);
        Self {
            cost: prices.and_then(|prices| prices.of(usage)),
            ..self
        }
    }
}

impl TaskSink for Load {
    fn wants_ranking(&self, _: &str) -> bool {
        false
    }

    fn take(&mut self, task: Task, _: Option<Vec<usize>>) -> Result<()> {
        self.add(Self::of(&task));
        Ok(())
    }
}
