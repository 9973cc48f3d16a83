//! Starts each model's run in turn.

use std::path::{Path, PathBuf};

use anyhow::Result;
use repobench_model::{Model, block_on};
use repobench_report::{Summary, export, is_all_visible, name_apart, overviews};
use repobench_run::leaderboard::Refused;
use repobench_run::{Attempt, Manifest, RunFolder, Shard, Stop, execute};

use super::folders::{folders_within, fresh_folders};
use crate::cli::conclusion::{AttemptEnd, conclude};
use crate::cli::gate::Gate;
use crate::cli::output::{Status, print_one_or_all, print_tables, tell};
use crate::cli::submit::hand_in_if_due;

const MOST_LABEL_CHARACTERS: usize = 80;

#[derive(clap::Args)]
#[command(next_help_heading = "Run")]
pub struct Launch {
    /// The run's folder; with several models, the folder of their folders [default: a new one under
    /// runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Only the first N tasks
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub limit: Option<u32>,
    /// Only every Nth task, for job arrays; `merge` joins the shards
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    /// A note that stands beside the model's name in reports
    #[arg(long, value_name = "TEXT", value_parser = label)]
    label: Option<String>,
    #[command(flatten)]
    gate: Gate,
}

fn label(text: &str) -> Result<String, String> {
    let text = text.trim();
    if is_all_visible(text) && (1..=MOST_LABEL_CHARACTERS).contains(&text.chars().count()) {
        return Ok(text.to_owned());
    }
    Err(format!(
        "expected 1 to {MOST_LABEL_CHARACTERS} visible characters, with single spaces between words"
    ))
}

impl Launch {
    pub fn narrowed(&self, manifest: Manifest) -> Manifest {
        let limit = self.limit.map(|limit| limit as usize).or(manifest.limit);
        Manifest {
            limit,
            shard: self.shard,
            label: self.label.clone(),
            ..manifest
        }
    }

    pub fn start(
        &self,
        manifests: Vec<Manifest>,
        attempt: Attempt,
        export: Option<&Path>,
    ) -> Result<Status> {
        self.gate.guard(self.run_all(manifests, attempt, export))
    }

    fn run_all(
        &self,
        manifests: Vec<Manifest>,
        attempt: Attempt,
        export: Option<&Path>,
    ) -> Result<Status> {
        let paths = self.unused_folders(&manifests)?;
        let exports = export.map(|folder| folders_within(folder, &manifests));
        // A missing key shows now, not after the first model's hours.
        let models = manifests.iter().map(connect).collect::<Result<Vec<_>>>()?;
        let mut runs = Vec::new();
        for (at, (manifest, model)) in manifests.into_iter().zip(models).enumerate() {
            let end = self.run(manifest, model.as_ref(), &paths[at], attempt)?;
            let conclusion = conclude(&paths[at], &end, self.json)?;
            if let Some(exports) = exports.as_ref().filter(|_| conclusion.summary.complete) {
                export::predictions(&conclusion.results, &exports[at])?;
            }
            hand_in_if_due(&conclusion.results)?;
            runs.push(conclusion.results);
            if end.stop == Some(Stop::Interrupted) {
                break;
            }
        }
        name_apart(&mut runs);
        let summaries = Summary::of_all(&runs);
        if self.json {
            print_one_or_all(&summaries)?;
        } else if summaries.len() > 1 {
            print_tables(&overviews(&runs, &summaries))?;
        }
        if summaries.len() < paths.len() {
            return Ok(Status::FellShort);
        }
        Ok(self.gate.status_of(&summaries))
    }

    fn unused_folders(&self, manifests: &[Manifest]) -> Result<Vec<PathBuf>> {
        let paths = match &self.out {
            Some(out) => folders_within(out, manifests),
            None => fresh_folders(manifests),
        };
        for path in &paths {
            RunFolder::check_unused(path)?;
        }
        Ok(paths)
    }

    fn run(
        &self,
        manifest: Manifest,
        model: Option<&Model>,
        path: &Path,
        attempt: Attempt,
    ) -> Result<AttemptEnd> {
        let parameters = model.map(Model::parameters).unwrap_or_default();
        let mut folder = RunFolder::create(
            path,
            Manifest {
                parameters,
                ..self.narrowed(manifest)
            },
        )?;
        tell(&format!(
            "{}: writing to {}",
            folder.manifest.model,
            path.display()
        ));
        let stop = execute(&mut folder, model, attempt);
        if let Err(error) = &stop
            && folder.is_empty()?
        {
            // The server may have begun the attempt, which only this folder can then go on with.
            if folder.manifest.plan.round().is_some() && !error.is::<Refused>() {
                tell(&format!("{}.", folder.how_to_finish()));
            } else {
                folder.discard();
            }
        }
        Ok(AttemptEnd {
            stop: stop?,
            had_cost_limit: attempt.max_cost.is_some(),
        })
    }
}

fn connect(manifest: &Manifest) -> Result<Option<Model>> {
    manifest
        .settings
        .as_ref()
        .map(|settings| block_on(Model::connect(settings)))
        .transpose()
}
