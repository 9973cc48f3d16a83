//! `repobench submit`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use repobench_board::upload::{Receipt, Upload};
use repobench_model::block_on;
use repobench_report::{Results, Table, figure};

use super::output::{Status, print, print_json};

const AFTER_HELP: &str = "\
The token is read from REPOBENCH_TOKEN.

Example:
  repobench submit runs/NAME --to http://127.0.0.1:8780";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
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
    match reqwest::Url::parse(text) {
        Ok(url) if ["http", "https"].contains(&url.scheme()) => Ok(text.to_owned()),
        _ => Err("expected an address that starts with https:// or http://"),
    }
}

impl Submit {
    pub fn execute(self) -> Result<Status> {
        let token = std::env::var("REPOBENCH_TOKEN")
            .ok()
            .filter(|token| !token.trim().is_empty())
            .context("set REPOBENCH_TOKEN to the token that the server's operator gave you")?;
        let upload = Upload::of(&Results::load(&self.run)?)?;
        let receipts = block_on(upload.send(&self.to, token.trim()))?;
        if self.json {
            print_json(&receipts)?;
        } else {
            let rows = receipts.into_iter().map(|receipt| self.row(receipt));
            print(&Table::new("Submitted", ["board", "score", "status", "page"], rows).terminal())?;
        }
        Ok(Status::Done)
    }

    fn row(&self, receipt: Receipt) -> Vec<String> {
        let page = format!("{}/runs/{}", self.to.trim_end_matches('/'), receipt.id);
        vec![receipt.board, figure(receipt.score, 1), receipt.note, page]
    }
}
