//! Sends a run folder to a leaderboard.

use anyhow::{Result, ensure};
use repobench_report::Results;
use repobench_run::Benchmark;
use repobench_run::leaderboard::Leaderboard;
use repobench_run::round::{AttemptRequest, Entrance};

use super::gather::runs;
use super::record::{HandIn, ROUTE, Receipt, Receipts, Upload};

const SEEDS_IN_REQUEST: usize = 20;

/// A server, and what it has taken so far.
pub struct Submission<'a> {
    address: &'a str,
    token: &'a str,
    /// Each with the address of its page.
    pub receipts: Vec<(Receipt, String)>,
}

impl<'a> Submission<'a> {
    pub fn to(address: &'a str, token: &'a str) -> Self {
        Self {
            address,
            token,
            receipts: Vec::new(),
        }
    }

    /// Sends the runs a few at a time, so that each request stays small.
    pub async fn send(&mut self, results: &Results) -> Result<()> {
        if let Some(entrance) = results.folder.manifest.plan.round() {
            let page = entrance.address.page();
            ensure!(
                entrance.address.server == self.address,
                "the run is an attempt at {page}, and goes only to that server"
            );
            self.receipts
                .push((hand_in(results, entrance, self.token).await?, page));
            return Ok(());
        }
        let server = Leaderboard::at(self.address)?;
        let mut upload = Upload::of(results)?;
        let has_short_runs = upload.benchmark == Benchmark::Edit && upload.mode.is_one_reply();
        let at_once = if has_short_runs { SEEDS_IN_REQUEST } else { 1 };
        let mut waiting = std::mem::take(&mut upload.runs);
        while !waiting.is_empty() {
            upload.runs = waiting.drain(..waiting.len().min(at_once)).collect();
            let Receipts { runs } = server.post(ROUTE, self.token, &upload).await?;
            for receipt in runs {
                let page = format!("{}/runs/{}", self.address, receipt.id);
                self.receipts.push((receipt, page));
            }
        }
        Ok(())
    }
}

/// Gives a round the replies of an attempt.
pub async fn hand_in(results: &Results, entrance: &Entrance, token: &str) -> Result<Receipt> {
    let hand_in = HandIn {
        of: AttemptRequest {
            model: entrance.model.clone(),
            attempt: entrance.attempt.clone(),
        },
        replies: runs(results)?
            .into_iter()
            .flat_map(|run| run.replies)
            .collect(),
    };
    let server = Leaderboard::at(&entrance.address.server)?;
    server
        .post(&entrance.address.route("/replies"), token, &hand_in)
        .await
}
