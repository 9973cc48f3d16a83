//! `run edit`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use repobench_edit::{Difficulty, EDITION, Family, Selection};
use repobench_model::{Provider, Settings};
use repobench_run::leaderboard::token;
use repobench_run::round::{Entrance, RoundAddress};
use repobench_run::{EditSource, Plan};

use super::model_run::ModelRun;
use super::modes::ModeChoice;
use crate::cli::arguments::TaskChoice;
use crate::cli::output::{Status, wrong_usage};

const QUICK_FAMILIES: [Family; 3] = [Family::RemoveCalls, Family::InsertGuard, Family::SwapArgs];

#[derive(clap::Args)]
pub struct RunEdit {
    /// Ask the tasks of a file that `generate` wrote
    #[arg(long, value_name = "FILE", conflicts_with = "choice")]
    tasks: Option<PathBuf>,
    /// Make your one attempt at a leaderboard's sealed round, with the token in REPOBENCH_TOKEN
    #[arg(long, value_name = "URL")]
    #[arg(conflicts_with_all = ["choice", "tasks", "mode", "quick", "repeats", "limit", "shard", "fail_under"])]
    round: Option<RoundAddress>,
    #[command(flatten)]
    choice: TaskChoice,
    #[command(flatten)]
    mode: ModeChoice,
    #[command(flatten)]
    run: ModelRun,
}

impl RunEdit {
    pub fn execute(self) -> Result<Status> {
        let is_repeatable = self.tasks.is_some() || self.choice.given_seeds().is_some();
        if self.run.launch.shard.is_some() && !is_repeatable {
            wrong_usage("--shard needs --seed or --seeds, so that all shards have the same tasks");
        }
        let models = self.run.models.resolve()?;
        if let Some(address) = &self.round {
            return self.enter_round(address, models);
        }
        let setups = self.mode.setups(&models, self.choice.names_a_format())?;
        let plan = Plan::Edit {
            edition: EDITION,
            source: self.source(),
        };
        let quick_limit = self.tasks.as_ref().map(|_| QUICK_FAMILIES.len());
        let mut manifests = Vec::new();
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

    fn enter_round(&self, address: &RoundAddress, models: Vec<Settings>) -> Result<Status> {
        if let Some(other) = models
            .iter()
            .find(|one| one.is(Provider::Agent) || one.is(Provider::Control))
        {
            wrong_usage(&format!(
                "a round gives prompts alone, to be answered in one reply, so {} cannot enter it",
                other.model
            ));
        }
        if !self.run.dry_run {
            token()?;
        }
        let notice = address.notice()?;
        ensure!(
            notice.revealed.is_none(),
            "the round closed at {}",
            notice.deadline
        );
        let mut manifests = Vec::new();
        for settings in models {
            let entrance = Entrance::new(address.clone(), notice.clone(), settings.label())?;
            let plan = Plan::Edit {
                edition: notice.edition,
                source: EditSource::Round(entrance.into()),
            };
            manifests.push(self.run.manifest(plan, settings, None));
        }
        self.run.start(manifests, None)
    }

    fn source(&self) -> EditSource {
        match &self.tasks {
            Some(file) => EditSource::File(file.clone()),
            None => EditSource::of_seeds(
                self.choice.seeds_or_fresh(),
                self.selection(),
                &self.choice.repositories(),
            ),
        }
    }

    fn selection(&self) -> Selection {
        let mut selection = self.choice.selection();
        if self.run.quick && selection.difficulties.is_empty() {
            selection.difficulties = vec![Difficulty::Easy];
        }
        if self.run.quick && selection.families.is_empty() {
            selection.families = QUICK_FAMILIES.to_vec();
        }
        selection
    }
}
