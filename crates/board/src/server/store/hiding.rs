//! Takes runs off the site, and puts them back.

use anyhow::{Result, bail};
use sqlx::query;

use super::database::Store;
use super::entries::{lock_entry, refresh_entry};
use super::stored_run::StoredRun;
use crate::names::Board;

impl Store {
    /// `id` may be as short as the site prints it, or a page's address. Gives the run as it was.
    pub async fn set_hidden(&self, id: &str, hidden: bool) -> Result<StoredRun> {
        let run = self.only_run_named(id).await?;
        let mut transaction = self.pool.begin().await?;
        lock_entry(&mut transaction, &run.board, &run.model).await?;
        // Without its worst seed, an attempt at a round would rise.
        let is_attempt = matches!(Board::named(&run.board), Some(Board::Sealed { .. }));
        query(
            "UPDATE runs SET hidden = $1 WHERE board = $2 AND model = $3 AND (id = $4 OR $5 = 1)",
        )
        .bind(i64::from(hidden))
        .bind(&run.board)
        .bind(&run.model)
        .bind(&run.id)
        .bind(i64::from(is_attempt))
        .execute(&mut *transaction)
        .await?;
        refresh_entry(&mut transaction, &run.board, &run.model).await?;
        transaction.commit().await?;
        Ok(run)
    }

    async fn only_run_named(&self, name: &str) -> Result<StoredRun> {
        let after_route = name.trim().rsplit("/runs/").next().unwrap_or_default();
        let id = after_route
            .split(['/', '?', '#'])
            .next()
            .unwrap_or_default();
        let runs = StoredRun::starting_with(&mut *self.pool.acquire().await?, id).await?;
        match <[StoredRun; 1]>::try_from(runs) {
            Ok([only]) => Ok(only),
            Err(none) if none.is_empty() => bail!(
                "there is no run {id}. Give the id that its page shows, or the page's address"
            ),
            Err(several) => bail!(
                "{} runs start with {id}. Give the page's address",
                several.len()
            ),
        }
    }

    pub async fn hidden_runs(&self) -> Result<Vec<StoredRun>> {
        let mut runs =
            StoredRun::select(&mut *self.pool.acquire().await?, "hidden = 1", &[]).await?;
        runs.sort_by(|a, b| a.received.cmp(&b.received));
        Ok(runs)
    }
}
