//! What the database's tables share.

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use sqlx::{AnyConnection, AnyPool, AssertSqlSafe, query, query_scalar};

/// Rows on a page.
pub const PAGE: usize = 100;
/// The portable driver cannot bind a NULL number, so this stands for one and `NULLIF` undoes it.
pub const NO_NUMBER: f64 = -1.0;
const RECORDS_IN_STATEMENT: usize = 200;

#[derive(Clone)]
pub struct Store {
    pub(super) pool: AnyPool,
}

impl Store {
    pub(crate) async fn check_is_alive(&self) -> Result<()> {
        query("SELECT 1").execute(&self.pool).await?;
        Ok(())
    }

    /// From a table, by the column of their owner. `None` is every position.
    pub(super) async fn records<T: DeserializeOwned>(
        &self,
        [table, column]: [&'static str; 2],
        owner: &str,
        positions: Option<&[usize]>,
    ) -> Result<Vec<T>> {
        let wanted = match positions {
            Some([]) => return Ok(Vec::new()),
            Some(positions) => {
                let numbers = Vec::from_iter(positions.iter().map(usize::to_string));
                format!("AND position IN ({})", numbers.join(", "))
            }
            None => String::new(),
        };
        let sql =
            format!("SELECT record FROM {table} WHERE {column} = $1 {wanted} ORDER BY position");
        let select = query_scalar(AssertSqlSafe(sql))
            .bind(owner)
            .persistent(false);
        let records: Vec<String> = select.fetch_all(&self.pool).await?;
        records
            .iter()
            .map(|record| Ok(serde_json::from_str(record)?))
            .collect()
    }
}

/// Adds records, as JSON and in order, to a table of an owner, a position and a record.
pub async fn insert_records(
    connection: &mut AnyConnection,
    table: &'static str,
    owner: &str,
    records: &[impl Serialize],
) -> Result<()> {
    for (number, chunk) in records.chunks(RECORDS_IN_STATEMENT).enumerate() {
        let first = number * RECORDS_IN_STATEMENT;
        let row = |at: usize| format!("($1, {}, ${})", first + at, at + 2);
        let rows: Vec<String> = (0..chunk.len()).map(row).collect();
        let sql = format!("INSERT INTO {table} VALUES {}", rows.join(", "));
        let mut insert = query(AssertSqlSafe(sql)).bind(owner);
        for record in chunk {
            insert = insert.bind(serde_json::to_string(record)?);
        }
        insert.execute(&mut *connection).await?;
    }
    Ok(())
}

pub fn hashed(secret: &str) -> String {
    hex::encode(Sha256::digest(secret))
}

pub fn random_hex<const BYTES: usize>() -> Result<String> {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).map_err(anyhow::Error::msg)?;
    Ok(hex::encode(bytes))
}
