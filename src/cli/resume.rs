//! The commands that take a stored run further.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use repobench_model::{Model, Provider, Settings, block_on};
use repobench_report::Results;
use repobench_run::{Attempt, Benchmark, RunFolder, execute, merge, regrade};

use super::conclusion::{AttemptEnd, conclude};
use super::gate::Gate;
use super::output::{Status, print_json, tell, wrong_usage};
use super::submit::hand_in_if_due;

/// The settings that shape a reply, and so cannot change within a run.
const FIXED: [&str; 5] = ["api", "effort", "temperature", "top_p", "extra_body"];

#[derive(clap::Args)]
#[command(after_help = "Example:\n  repobench resume runs/NAME --max-output-tokens 64000")]
#[command(mut_args = hide_if_fixed)]
pub struct Resume {
    /// The run's folder
    run: PathBuf,
    /// Ask again where the output limit, the context or an agent's time limit cut an answer short. A
    /// new --max-output-tokens or --context implies it
    #[arg(long)]
    retry_limited: bool,
    /// Stop once the run has cost this many US dollars in all
    #[arg(long, value_name = "USD")]
    max_cost: Option<f64>,
    #[command(flatten)]
    result: Outcome,
    #[command(flatten)]
    settings: Settings,
}

fn hide_if_fixed(flag: clap::Arg) -> clap::Arg {
    if FIXED.contains(&flag.get_id().as_str()) {
        flag.hide(true)
    } else {
        flag
    }
}

fn shape_replies_alike(a: &Settings, b: &Settings) -> bool {
    a.api == b.api
        && a.effort == b.effort
        && a.temperature == b.temperature
        && a.top_p == b.top_p
        && a.extra_body == b.extra_body
}

/// What is made of the run's result.
#[derive(clap::Args)]
struct Outcome {
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    gate: Gate,
}

impl Outcome {
    fn finish(&self, path: &Path, end: &AttemptEnd) -> Result<Status> {
        self.gate.guard(self.show(path, end))
    }

    fn show(&self, path: &Path, end: &AttemptEnd) -> Result<Status> {
        let summary = conclude(path, end, self.json)?.summary;
        if self.json {
            print_json(&summary)?;
        }
        Ok(self.gate.status_of(&[summary]))
    }
}

impl Resume {
    pub fn execute(self) -> Result<Status> {
        let mut folder = RunFolder::reopen(&self.run)?;
        ensure!(
            !folder.manifest.has_brought_replies() || Results::load(&self.run)?.is_complete(),
            "this run's replies came from a file, so there is no model to ask. {}",
            folder.how_to_finish()
        );

        let has_new_limit =
            self.settings.max_output_tokens.is_some() || self.settings.context.is_some();
        let attempt = Attempt {
            max_cost: self.max_cost,
            retries_limited: self.retry_limited || has_new_limit,
        };
        if attempt.retries_limited && folder.manifest.plan.benchmark() == Benchmark::Reach {
            wrong_usage(
                "--max-output-tokens, --context and --retry-limited do not apply to a reach run: \
                 a reach holds for one limit, and for one try at each task. Start a new run",
            );
        }
        let model = self.reconnect(&mut folder)?;
        let end = AttemptEnd {
            stop: execute(&mut folder, model.as_ref(), attempt)?,
            had_cost_limit: self.max_cost.is_some(),
        };
        if folder.manifest.plan.round().is_some() {
            hand_in_if_due(&Results::load(&self.run)?)?;
        }
        self.result.finish(&self.run, &end)
    }

    /// Connects with the stored settings under the given ones, and stores the result.
    fn reconnect(&self, folder: &mut RunFolder) -> Result<Option<Model>> {
        let Some(stored) = &folder.manifest.settings else {
            return Ok(None);
        };
        let settings = self.settings.or(stored)?;
        if !shape_replies_alike(&settings, stored) {
            wrong_usage(
                "--api, --effort, --temperature, --top-p and --extra-body cannot change \
                 within a run. Start a new one",
            );
        }
        let swaps_agent = settings.is(Provider::Agent) && settings.command != stored.command;
        if swaps_agent && !folder.state(|_, _| Ok(()))?.answers().is_empty() {
            wrong_usage(
                "the command is the agent, and cannot change once it has answered. Start a new run",
            );
        }
        settings.check_cost_is_known(self.max_cost)?;
        let model = block_on(Model::connect(&settings))?;
        folder.manifest.parameters = model.parameters();
        folder.manifest.settings = Some(settings);
        folder.save_manifest()?;
        Ok(Some(model))
    }
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  repobench regrade runs/NAME")]
pub struct Regrade {
    /// The run's folder
    run: PathBuf,
    #[command(flatten)]
    result: Outcome,
}

impl Regrade {
    pub fn execute(self) -> Result<Status> {
        let changed = regrade(&RunFolder::reopen(&self.run)?)?;
        tell(&format!("{changed} verdicts changed"));
        self.result.finish(&self.run, &AttemptEnd::default())
    }
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  repobench merge runs/shard-* --out runs/whole")]
pub struct Merge {
    /// The folders of all shards
    #[arg(required = true, value_name = "RUN")]
    runs: Vec<PathBuf>,
    /// A new folder for the whole run
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    result: Outcome,
}

impl Merge {
    pub fn execute(self) -> Result<Status> {
        let merged = merge(&self.runs, &self.out)?;
        self.result.finish(&merged.path, &AttemptEnd::default())
    }
}
