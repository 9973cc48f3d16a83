//! What a run would ask, and what that would cost.

use anyhow::Result;
use repobench_model::{Settings, Usage, tokens};
use serde::Serialize;

use crate::manifest::Manifest;
use crate::planning::{TaskSink, make_tasks};
use crate::task::Task;

#[derive(Serialize, Default)]
pub struct Estimate {
    pub model: String,
    pub requests: u64,
    pub input_tokens: u64,
    pub largest_prompt_tokens: u64,
    /// Of the reference replies. Reasoning comes on top.
    pub output_tokens: u64,
    pub cost: Option<f64>,
}

pub fn estimate(manifest: &Manifest) -> Result<Estimate> {
    let mut estimate = Estimate {
        model: manifest.model.clone(),
        ..Estimate::default()
    };
    make_tasks(manifest, &mut estimate)?;
    let repeats = u64::from(manifest.repeats);
    estimate.requests *= repeats;
    estimate.input_tokens *= repeats;
    estimate.output_tokens *= repeats;
    let usage = Usage {
        input: Some(estimate.input_tokens),
        output: Some(estimate.output_tokens),
        ..Usage::default()
    };
    let prices = manifest.settings.as_ref().and_then(Settings::prices);
    estimate.cost = prices.and_then(|prices| prices.of(usage));
    Ok(estimate)
}

impl TaskSink for Estimate {
    fn wants_ranking(&self, _: &str) -> bool {
        false
    }

    fn take(&mut self, task: Task, _: Option<Vec<usize>>) -> Result<()> {
        if let Some(request) = task.request() {
            let input = tokens::estimate(&request.prompt.text()) as u64;
            self.requests += 1;
            self.input_tokens += input;
            self.largest_prompt_tokens = self.largest_prompt_tokens.max(input);
            self.output_tokens += tokens::estimate(&request.reference) as u64;
        }
        Ok(())
    }
}
