//! Reads boards from the table of entries alone.

use std::ops::Range;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use sqlx::any::AnyRow;
use sqlx::{AssertSqlSafe, Row, query, query_as};

use super::database::Store;

#[derive(Serialize)]
pub struct BoardSize {
    pub board: String,
    pub models: i64,
}

#[derive(Serialize)]
pub struct BoardEntry {
    pub model: String,
    /// On a board of `reach`, the reach or its bound.
    pub score: f64,
    pub mean: f64,
    pub interval: Option<[f64; 2]>,
    pub runs: i64,
    pub kept: i64,
    /// By score, in whatever order they are listed. Equals share one.
    pub rank: i64,
    pub senders: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reach_text: Option<String>,
    #[serde(skip)]
    pub reach_interval: Option<String>,
    #[serde(skip)]
    pub version: String,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Details {
    pub senders: Vec<String>,
    /// It and its interval, in words.
    pub reach: Option<[String; 2]>,
    /// It changes with the runs that count.
    pub version: String,
}

#[derive(Clone, Copy, Default, PartialEq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Order {
    #[default]
    Score,
    Mean,
    Runs,
    #[strum(to_string = "model", serialize = "name")]
    Model,
}

impl Order {
    fn sql(self) -> &'static str {
        match self {
            Self::Score => "score DESC, mean DESC, model",
            Self::Mean => "mean DESC, model",
            Self::Runs => "runs DESC, mean DESC, model",
            Self::Model => "LOWER(model), model",
        }
    }
}

impl BoardEntry {
    fn read(row: &AnyRow) -> Result<Self> {
        let low: Option<f64> = row.try_get("low")?;
        let high: Option<f64> = row.try_get("high")?;
        let details: Option<String> = row.try_get("details")?;
        let details: Details = details
            .map(|text| serde_json::from_str(&text))
            .transpose()?
            .unwrap_or_default();
        let (reach_text, reach_interval) = details.reach.map(<(String, String)>::from).unzip();
        Ok(Self {
            model: row.try_get("model")?,
            score: row.try_get("score")?,
            mean: row.try_get("mean")?,
            interval: low.zip(high).map(Into::into),
            runs: row.try_get("runs")?,
            kept: row.try_get("kept")?,
            rank: 1 + row.try_get::<i64, _>("above")?,
            senders: details.senders,
            reach_text,
            reach_interval,
            version: details.version,
        })
    }
}

impl Store {
    pub(crate) async fn boards(&self) -> Result<Vec<BoardSize>> {
        let sql =
            "SELECT board, COUNT(*) FROM entries WHERE runs > 0 GROUP BY board ORDER BY board";
        let rows: Vec<(String, i64)> = query_as(sql).fetch_all(&self.pool).await?;
        Ok(rows
            .into_iter()
            .map(|(board, models)| BoardSize { board, models })
            .collect())
    }

    pub(crate) async fn entries(
        &self,
        board: &str,
        order: Order,
        places: Range<usize>,
    ) -> Result<Vec<BoardEntry>> {
        let order = order.sql();
        let sql = format!(
            "SELECT model, score, mean, low, high, runs, kept, details,
                 (SELECT COUNT(*) FROM entries WHERE board = $1 AND score > listed.score) AS above
             FROM (SELECT * FROM entries WHERE board = $1 AND runs > 0 ORDER BY {order} LIMIT $2 OFFSET $3) AS listed
             ORDER BY {order}"
        );
        let select = query(AssertSqlSafe(sql))
            .bind(board)
            .bind(places.len() as i64)
            .bind(places.start as i64);
        select
            .fetch_all(&self.pool)
            .await?
            .iter()
            .map(BoardEntry::read)
            .collect()
    }
}
