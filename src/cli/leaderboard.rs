use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use repobench_board::local;
use repobench_board::upload::Upload;
use repobench_model::block_on;
use repobench_report::{Results, Table, figure};

use super::report::load_runs;
use super::{Done, print, print_json, tell};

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
    pub fn execute(self) -> Result<Done> {
        let (rows, notes) = local::rank(&load_runs(&self.runs)?);
        notes.iter().for_each(|note| tell(note));
        ensure!(
            !rows.is_empty(),
            "there is no complete standard run to rank"
        );
        if self.json {
            print_json(&rows)
        } else {
            print(
                &local::tables(&rows)
                    .iter()
                    .map(Table::terminal)
                    .collect::<Vec<_>>()
                    .join("\n"),
            )
        }
        .map(|()| true)
    }
}

#[derive(clap::Args)]
#[command(
    after_help = "The token is read from REPOBENCH_TOKEN.\n\nExample:\n  repobench submit runs/NAME --to http://127.0.0.1:8780"
)]
pub struct Submit {
    /// The run's folder
    run: PathBuf,
    /// The server's address
    #[arg(long, value_name = "URL", value_parser = address)]
    to: String,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// The token would travel in the clear if `http://` were assumed.
fn address(text: &str) -> Result<String, &'static str> {
    let has_scheme =
        reqwest::Url::parse(text).is_ok_and(|url| ["http", "https"].contains(&url.scheme()));
    has_scheme
        .then(|| text.to_owned())
        .ok_or("expected an address that starts with https:// or http://")
}

impl Submit {
    pub fn execute(self) -> Result<Done> {
        let token = std::env::var("REPOBENCH_TOKEN")
            .ok()
            .filter(|token| !token.trim().is_empty())
            .context("set REPOBENCH_TOKEN to the token that the server's operator gave you")?;
        let receipts =
            block_on(Upload::of(&Results::load(&self.run)?)?.send(&self.to, token.trim()))?;
        let row = |receipt: &serde_json::Value| {
            let text = |field: &str| receipt[field].as_str().unwrap_or_default().to_owned();
            vec![
                text("board"),
                figure(receipt["score"].as_f64(), 1),
                text("note"),
                format!("{}/runs/{}", self.to.trim_end_matches('/'), text("id")),
            ]
        };
        if self.json {
            print_json(&receipts)
        } else {
            print(
                &Table::new(
                    "Submitted",
                    ["board", "score", "status", "page"],
                    receipts.iter().map(row),
                )
                .terminal(),
            )
        }
        .map(|()| true)
    }
}
