//! `repobench round`.

use anyhow::Result;
use repobench_board::recheck::{RecheckedRun, recheck};
use repobench_report::{Table, counted, figure};
use repobench_run::round::RoundAddress;

use super::output::{Status, print, print_json, tell};

#[derive(clap::Subcommand)]
pub enum Round {
    #[cfg(feature = "server")]
    #[command(flatten)]
    Keeping(super::operator::RoundKeeping),
    /// After a round's deadline, check its hash and grade all its replies again
    Check {
        /// The address of the round's page
        #[arg(value_name = "URL")]
        address: RoundAddress,
        /// The hash as you noted it before the deadline
        #[arg(long)]
        hash: Option<String>,
        /// Print the result as JSON
        #[arg(long)]
        json: bool,
    },
}

impl Round {
    pub fn execute(self) -> Result<Status> {
        match self {
            #[cfg(feature = "server")]
            Self::Keeping(command) => command.execute().map(|()| Status::Done),
            Self::Check {
                address,
                hash,
                json,
            } => check(&address, hash.as_deref(), json),
        }
    }
}

fn check(address: &RoundAddress, hash: Option<&str>, json: bool) -> Result<Status> {
    let recheck = recheck(address, hash)?;
    if json {
        print_json(&recheck)?;
    } else {
        let header = ["model", "seed", "on the server", "graded here"];
        print(&Table::new("Runs", header, recheck.runs.iter().map(row)).terminal())?;
    }
    let differing = recheck
        .runs
        .iter()
        .filter(|run| run.on_server != run.regraded)
        .count();
    tell(&format!(
        "The seeds give the hash {}. Of {}, {differing} got another score here.",
        recheck.commitment,
        counted(recheck.runs.len(), "run")
    ));
    if recheck.hidden_runs > 0 {
        tell(&format!(
            "Runs that were handed in, and that the operator has hidden: {}.",
            recheck.hidden_runs
        ));
    }
    Ok(if differing == 0 {
        Status::Done
    } else {
        Status::FellShort
    })
}

fn row(run: &RecheckedRun) -> Vec<String> {
    vec![
        run.model.clone(),
        run.seed.clone(),
        figure(run.on_server, 1),
        figure(run.regraded, 1),
    ]
}
