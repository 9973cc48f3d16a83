//! The data sets that the operator has registered.

use anyhow::{Result, ensure};
use repobench_run::Fingerprint;
use sqlx::{query, query_scalar};

use super::database::{Store, insert_records, parse_records};
use crate::server::records::{Dataset, DatasetRow};

impl Store {
    pub async fn add_dataset(&self, name: &str, rows: &[DatasetRow]) -> Result<()> {
        let mut lines = Fingerprint::default();
        let mut ranks = Fingerprint::default();
        for row in rows {
            lines.add(&row.line.id, &row.line.next_line);
            if let Some(rank) = &row.rank {
                ranks.add(&rank.id, &rank.next_line);
            }
        }
        let sql = "INSERT INTO datasets (name, lines_digest, ranks_digest) VALUES ($1, $2, $3)
                   ON CONFLICT DO NOTHING";
        let insert = query(sql).bind(name).bind(lines.hex()).bind(ranks.hex());
        let mut transaction = self.pool.begin().await?;
        ensure!(
            insert.execute(&mut *transaction).await?.rows_affected() == 1,
            "that name, or these very rows, are registered already"
        );
        insert_records(&mut transaction, "dataset_rows", name, rows).await?;
        Ok(transaction.commit().await?)
    }

    /// The data set with this fingerprint.
    pub(crate) async fn dataset(&self, digest: &str) -> Result<Option<Dataset>> {
        let sql =
            "SELECT name FROM datasets WHERE lines_digest = $1 OR ranks_digest = $1 ORDER BY name";
        let name: Option<String> = query_scalar(sql)
            .bind(digest)
            .fetch_optional(&self.pool)
            .await?;
        let Some(name) = name else {
            return Ok(None);
        };
        let sql = "SELECT record FROM dataset_rows WHERE dataset = $1 ORDER BY position";
        let records = query_scalar(sql).bind(&name).fetch_all(&self.pool).await?;
        Ok(Some(Dataset {
            name,
            rows: parse_records(&records)?,
        }))
    }
}
