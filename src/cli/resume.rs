//! The commands that take a stored run further.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use repobench_model::{Model, Settings, block_on};
use repobench_run as run;
use repobench_run::{Attempt, RunFolder};

use super::launch::conclude;
use super::{Done, print_json, tell, wrong_usage};

/// The settings that shape a reply, and so cannot change within a run.
const FIXED: [&str; 5] = ["api", "effort", "temperature", "top_p", "extra_body"];

#[derive(clap::Args)]
#[command(after_help = "Example:\n  repobench resume runs/NAME --max-output-tokens 64000")]
#[command(mut_args = |flag| if FIXED.contains(&flag.get_id().as_str()) { flag.hide(true) } else { flag })]
pub struct Resume {
    /// The run's folder
    run: PathBuf,
    /// Ask again where the output limit or the context cut an answer short. A new --max-output-tokens or --context implies it
    #[arg(long)]
    retry_limited: bool,
    /// Stop once the run has cost this many US dollars in all
    #[arg(long, value_name = "USD")]
    max_cost: Option<f64>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: Settings,
}

fn finish(path: &Path, stop: Option<String>, max_cost: Option<f64>, json: bool) -> Result<Done> {
    let (_, summary) = conclude(path, stop.as_deref(), max_cost, json)?;
    if json {
        print_json(&summary)?;
    }
    Ok(summary.complete)
}

impl Resume {
    pub fn execute(self) -> Result<Done> {
        let mut folder = RunFolder::reopen(&self.run)?;
        let (mut attempt, mut model) = (
            Attempt {
                max_cost: self.max_cost,
                retries_limited: self.retry_limited,
            },
            None,
        );
        if let Some(stored) = &folder.manifest.settings {
            let settings = self.settings.or(stored)?;
            let shaping = |s: &Settings| {
                (
                    s.api,
                    s.effort.clone(),
                    s.temperature,
                    s.top_p,
                    s.extra_body.clone(),
                )
            };
            if shaping(&settings) != shaping(stored) {
                wrong_usage(
                    "--api, --effort, --temperature, --top-p and --extra-body cannot change within a run. Start a new one",
                );
            }
            settings.check_cost_is_known(self.max_cost)?;
            attempt.retries_limited |=
                self.settings.max_output_tokens.is_some() || self.settings.context.is_some();
            let connected = block_on(Model::connect(&settings))?;
            (folder.manifest.parameters, folder.manifest.settings) =
                (connected.parameters(), Some(settings));
            folder.save_manifest()?;
            model = Some(connected);
        } else {
            ensure!(
                !folder.manifest.has_brought_replies()
                    || repobench_report::Results::load(&self.run)?.is_complete(),
                "this run's replies came from a file, so there is no model to ask. {}",
                folder.how_to_finish()
            );
        }
        let stop = run::execute(&mut folder, model.as_ref(), attempt)?;
        finish(&self.run, stop, self.max_cost, self.json)
    }
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  repobench regrade runs/NAME")]
pub struct Regrade {
    /// The run's folder
    run: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Regrade {
    pub fn execute(self) -> Result<Done> {
        tell(&format!(
            "{} verdicts changed",
            run::regrade(&RunFolder::reopen(&self.run)?)?
        ));
        finish(&self.run, None, None, self.json)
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
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Merge {
    pub fn execute(self) -> Result<Done> {
        finish(
            &run::merge::merge(&self.runs, &self.out)?.path,
            None,
            None,
            self.json,
        )
    }
}
