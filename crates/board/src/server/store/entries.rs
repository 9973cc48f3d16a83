//! Each model's standing on each board, which is kept up to date with its runs.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe, Row, query, query_scalar};

use super::database::{NO_NUMBER, PAGE, Store};
use crate::formula::{Treatment, standing};

#[derive(Serialize)]
pub struct Board {
    pub board: String,
    pub models: i64,
}

#[derive(Serialize)]
pub struct BoardEntry {
    pub model: String,
    pub score: f64,
    pub mean: f64,
    pub interval: Option<[f64; 2]>,
    pub runs: i64,
    pub kept: i64,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Order {
    #[default]
    Score,
    Mean,
    Runs,
    Model,
}

impl Board {
    fn read(row: AnyRow) -> sqlx::Result<Self> {
        Ok(Self {
            board: row.try_get("board")?,
            models: row.try_get("models")?,
        })
    }
}

impl BoardEntry {
    fn read(row: AnyRow) -> sqlx::Result<Self> {
        let low: Option<f64> = row.try_get("low")?;
        let high: Option<f64> = row.try_get("high")?;
        Ok(Self {
            model: row.try_get("model")?,
            score: row.try_get("score")?,
            mean: row.try_get("mean")?,
            interval: low.zip(high).map(Into::into),
            runs: row.try_get("runs")?,
            kept: row.try_get("kept")?,
        })
    }
}

impl Store {
    pub(crate) async fn boards(&self) -> Result<Vec<Board>> {
        let sql = "SELECT board, COUNT(*) AS models FROM entries WHERE runs > 0
                   GROUP BY board ORDER BY board";
        Ok(query(sql)
            .try_map(Board::read)
            .fetch_all(&self.pool)
            .await?)
    }

    pub(crate) async fn entries(
        &self,
        board: &str,
        order: Order,
        page: u32,
    ) -> Result<Vec<BoardEntry>> {
        let direction = if order == Order::Model { "ASC" } else { "DESC" };
        let sql = format!(
            "SELECT model, score, mean, low, high, runs, kept FROM entries
             WHERE board = $1 AND runs > 0
             ORDER BY {order} {direction}, mean DESC, model LIMIT {PAGE} OFFSET $2"
        );
        let select = query(AssertSqlSafe(sql))
            .bind(board)
            .bind(i64::from(page) * PAGE);
        Ok(select
            .try_map(BoardEntry::read)
            .fetch_all(&self.pool)
            .await?)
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

pub async fn refresh_entry(connection: &mut AnyConnection, board: &str, model: &str) -> Result<()> {
    let select = "SELECT score FROM runs
                  WHERE board = $1 AND model = $2 AND hidden = 0 AND score IS NOT NULL";
    let scores: Vec<f64> = query_scalar(select)
        .bind(board)
        .bind(model)
        .fetch_all(&mut *connection)
        .await?;
    let standing = standing(&scores).unwrap_or_default();
    let [low, high] = standing.interval.unwrap_or([NO_NUMBER; 2]);
    let kept = standing
        .treatments
        .iter()
        .filter(|treatment| **treatment == Treatment::Kept);
    let update = "UPDATE entries SET score = $3, mean = $4,
                  low = NULLIF($5, -1.0), high = NULLIF($6, -1.0), runs = $7, kept = $8
                  WHERE board = $1 AND model = $2";
    query(update)
        .bind(board)
        .bind(model)
        .bind(standing.score)
        .bind(standing.mean)
        .bind(low)
        .bind(high)
        .bind(scores.len() as i64)
        .bind(kept.count() as i64)
        .execute(connection)
        .await?;
    Ok(())
}
