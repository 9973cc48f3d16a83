//! The data sets that the operator has registered.

use anyhow::{Result, ensure};
use repobench_run::Fingerprint;
use sqlx::{query, query_scalar};

use super::store::insert_records;
use super::{DatasetRow, Store};

impl Store {
    pub async fn add_dataset(&self, name: &str, rows: &[DatasetRow]) -> Result<()> {
        let (mut lines, mut ranks) = (Fingerprint::default(), Fingerprint::default());
        rows.iter()
            .for_each(|row| lines.add(&row.line.id, &row.line.next_line));
        rows.iter()
            .filter_map(|row| row.rank.as_ref())
            .for_each(|rank| ranks.add(&rank.id, &rank.next_line));
        let mut transaction = self.0.begin().await?;
        let insert =
            query("INSERT INTO datasets (name, lines_digest, ranks_digest) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING")
                .bind(name)
                .bind(lines.hex())
                .bind(ranks.hex());
        ensure!(
            insert.execute(&mut *transaction).await?.rows_affected() == 1,
            "that name, or these very rows, are registered already"
        );
        insert_records(
            &mut transaction,
            "dataset_rows",
            name,
            &Vec::from_iter(rows.iter().map(|row| serde_json::json!(row))),
        )
        .await?;
        Ok(transaction.commit().await?)
    }

    /// The name and rows of the data set with this fingerprint.
    pub async fn dataset(&self, digest: &str) -> Result<Option<(String, Vec<DatasetRow>)>> {
        let select = query_scalar(
            "SELECT name FROM datasets WHERE lines_digest = $1 OR ranks_digest = $1 ORDER BY name",
        );
        let Some(name): Option<String> = select.bind(digest).fetch_optional(&self.0).await? else {
            return Ok(None);
        };
        let records: Vec<String> =
            query_scalar("SELECT record FROM dataset_rows WHERE dataset = $1 ORDER BY position")
                .bind(&name)
                .fetch_all(&self.0)
                .await?;
        Ok(Some((
            name,
            records
                .iter()
                .map(|record| serde_json::from_str(record))
                .collect::<Result<_, _>>()?,
        )))
    }
}
