//! The runs that were sent, and their replies.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use serde::Serialize;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row, query, query_as, query_scalar};

use super::database::{NO_NUMBER, PAGE, Store, insert_records, parse_records};
use super::entries::{lock_entry, refresh_entry};
use crate::formula::{Treatment, standing};
use crate::server::records::{GradedRun, StoredReply};

#[derive(Serialize)]
pub struct StoredRun {
    pub id: String,
    pub board: String,
    pub model: String,
    pub seed: String,
    pub score: Option<f64>,
    pub tasks: i64,
    pub sender: String,
    pub received: String,
    #[serde(rename = "fate", skip_serializing_if = "Option::is_none")]
    pub treatment: Option<Treatment>,
}

impl StoredRun {
    fn read(row: AnyRow) -> sqlx::Result<Self> {
        Ok(Self {
            id: row.try_get("id")?,
            board: row.try_get("board")?,
            model: row.try_get("model")?,
            seed: row.try_get("seed")?,
            score: row.try_get("score")?,
            tasks: row.try_get("tasks")?,
            sender: row.try_get("sender")?,
            received: row.try_get("received")?,
            treatment: None,
        })
    }
}

impl Store {
    /// Stores all of the runs or none. Says of each whether it is new.
    pub(crate) async fn add_runs(
        &self,
        model: &str,
        sender: &str,
        runs: &[GradedRun],
    ) -> Result<Vec<bool>> {
        let mut transaction = self.pool.begin().await?;
        let boards = BTreeSet::from_iter(runs.iter().map(|run| &run.board));
        for board in &boards {
            lock_entry(&mut transaction, board, model).await?;
        }
        let mut are_new = Vec::new();
        for run in runs {
            are_new.push(insert_if_new(&mut transaction, model, sender, run).await?);
        }
        for board in &boards {
            refresh_entry(&mut transaction, board, model).await?;
        }
        transaction.commit().await?;
        Ok(are_new)
    }

    pub async fn set_hidden(&self, id: &str, hidden: bool) -> Result<()> {
        let select = query_as("SELECT board, model FROM runs WHERE id = $1").bind(id);
        let (board, model): (String, String) =
            select.fetch_optional(&self.pool).await?.with_context(|| {
                format!("there is no run {id}. A run's id is the end of its page's address")
            })?;
        let mut transaction = self.pool.begin().await?;
        lock_entry(&mut transaction, &board, &model).await?;
        query("UPDATE runs SET hidden = $1 WHERE id = $2")
            .bind(i64::from(hidden))
            .bind(id)
            .execute(&mut *transaction)
            .await?;
        refresh_entry(&mut transaction, &board, &model).await?;
        Ok(transaction.commit().await?)
    }

    /// A model's ranked runs, newest first, each with what the formula made of it.
    pub(crate) async fn runs_of(&self, board: &str, model: &str) -> Result<Vec<StoredRun>> {
        let sql = "SELECT id, board, model, seed, score, tasks, sender, received FROM runs
                   WHERE board = $1 AND model = $2 AND hidden = 0 AND score IS NOT NULL
                   ORDER BY received DESC";
        let select = query(sql).bind(board).bind(model);
        let mut runs = select
            .try_map(StoredRun::read)
            .fetch_all(&self.pool)
            .await?;
        let scores: Vec<f64> = runs.iter().filter_map(|run| run.score).collect();
        let treatments = standing(&scores).unwrap_or_default().treatments;
        for (run, treatment) in runs.iter_mut().zip(treatments) {
            run.treatment = Some(treatment);
        }
        Ok(runs)
    }

    pub(crate) async fn run(&self, id: &str) -> Result<Option<StoredRun>> {
        let sql = "SELECT id, board, model, seed, score, tasks, sender, received FROM runs
                   WHERE id = $1 AND hidden = 0";
        Ok(query(sql)
            .bind(id)
            .try_map(StoredRun::read)
            .fetch_optional(&self.pool)
            .await?)
    }

    pub(crate) async fn replies(&self, run: &str, page: u32) -> Result<Vec<StoredReply>> {
        let sql = "SELECT record FROM replies WHERE run = $1 AND position >= $2
                   ORDER BY position LIMIT $3";
        let select = query_scalar(sql)
            .bind(run)
            .bind(i64::from(page) * PAGE)
            .bind(PAGE);
        parse_records(&select.fetch_all(&self.pool).await?)
    }
}

async fn insert_if_new(
    connection: &mut AnyConnection,
    model: &str,
    sender: &str,
    run: &GradedRun,
) -> Result<bool> {
    let sql = "INSERT INTO runs (id, board, model, seed, tasks, sender, received, score)
               VALUES ($1, $2, $3, $4, $5, $6, $7, NULLIF($8, -1.0)) ON CONFLICT (id) DO NOTHING";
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
        insert_records(connection, "replies", &run.id, &run.replies).await?;
    }
    Ok(is_new)
}
