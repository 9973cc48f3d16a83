//! Each model's standing on each board, which is kept up to date with its runs.

use std::collections::BTreeSet;

use anyhow::Result;
use repobench_run::{Benchmark, Fingerprint};
use sqlx::{AnyConnection, query, query_scalar};

use super::boards::Details;
use super::database::{NO_NUMBER, Store};
use super::stored_run::StoredRun;
use crate::formula::Treatment;
use crate::names::Board;
use crate::rules::{Arrival, Standing, which_count};
use crate::server::records::Sheet;

/// A model on a board, worked out from its runs.
pub struct Entry {
    /// Those that are graded and not hidden, the oldest first, each with its treatment.
    pub runs: Vec<StoredRun>,
    /// `None` if no run counts.
    pub standing: Option<Standing>,
}

impl Entry {
    async fn read(connection: &mut AnyConnection, board: &str, model: &str) -> Result<Self> {
        let condition = "board = $1 AND model = $2 AND score IS NOT NULL";
        let mut runs = StoredRun::select(connection, condition, &[board, model]).await?;
        let arrivals = runs.iter().map(|run| Arrival {
            seed: &run.seed,
            sender: &run.sender,
            is_hidden: run.is_hidden,
        });
        let counts = which_count(arrivals);
        let counted = runs
            .iter()
            .zip(&counts)
            .filter_map(|(run, counts)| counts.then_some(run));
        let standing = standing_of(connection, board, &Vec::from_iter(counted)).await?;
        for (run, counts) in runs.iter_mut().zip(counts) {
            let judged = standing.as_ref().zip(run.score).filter(|_| counts);
            run.treatment = Some(judged.map_or(Treatment::Repeat, |(standing, score)| {
                standing.treatment(score)
            }));
        }
        runs.retain(|run| !run.is_hidden);
        Ok(Self { runs, standing })
    }

    pub fn counted(&self) -> impl Iterator<Item = &StoredRun> {
        self.runs.iter().filter(|run| run.counts())
    }

    fn details(&self) -> Details {
        let mut version = Fingerprint::default();
        self.counted().for_each(|run| version.add(&run.id, ""));
        let reach = self.standing.as_ref().and_then(Standing::reach);
        Details {
            senders: Vec::from_iter(BTreeSet::from_iter(
                self.counted().map(|run| run.sender.clone()),
            )),
            reach: reach.map(|reach| [reach.to_string(), reach.interval_text()]),
            version: version.hex(),
        }
    }
}

async fn standing_of(
    connection: &mut AnyConnection,
    board: &str,
    runs: &[&StoredRun],
) -> Result<Option<Standing>> {
    let Some(board) = Board::named(board) else {
        return Ok(None);
    };
    let mut trials = Vec::new();
    for run in runs
        .iter()
        .filter(|_| board.benchmark() == Benchmark::Reach)
    {
        trials.extend(read_sheet(connection, &run.id).await?.trials());
    }
    let scores = Vec::from_iter(runs.iter().filter_map(|run| run.score));
    Ok(Standing::of(&board, &scores, &trials))
}

async fn read_sheet(connection: &mut AnyConnection, run: &str) -> Result<Sheet> {
    let select = query_scalar("SELECT record FROM sheets WHERE run = $1 AND record IS NOT NULL");
    let record: Option<String> = select.bind(run).fetch_optional(connection).await?;
    Ok(record
        .map(|record| serde_json::from_str(&record))
        .transpose()?
        .unwrap_or_default())
}

impl Store {
    pub(crate) async fn entry(&self, board: &str, model: &str) -> Result<Entry> {
        Entry::read(&mut *self.pool.acquire().await?, board, model).await
    }

    pub(crate) async fn sheet(&self, run: &str) -> Result<Sheet> {
        read_sheet(&mut *self.pool.acquire().await?, run).await
    }
}

/// Makes other writers of this entry wait, so that none works out the formula from stale runs.
pub async fn lock_entry(connection: &mut AnyConnection, board: &str, model: &str) -> Result<()> {
    let sql = "INSERT INTO entries (board, model) VALUES ($1, $2)
               ON CONFLICT (board, model) DO UPDATE SET runs = entries.runs";
    query(sql)
        .bind(board)
        .bind(model)
        .execute(connection)
        .await?;
    Ok(())
}

pub async fn refresh_entry(
    connection: &mut AnyConnection,
    board: &str,
    model: &str,
) -> Result<Entry> {
    let entry = Entry::read(connection, board, model).await?;
    let standing = entry.standing.as_ref();
    let [low, high] = standing
        .and_then(|standing| standing.interval)
        .unwrap_or([NO_NUMBER; 2]);
    let kept = entry
        .runs
        .iter()
        .filter(|run| run.treatment == Some(Treatment::Kept));
    let update = "UPDATE entries SET score = $3, mean = $4,
                  low = NULLIF($5, -1.0), high = NULLIF($6, -1.0), runs = $7, kept = $8, details = $9
                  WHERE board = $1 AND model = $2";
    query(update)
        .bind(board)
        .bind(model)
        .bind(standing.map_or(0.0, |standing| standing.score))
        .bind(standing.map_or(0.0, |standing| standing.mean))
        .bind(low)
        .bind(high)
        .bind(entry.counted().count() as i64)
        .bind(kept.count() as i64)
        .bind(serde_json::to_string(&entry.details())?)
        .execute(connection)
        .await?;
    Ok(entry)
}
