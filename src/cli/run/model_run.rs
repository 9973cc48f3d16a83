//! The options of any run that asks a model, and its estimate.

use std::path::Path;

use anyhow::Result;
use repobench_model::Settings;
use repobench_report::{Table, dollars};
use repobench_run::{Attempt, Estimate, Manifest, Plan, estimate};

use super::launch::Launch;
use crate::cli::config::ModelChoice;
use crate::cli::output::{Status, print, print_one_or_all};

#[derive(clap::Args)]
#[command(next_help_heading = "Run")]
pub struct ModelRun {
    /// A few small tasks, to see that things work
    #[arg(long)]
    pub quick: bool,
    /// Ask each task this many times
    #[arg(long, value_name = "K", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=10_000))]
    repeats: u32,
    /// Estimate tokens and cost, and ask nothing
    #[arg(long)]
    dry_run: bool,
    /// Stop, resumably, once each model's run has cost this many US dollars
    #[arg(long, value_name = "USD")]
    max_cost: Option<f64>,
    #[command(flatten)]
    pub launch: Launch,
    #[command(flatten)]
    pub models: ModelChoice,
}

impl ModelRun {
    pub fn manifest(&self, plan: Plan, settings: Settings, quick_limit: Option<usize>) -> Manifest {
        Manifest {
            repeats: self.repeats,
            quick: self.quick,
            limit: quick_limit.filter(|_| self.quick),
            ..Manifest::new(plan, settings.label(), Some(settings))
        }
    }

    pub fn start(&self, manifests: Vec<Manifest>, export: Option<&Path>) -> Result<Status> {
        if self.dry_run {
            self.print_estimates(manifests)?;
            return Ok(Status::Done);
        }
        for settings in manifests
            .iter()
            .filter_map(|manifest| manifest.settings.as_ref())
        {
            settings.check_cost_is_known(self.max_cost)?;
        }
        let attempt = Attempt {
            max_cost: self.max_cost,
            ..Attempt::default()
        };
        self.launch.start(manifests, attempt, export)
    }

    fn print_estimates(&self, manifests: Vec<Manifest>) -> Result<()> {
        let mut estimates = Vec::new();
        for manifest in manifests {
            estimates.push(estimate(&self.launch.narrowed(manifest))?);
        }
        if self.launch.json {
            return print_one_or_all(&estimates);
        }
        let header = [
            "model",
            "requests",
            "input tokens",
            "largest prompt",
            "output tokens",
            "cost",
        ];
        print(&Table::new("Estimate", header, estimates.iter().map(estimate_row)).terminal())?;
        print(
            "Counted with GPT-4's tokenizer. The output is that of the reference replies; \
             reasoning comes on top.\n",
        )
    }
}

fn estimate_row(estimate: &Estimate) -> Vec<String> {
    vec![
        estimate.model.clone(),
        estimate.requests.to_string(),
        estimate.input_tokens.to_string(),
        estimate.largest_prompt_tokens.to_string(),
        estimate.output_tokens.to_string(),
        dollars(estimate.cost),
    ]
}
