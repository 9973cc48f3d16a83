//! What all runs share: their options, their folders, and the words at their end.

use std::path::{Path, PathBuf};

use anyhow::Result;
use repobench_model::{Model, Settings, block_on};
use repobench_report::views::{View, dollars, overview};
use repobench_report::{Results, Summary, Table, export};
use repobench_run as run;
use repobench_run::{Attempt, Manifest, Plan, RunFolder, Shard};

use super::config::ModelChoice;
use super::{Done, print, print_json, tell};

#[derive(clap::Args)]
#[command(next_help_heading = "Run")]
pub struct Common {
    /// The run's folder; with several models, the folder of their folders [default: a new one under runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Only the first N tasks
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    limit: Option<u32>,
    /// Only every Nth task, for job arrays; `merge` joins the shards
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Run")]
pub struct Asking {
    /// A few small tasks, to see that things work
    #[arg(long)]
    pub quick: bool,
    /// Ask each task this many times
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    repeats: u32,
    /// Estimate tokens and cost, and ask nothing
    #[arg(long)]
    dry_run: bool,
    /// Stop, resumably, once each model's run has cost this many US dollars
    #[arg(long, value_name = "USD")]
    max_cost: Option<f64>,
    #[command(flatten)]
    pub common: Common,
    #[command(flatten)]
    pub models: ModelChoice,
}

impl Asking {
    pub fn manifest(&self, plan: Plan, settings: Settings, quick_limit: Option<usize>) -> Manifest {
        Manifest {
            repeats: self.repeats,
            quick: self.quick,
            limit: quick_limit.filter(|_| self.quick),
            ..Manifest::new(plan, settings.label(), Some(settings))
        }
    }

    pub fn start(&self, manifests: Vec<Manifest>, export: Option<&Path>) -> Result<Done> {
        if !self.dry_run {
            manifests
                .iter()
                .filter_map(|manifest| manifest.settings.as_ref())
                .try_for_each(|settings| settings.check_cost_is_known(self.max_cost))?;
            return self.common.start(
                manifests,
                Attempt {
                    max_cost: self.max_cost,
                    ..Attempt::default()
                },
                export,
            );
        }
        let estimates = manifests
            .into_iter()
            .map(|manifest| run::estimate(&self.common.cut(manifest)))
            .collect::<Result<Vec<_>>>()?;
        if self.common.json {
            return print_one_or_all(&estimates).map(|()| true);
        }
        let rows = estimates.iter().map(|sum| {
            let counts = [
                sum.requests,
                sum.input_tokens,
                sum.largest_prompt_tokens,
                sum.output_tokens,
            ]
            .map(|count| count.to_string());
            [sum.model.clone()]
                .into_iter()
                .chain(counts)
                .chain([dollars(sum.cost)])
                .collect()
        });
        print(
            &Table::new(
                "Estimate",
                [
                    "model",
                    "requests",
                    "input tokens",
                    "largest prompt",
                    "output tokens",
                    "cost",
                ],
                rows,
            )
            .terminal(),
        )?;
        print("Counted with GPT-4's tokenizer. The output is that of the reference replies; reasoning comes on top.\n")
            .map(|()| true)
    }
}

impl Common {
    fn cut(&self, manifest: Manifest) -> Manifest {
        Manifest {
            limit: self.limit.map(|limit| limit as usize).or(manifest.limit),
            shard: self.shard,
            ..manifest
        }
    }

