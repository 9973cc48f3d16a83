//! Starts each model's run in turn.

use std::path::{Path, PathBuf};

use anyhow::Result;
use repobench_model::{Model, block_on};
use repobench_report::{export, overviews};
use repobench_run::{Attempt, Manifest, RunFolder, Shard, Stop, execute};

use super::folders::{folders_within, fresh_folders};
use crate::cli::conclusion::{AttemptEnd, conclude};
use crate::cli::output::{Status, print_one_or_all, print_tables, tell};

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
}

impl Launch {
    pub fn narrowed(&self, manifest: Manifest) -> Manifest {
        let limit = self.limit.map(|limit| limit as usize).or(manifest.limit);
        Manifest {
            limit,
            shard: self.shard,
            ..manifest
        }
    }

    pub fn start(
        &self,
        manifests: Vec<Manifest>,
        attempt: Attempt,
        export: Option<&Path>,
    ) -> Result<Status> {
        let paths = self.unused_folders(&manifests)?;
        let exports = export.map(|folder| folders_within(folder, &manifests));
        // A missing key shows now, not after the first model's hours.
        let models = manifests.iter().map(connect).collect::<Result<Vec<_>>>()?;
        let mut summaries = Vec::new();
        for (at, (manifest, model)) in manifests.into_iter().zip(models).enumerate() {
            let end = self.run(manifest, model.as_ref(), &paths[at], attempt)?;
            let conclusion = conclude(&paths[at], &end, self.json)?;
            if let Some(exports) = exports.as_ref().filter(|_| conclusion.summary.complete) {
                export::predictions(&conclusion.results, &exports[at])?;
            }
            summaries.push(conclusion.summary);
            if end.stop == Some(Stop::Interrupted) {
                break;
            }
        }
        if self.json {
            print_one_or_all(&summaries)?;
        } else if summaries.len() > 1 {
            print_tables(&overviews(&summaries))?;
        }
        let complete = summaries.iter().filter(|summary| summary.complete).count();
        Ok(Status::done_if(complete == paths.len()))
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
        if stop.is_err() && folder.is_empty()? {
            folder.discard();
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
