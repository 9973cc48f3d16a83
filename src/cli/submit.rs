//! `repobench submit`, and the handing in of a round's attempt.

use std::path::PathBuf;

use anyhow::{Context, Result};
use repobench_board::upload::{Receipt, Submission, hand_in};
use repobench_model::block_on;
use repobench_report::{Results, Table, figure};
use repobench_run::RunFolder;
use repobench_run::leaderboard::{Leaderboard, Refused, token};

use super::output::{Status, print, print_json, tell};
use super::stored_runs::find_runs;

const AFTER_HELP: &str = "\
The token is read from REPOBENCH_TOKEN. At the server's rate limit, it waits and goes on.

Example:
  repobench submit runs/* --to http://127.0.0.1:8780";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Submit {
    /// Run folders, or folders of them
    #[arg(required = true, value_name = "RUN")]
    runs: Vec<PathBuf>,
    /// The server's address
    #[arg(long, value_name = "URL", value_parser = Leaderboard::address)]
    to: String,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Submit {
    /// A folder that is refused does not hold up the others.
    pub fn execute(self) -> Result<Status> {
        let token = token()?;
        let mut submission = Submission::to(&self.to, &token);
        let mut status = Status::Done;
        // The first run of a seed counts, which must not hang on the folders' names.
        let mut paths = find_runs(&self.runs);
        paths.sort_by_cached_key(|path| RunFolder::open(path).ok()?.manifest.started());
        for path in paths {
            if let Err(error) =
                Results::load(&path).and_then(|results| block_on(submission.send(&results)))
            {
                tell(&format!("error: {}: {error:#}", path.display()));
                status = Status::FellShort;
            }
        }
        if !submission.receipts.is_empty() {
            self.show(submission.receipts)?;
        }
        Ok(status)
    }

    fn show(&self, receipts: Vec<(Receipt, String)>) -> Result<()> {
        if self.json {
            return print_json(&Vec::from_iter(receipts.iter().map(|(receipt, _)| receipt)));
        }
        let row = |(receipt, page): (Receipt, String)| {
            vec![receipt.board, figure(receipt.score, 1), receipt.note, page]
        };
        print(
            &Table::new(
                "Submitted",
                ["board", "score", "status", "page"],
                receipts.into_iter().map(row),
            )
            .terminal(),
        )
    }
}

/// Does nothing to a run that is no round's, or that has answers to come.
pub fn hand_in_if_due(results: &Results) -> Result<()> {
    let entrance = results.folder.manifest.plan.round();
    let Some(entrance) = entrance.filter(|_| results.is_complete() && results.is_sealed()) else {
        return Ok(());
    };
    let receipt = token().and_then(|token| block_on(hand_in(results, entrance, &token)));
    let path = results.folder.path.display();
    let advice = match &receipt {
        Err(error) if error.is::<Refused>() => {
            format!("After the deadline, `repobench regrade {path}` still grades them for you")
        }
        _ => format!("`repobench resume {path}` tries again"),
    };
    let receipt = receipt
        .with_context(|| format!("the replies are stored, but were not handed in. {advice}"))?;
    tell(&format!("{}: {}", entrance.address.page(), receipt.note));
    Ok(())
}
