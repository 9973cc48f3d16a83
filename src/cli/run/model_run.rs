//! The options of any run that asks a model, and its estimate.

use std::path::Path;

use anyhow::Result;
use repobench_model::{Provider, Settings};
use repobench_report::{Table, dollars};
use repobench_run::{Attempt, Benchmark, EditSource, Estimate, Load, Manifest, Plan, estimate};

use super::launch::Launch;
use crate::cli::config::ModelChoice;
use crate::cli::output::{Status, print, print_one_or_all, wrong_usage};

const BASIS: &str = "The output is that of the reference replies; reasoning comes on top.";
const BASIS_OF_RANGE: &str = "At the low end the model fails at once, with short replies. At the \
    high end it climbs to the top and fills its output limit each time. --max-cost sets a ceiling.";
const BASIS_OF_TURNS: &str = "It is for a model that reads only the files to change, and gets all \
    edits right at once. Each further turn sends the conversation again, so expect several times \
    as much. --max-cost sets a ceiling.";
/// The embedded model writes about ten tokens a second.
const QUICK_LOCAL_OUTPUT: u32 = 160;

#[derive(clap::Args)]
#[command(next_help_heading = "Run")]
pub struct ModelRun {
    /// A few small tasks, to see that things work
    #[arg(long)]
    pub quick: bool,
    /// Ask each task this many times
    #[arg(long, value_name = "K", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=10_000))]
    pub repeats: u32,
    /// Estimate tokens and cost, and ask nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Stop, resumably, once each model's run has cost this many US dollars
    #[arg(long, value_name = "USD")]
    max_cost: Option<f64>,
    #[command(flatten)]
    pub launch: Launch,
    #[command(flatten)]
    pub models: ModelChoice,
}

impl ModelRun {
    pub fn shorten_quick_replies(&self, settings: &mut Settings) {
        if self.quick && settings.is(Provider::Local) {
            settings.max_output_tokens.get_or_insert(QUICK_LOCAL_OUTPUT);
        }
    }

    pub fn manifest(&self, plan: Plan, settings: Settings, quick_limit: Option<usize>) -> Manifest {
        Manifest {
            repeats: self.repeats,
            quick: self.quick,
            limit: quick_limit.filter(|_| self.quick),
            ..Manifest::new(plan, settings.label(), Some(settings))
        }
    }

    pub fn start(&self, manifests: Vec<Manifest>, export: Option<&Path>) -> Result<Status> {
        manifests.iter().for_each(check_control_fits);
        manifests.iter().for_each(check_agent_fits);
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
        let is_one_reply = manifests
            .iter()
            .all(|manifest| manifest.setup.mode.is_one_reply());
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
        let is_range = estimates.iter().any(|estimate| estimate.range.is_some());
        let basis = match (is_one_reply, is_range) {
            (false, _) => BASIS_OF_TURNS,
            (true, true) => BASIS_OF_RANGE,
            (true, false) => BASIS,
        };
        print(&format!("Counted with GPT-4's tokenizer. {basis}\n"))
    }
}

/// A file's tasks may be of either benchmark.
fn check_control_fits(manifest: &Manifest) {
    let may_have_steps = matches!(
        manifest.plan,
        Plan::Reach { .. }
            | Plan::Edit {
                source: EditSource::File(_),
                ..
            }
    );
    if !may_have_steps
        && manifest
            .settings
            .as_ref()
            .is_some_and(Settings::needs_reach_tasks)
    {
        wrong_usage("control/slip-P slips at the steps of a reach task. Use it with `run reach`");
    }
}

fn check_agent_fits(manifest: &Manifest) {
    let is_agent = manifest
        .settings
        .as_ref()
        .is_some_and(|settings| settings.is(Provider::Agent));
    match manifest.plan.benchmark() {
        Benchmark::Reach if is_agent => wrong_usage(
            "reach takes no agent, which could run the log as a program. Use `run edit`",
        ),
        Benchmark::Complete | Benchmark::Pipeline if is_agent => wrong_usage(
            "an agent edits files, so it is for `run edit`. For a program that prints a reply, use cmd/NAME",
        ),
        _ => {}
    }
}

fn estimate_row(estimate: &Estimate) -> Vec<String> {
    let most = cells(&estimate.load);
    let least = estimate
        .range
        .as_ref()
        .map_or(most.clone(), |range| cells(&range.least));
    let spans = least
        .into_iter()
        .zip(most)
        .map(|(least, most)| span(least, most));
    std::iter::once(estimate.model.clone())
        .chain(spans)
        .collect()
}

fn span(least: String, most: String) -> String {
    if least == most {
        most
    } else {
        format!("{least} to {most}")
    }
}

fn cells(load: &Load) -> [String; 5] {
    [
        load.requests.to_string(),
        load.input_tokens.to_string(),
        load.largest_prompt_tokens.to_string(),
        load.output_tokens.to_string(),
        dollars(load.cost),
    ]
}
