//! `repobench hide`.

use anyhow::Result;
use repobench_board::server::StoredRun;
use repobench_model::block_on;
use repobench_report::{Table, figure};

use super::database::Database;
use crate::cli::output::{print, print_json, tell};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  repobench hide ID")]
pub struct Hide {
    /// The run's id as the site shows it, or its page's address
    #[arg(required_unless_present = "list")]
    id: Option<String>,
    /// Put it back
    #[arg(long)]
    undo: bool,
    /// List the hidden runs
    #[arg(long, conflicts_with_all = ["id", "undo"])]
    list: bool,
    /// Print the list as JSON
    #[arg(long, conflicts_with = "id")]
    json: bool,
    #[command(flatten)]
    database: Database,
}

impl Hide {
    pub fn execute(self) -> Result<()> {
        let store = self.database.open()?;
        let Some(id) = &self.id else {
            return self.list(&block_on(store.hidden_runs())?);
        };
        let run = block_on(store.set_hidden(id, !self.undo))?;
        let state = match (run.is_hidden, self.undo) {
            (false, false) => "is now hidden",
            (true, false) => "was hidden already",
            (true, true) => "is shown again",
            (false, true) => "was not hidden",
        };
        let StoredRun {
            model,
            board,
            sender,
            ..
        } = &run;
        tell(&format!(
            "the run {} of {model} on {board}, sent by {sender}, {state}",
            run.short_id()
        ));
        Ok(())
    }

    fn list(&self, runs: &[StoredRun]) -> Result<()> {
        if self.json {
            return print_json(&runs);
        }
        let row = |run: &StoredRun| {
            let cells = [
                run.short_id(),
                &run.board,
                &run.model,
                &run.seed,
                &figure(run.score, 1),
                &run.sender,
                run.day_received(),
            ];
            cells.map(str::to_owned).into()
        };
        let header = ["run", "board", "model", "seed", "score", "sent by", "on"];
        print(&Table::new("Hidden runs", header, runs.iter().map(row)).terminal())
    }
}
