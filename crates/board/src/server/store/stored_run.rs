//! A row of the table of runs.

use anyhow::Result;
use jiff::Timestamp;
use serde::Serialize;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe, Row, query};

use crate::formula::Treatment;

const DIGITS_OF_A_SHORT_ID: usize = 8;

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
    pub(crate) treatment: Option<Treatment>,
    #[serde(skip)]
    pub is_hidden: bool,
    #[serde(skip)]
    arrival: i64,
}

impl StoredRun {
    /// The runs for which the condition holds, the oldest first.
    pub(super) async fn select(
        connection: &mut AnyConnection,
        condition: &'static str,
        values: &[&str],
    ) -> Result<Vec<Self>> {
        let columns = "id, board, model, seed, score, tasks, sender, received, hidden, arrival";
        let mut select = query(AssertSqlSafe(format!(
            "SELECT {columns} FROM runs WHERE {condition}"
        )));
        for value in values {
            select = select.bind(*value);
        }
        let mut runs = select.try_map(Self::read).fetch_all(connection).await?;
        runs.sort_by_cached_key(|run| {
            (
                run.arrival,
                run.received.parse::<Timestamp>().ok(),
                run.id.clone(),
            )
        });
        Ok(runs)
    }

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
            is_hidden: row.try_get::<i64, _>("hidden")? == 1,
            arrival: row.try_get("arrival")?,
        })
    }

    /// The runs whose ids start so. None, for less than the site prints.
    pub(super) async fn starting_with(
        connection: &mut AnyConnection,
        start: &str,
    ) -> Result<Vec<Self>> {
        let start = start.to_lowercase();
        if start.len() < DIGITS_OF_A_SHORT_ID || !start.bytes().all(|byte| byte.is_ascii_hexdigit())
        {
            return Ok(Vec::new());
        }
        // Unlike LIKE, a range uses the index on both databases.
        let mut runs = Self::select(
            connection,
            "id >= $1 AND id < $2",
            &[&start, &format!("{start}g")],
        )
        .await?;
        runs.retain(|run| run.id.starts_with(&start));
        Ok(runs)
    }

    pub fn short_id(&self) -> &str {
        &self.id[..DIGITS_OF_A_SHORT_ID]
    }

    pub fn day_received(&self) -> &str {
        &self.received[.."YYYY-MM-DD".len()]
    }

    pub(crate) fn counts(&self) -> bool {
        self.treatment
            .is_some_and(|treatment| treatment != Treatment::Repeat)
    }
}