    pub fn start(
        &self,
        manifests: Vec<Manifest>,
        attempt: Attempt,
        export: Option<&Path>,
    ) -> Result<Done> {
        let names = folder_names(&manifests);
        let stamp = jiff::Timestamp::now()
            .to_string()
            .chars()
            .filter(char::is_ascii_digit)
            .take(14)
            .collect::<String>();
        let within = |folder: &Path, name: &str| {
            if names.len() == 1 {
                folder.to_owned()
            } else {
                folder.join(name)
            }
        };
        let fresh = |name: &str| {
            PathBuf::from(format!(
                "runs/{}-{name}-{stamp}-{}",
                manifests[0].plan.benchmark(),
                std::process::id()
            ))
        };
        let paths: Vec<PathBuf> = names
            .iter()
            .map(|name| {
                self.out
                    .as_ref()
                    .map_or_else(|| fresh(name), |out| within(out, name))
            })
            .collect();
        paths
            .iter()
            .try_for_each(|path| RunFolder::check_unused(path))?;
        // A missing key shows now, not after the first model's hours.
        let connect = |manifest: &Manifest| {
            manifest
                .settings
                .as_ref()
                .map(|settings| block_on(Model::connect(settings)))
                .transpose()
        };
        let models = manifests.iter().map(connect).collect::<Result<Vec<_>>>()?;
        let mut summaries = Vec::new();
        for ((manifest, model), (path, name)) in manifests
            .into_iter()
            .zip(models)
            .zip(paths.iter().zip(&names))
        {
            let parameters = model.as_ref().map(Model::parameters).unwrap_or_default();
            let mut folder = RunFolder::create(
                path,
                Manifest {
                    parameters,
                    ..self.cut(manifest)
                },
            )?;
            tell(&format!(
                "{}: writing to {}",
                folder.manifest.model,
                path.display()
            ));
            let stop = run::execute(&mut folder, model.as_ref(), attempt);
            if stop.is_err()
                && folder.manifest.prepared.is_none()
                && folder.entries()?.next().is_none()
            {
                folder.discard();
            }
            let stop = stop?;
            let (results, summary) = conclude(path, stop.as_deref(), attempt.max_cost, self.json)?;
            if let Some(folder) = export.filter(|_| summary.complete) {
                export::predictions(&results, &within(folder, name))?;
            }
            summaries.push(summary);
            if stop.is_some_and(|reason| reason == run::INTERRUPTED) {
                break;
            }
        }
        if self.json {
            print_one_or_all(&summaries)?;
        } else if summaries.len() > 1 {
            print(&overview(&Vec::from_iter(&summaries)).terminal())?;
        }
        Ok(summaries.len() == names.len() && summaries.iter().all(|summary| summary.complete))
    }
}

/// A name for each model's folder, unique even where two differ only in their settings.
fn folder_names(manifests: &[Manifest]) -> Vec<String> {
    let plain: Vec<String> = manifests
        .iter()
        .map(|manifest| {
            manifest
                .model
                .split(|c: char| !c.is_alphanumeric())
                .filter(|word| !word.is_empty())
                .collect::<Vec<_>>()
                .join("-")
        })
        .collect();
    (0..plain.len())
        .map(|at| {
            if plain[..at].contains(&plain[at]) {
                format!("{}-{}", plain[at], at + 1)
            } else {
                plain[at].clone()
            }
        })
        .collect()
}

pub fn print_one_or_all(items: &[impl serde::Serialize]) -> Result<()> {
    if let [only] = items {
        print_json(only)
    } else {
        print_json(&items)
    }
}

/// Says how the run ended. With `json` the tables are left to the caller, and only warnings are told.
pub fn conclude(
    path: &Path,
    stop: Option<&str>,
    max_cost: Option<f64>,
    json: bool,
) -> Result<(Results, Summary)> {
    if let Some(reason) = stop {
        tell(&format!("stopped: {reason}"));
    }
    let results = Results::load(path)?;
    let summary = Summary::of(&results);
    let view = View::of(&results, &summary);
    if json {
        view.notes.iter().for_each(|note| tell(note))
    } else {
        print(&(view.terminal() + "\n"))?
    }
    if !summary.complete && !json {
        let fault = results
            .faults
            .values()
            .next_back()
            .filter(|_| stop.is_none())
            .map(|fault| format!(" The last fault: {fault}"))
            .unwrap_or_default();
        tell(&format!(
            "The run is incomplete. {}.{fault}",
            results.folder.how_to_finish()
        ));
    }
    if !summary.complete && max_cost.is_some() {
        tell("`resume` has no cost limit unless you give it --max-cost again.");
    }
    Ok((results, summary))
}
