//! `repobench leaderboard`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use repobench_board::local;

use super::output::{Status, print_json, print_tables, tell};
use super::stored_runs::load_runs;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  repobench leaderboard runs/*")]
pub struct Leaderboard {
    /// Run folders, or folders of them
    #[arg(required = true, value_name = "RUN")]
    runs: Vec<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Leaderboard {
    pub fn execute(self) -> Result<Status> {
        let ranking = local::rank(&load_runs(&self.runs)?);
        for note in &ranking.notes {
            tell(note);
        }
        ensure!(
            !ranking.models.is_empty(),
            "there is no complete run to rank"
        );
        if self.json {
            print_json(&ranking.models)?;
        } else {
            print_tables(&ranking.tables())?;
        }
        Ok(Status::Done)
    }
}
