//! `run reach`.

use std::path::PathBuf;

use anyhow::Result;
use repobench_edit::reach::{DEFAULT_TASKS, Ladder, REACH_EDITION, ReachFamily, ReachSelection};
use repobench_run::{Plan, ReachSource};

use super::model_run::ModelRun;
use super::modes::ModeChoice;
use crate::cli::arguments::{TaskChoice, steps_parser};
use crate::cli::families::reach_family;
use crate::cli::output::{Status, tell, wrong_usage};

const QUICK_TASKS: u32 = 6;
/// They are taken, so that they can be refused with a reason.
const FLAGS_OF_EDIT: [&str; 3] = ["difficulty", "scale", "from"];

#[derive(clap::Args)]
#[command(mut_args = fit_to_reach)]
pub struct RunReach {
    /// How many tasks the ladder asks. Four times as many halve the interval [default: 72]
    #[arg(long, value_name = "N", conflicts_with_all = ["steps", "tasks"], value_parser = ladder_parser())]
    ladder: Option<u32>,
    /// Ask these fixed rungs, from 1 to 16384, instead of climbing the ladder
    #[arg(long, value_delimiter = ',', value_name = "N,..", value_parser = steps_parser())]
    steps: Vec<u32>,
    /// Ask the tasks of a file that `generate --reach` wrote, instead of climbing the ladder
    #[arg(long, value_name = "FILE", conflicts_with_all = ["choice", "steps"], value_parser = tasks_file)]
    tasks: Option<PathBuf>,
    #[command(flatten)]
    choice: TaskChoice,
    #[command(flatten)]
    mode: ModeChoice,
    #[command(flatten)]
    run: ModelRun,
}

fn ladder_parser() -> clap::builder::RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(3..=2_000)
}

fn tasks_file(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    if text.parse::<u32>().is_ok() && !path.exists() {
        return Err("expected a file. --ladder N sets how many tasks are asked");
    }
    Ok(path)
}

fn fit_to_reach(flag: clap::Arg) -> clap::Arg {
    match flag.get_id().as_str() {
        "family" => flag
            .value_parser(reach_family())
            .help("The kinds of log [default: all]"),
        "language" => {
            flag.help("The ladder deals its tasks these languages in turn [default: all]")
        }
        "format" => flag.help("The format of the replies [default: xml]"),
        id if FLAGS_OF_EDIT.contains(&id) => flag.hide(true),
        _ => flag,
    }
}

fn keep_families_for_tools(families: &mut Vec<ReachFamily>) {
    const WHY: &str = "the tools would show the text that it asks the model to work out";
    if families.contains(&ReachFamily::NoisyHistory) {
        wrong_usage(&format!(
            "noisy-history cannot be asked with --tools: {WHY}"
        ));
    }
    if families.is_empty() {
        tell(&format!("note: noisy-history is left out, for {WHY}"));
        *families = vec![ReachFamily::ReplayEdits, ReachFamily::ReplayRefactors];
    }
}

impl RunReach {
    pub fn execute(self) -> Result<Status> {
        let plan = Plan::Reach {
            edition: REACH_EDITION,
            source: self.source(),
        };
        let quick_limit = plan.ladder().is_none().then_some(QUICK_TASKS as usize);
        let mut manifests = Vec::new();
        let models = self.run.models.resolve()?;
        let setups = self.mode.setups(&models, self.choice.names_a_format())?;
        for (mut settings, setup) in models.into_iter().zip(setups) {
            self.run.shorten_quick_replies(&mut settings);
            manifests.push(
                self.run
                    .manifest(plan.clone(), settings, quick_limit)
                    .with_setup(setup),
            );
        }
        self.run.start(manifests, None)
    }

    fn source(&self) -> ReachSource {
        if let Some(file) = &self.tasks {
            return ReachSource::File(file.clone());
        }
        let mut selection = self.choice.reach_selection(&self.steps);
        if self.mode.tools.is_some() {
            keep_families_for_tools(&mut selection.families);
        }
        if self.steps.is_empty() {
            return ReachSource::Ladder(self.ladder(&selection));
        }
        if self.run.launch.shard.is_some() && self.choice.given_seeds().is_none() {
            wrong_usage("--shard needs --seed or --seeds, so that all shards have the same tasks");
        }
        ReachSource::Rungs {
            seeds: self.choice.seeds_or_fresh(),
            selection,
        }
    }

    fn ladder(&self, selection: &ReachSelection) -> Ladder {
        self.refuse_flags_of_fixed_rungs(selection);
        let usual = if self.run.quick {
            QUICK_TASKS
        } else {
            DEFAULT_TASKS
        };
        Ladder::new(
            self.choice.seeds_or_fresh().start,
            &selection.families,
            &selection.languages,
            selection.formats.first().copied().unwrap_or_default(),
            self.ladder.unwrap_or(usual),
        )
    }

    fn refuse_flags_of_fixed_rungs(&self, selection: &ReachSelection) {
        let flags = [
            ("--seeds", self.choice.seeds.is_some()),
            ("--repeats", self.run.repeats > 1),
            ("--limit", self.run.launch.limit.is_some()),
            ("--shard", self.run.launch.shard.is_some()),
            ("more than one --format", selection.formats.len() > 1),
        ];
        if let Some((flag, _)) = flags.into_iter().find(|(_, is_given)| *is_given) {
            wrong_usage(&format!(
                "{flag} does not apply to the ladder, whose every task depends on earlier \
                 verdicts. --ladder N sets its length, and --steps asks fixed rungs instead"
            ));
        }
    }
}
