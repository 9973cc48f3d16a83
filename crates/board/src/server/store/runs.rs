//! The runs that were sent, and their replies.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use sqlx::{AnyConnection, query, query_scalar};

use super::database::{NO_NUMBER, Store, insert_records};
use super::entries::{lock_entry, refresh_entry};
use super::stored_run::StoredRun;
use crate::server::records::{GradedRun, StoredReply};

pub const REPLIES: [&str; 2] = ["replies", "run"];

/// What has become of a run that was sent.
pub struct Reception {
    pub is_new: bool,
    pub is_hidden: bool,
    pub counts: bool,
}

impl Store {
    /// Stores all of the runs or none.
    pub(crate) async fn add_runs(
        &self,
        model: &str,
        sender: &str,
        runs: &[GradedRun],
    ) -> Result<Vec<Reception>> {
        let mut transaction = self.pool.begin().await?;
        let boards = BTreeSet::from_iter(runs.iter().map(|run| &run.board));
        for board in &boards {
            lock_entry(&mut transaction, board, model).await?;
        }
        // Of a seed's repeats, the one that was asked first counts, however they are listed.
        let mut order = Vec::from_iter(0..runs.len());
        order.sort_by_key(|at| runs[*at].repeat);
        let mut are_new = vec![false; runs.len()];
        for at in order {
            are_new[at] = insert_if_new(&mut transaction, model, sender, &runs[at]).await?;
        }
        let mut counted = HashSet::new();
        for board in &boards {
            let entry = refresh_entry(&mut transaction, board, model).await?;
            counted.extend(entry.counted().map(|run| run.id.clone()));
        }
        let mut receptions = Vec::new();
        for (run, is_new) in runs.iter().zip(are_new) {
            let hidden =
                StoredRun::select(&mut transaction, "id = $1 AND hidden = 1", &[&run.id]).await?;
            receptions.push(Reception {
                is_new,
                is_hidden: !hidden.is_empty(),
                counts: counted.contains(&run.id),
            });
        }
        transaction.commit().await?;
        Ok(receptions)
    }

    /// By its id, or as much of it as the site prints.
    pub(crate) async fn run(&self, id: &str) -> Result<Option<StoredRun>> {
        let mut runs = StoredRun::starting_with(&mut *self.pool.acquire().await?, id).await?;
        Ok(runs.pop().filter(|run| runs.is_empty() && !run.is_hidden))
    }

    pub(crate) async fn run_ids(&self, board: &str) -> Result<Vec<String>> {
        let select = query_scalar(
            "SELECT id FROM runs WHERE board = $1 AND hidden = 0 ORDER BY model, arrival",
        );
        Ok(select.bind(board).fetch_all(&self.pool).await?)
    }

    pub(crate) async fn replies(&self, run: &str, positions: &[usize]) -> Result<Vec<StoredReply>> {
        self.records(REPLIES, run, Some(positions)).await
    }
}

async fn insert_if_new(
    connection: &mut AnyConnection,
    model: &str,
    sender: &str,
    run: &GradedRun,
) -> Result<bool> {
    let sql = "INSERT INTO runs (id, board, model, seed, tasks, sender, received, score, arrival)
               VALUES ($1, $2, $3, $4, $5, $6, $7, NULLIF($8, -1.0),
                   1 + (SELECT COUNT(*) FROM runs WHERE board = $2 AND model = $3))
               ON CONFLICT (id) DO NOTHING";
    let inserted = query(sql)
        .bind(&run.id)
        .bind(&run.board)
        .bind(model)
        .bind(&run.seed)
        .bind(run.replies.len() as i64)
        .bind(sender)
        .bind(jiff::Timestamp::now().to_string())
        .bind(run.score.unwrap_or(NO_NUMBER))
        .execute(&mut *connection)
        .await?;
    let is_new = inserted.rows_affected() == 1;
    if is_new {
        let sheet = query("INSERT INTO sheets (run, record) VALUES ($1, $2)").bind(&run.id);
        sheet
            .bind(serde_json::to_string(&run.sheet)?)
            .execute(&mut *connection)
            .await?;
        insert_records(connection, "replies", &run.id, &run.replies).await?;
    }
    Ok(is_new)
}
