//! The data sets that the operator has registered.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use repobench_run::{Benchmark, Fingerprint};
use sqlx::{AnyConnection, query, query_as, query_scalar};

use super::database::{Store, insert_records};
use crate::names::Board;
use crate::server::dataset::{Contents, Dataset, DatasetRow, RegisteredData};

const ROWS: [&str; 2] = ["dataset_rows", "dataset"];
const BENCHMARKS: [Benchmark; 3] = [
    Benchmark::Retrieve,
    Benchmark::Complete,
    Benchmark::Pipeline,
];

fn boards_of(name: &str) -> [String; 3] {
    BENCHMARKS.map(|benchmark| Board::rows(benchmark, name).to_string())
}

impl Store {
    pub async fn add_dataset(
        &self,
        name: &str,
        rows: &[DatasetRow],
        contents: &Contents,
    ) -> Result<()> {
        let mut lines = Fingerprint::default();
        let mut ranks = Fingerprint::default();
        for row in rows {
            lines.add(&row.line.id, &row.line.next_line);
            row.rank
                .iter()
                .for_each(|rank| ranks.add(&rank.id, &rank.next_line));
        }
        let sql = "INSERT INTO datasets (name, lines_digest, ranks_digest, contents, arrival)
                   VALUES ($1, $2, $3, $4, (SELECT 1 + COALESCE(MAX(arrival), 0) FROM datasets))
                   ON CONFLICT DO NOTHING";
        let insert = query(sql)
            .bind(name)
            .bind(lines.hex())
            .bind(ranks.hex())
            .bind(serde_json::to_string(contents)?);
        let mut transaction = self.pool.begin().await?;
        ensure!(
            insert.execute(&mut *transaction).await?.rows_affected() == 1,
            "that name, or these very rows, are registered already. `repobench dataset list` shows them"
        );
        insert_records(&mut transaction, "dataset_rows", name, rows).await?;
        Ok(transaction.commit().await?)
    }

    /// The oldest first.
    pub async fn datasets(&self) -> Result<Vec<RegisteredData>> {
        let sql = "SELECT name, lines_digest, ranks_digest, contents FROM datasets
                   WHERE contents IS NOT NULL ORDER BY arrival, name";
        let rows: Vec<(String, String, String, String)> =
            query_as(sql).fetch_all(&self.pool).await?;
        let mut first_with_ranks = HashMap::new();
        let mut datasets = Vec::new();
        for (name, fingerprint, ranks, contents) in rows {
            let contents: Contents = serde_json::from_str(&contents)?;
            let first: &String = first_with_ranks.entry(ranks).or_insert(name.clone());
            let retrieval_goes_to =
                (*first != name && contents.retrieval_rows > 0).then(|| first.clone());
            datasets.push(RegisteredData {
                name,
                fingerprint,
                contents,
                retrieval_goes_to,
            });
        }
        Ok(datasets)
    }

    /// The one that has exactly these rows for this benchmark. A later one never takes its runs.
    pub(crate) async fn dataset_for(
        &self,
        benchmark: Benchmark,
        digest: &str,
    ) -> Result<Option<Dataset>> {
        let sql = match benchmark {
            Benchmark::Retrieve => {
                "SELECT name FROM datasets WHERE ranks_digest = $1 ORDER BY arrival, name"
            }
            _ => "SELECT name FROM datasets WHERE lines_digest = $1",
        };
        let name: Option<String> = query_scalar(sql)
            .bind(digest)
            .fetch_optional(&self.pool)
            .await?;
        let Some(name) = name else {
            return Ok(None);
        };
        Ok(Some(Dataset {
            rows: self.rows(&name, None).await?,
            name,
        }))
    }

    /// `None` is every position.
    pub(crate) async fn rows(
        &self,
        dataset: &str,
        positions: Option<&[usize]>,
    ) -> Result<Vec<DatasetRow>> {
        self.records(ROWS, dataset, positions).await
    }

    /// Its boards move with it.
    pub async fn rename_dataset(&self, old: &str, new: &str) -> Result<()> {
        let mut transaction = self.pool.begin().await?;
        let digest = release_digest(&mut transaction, old).await?;
        let sql = "INSERT INTO datasets (name, lines_digest, ranks_digest, contents, arrival)
                   SELECT $2, $3, ranks_digest, contents, arrival FROM datasets WHERE name = $1 ON CONFLICT DO NOTHING";
        let copied = query(sql)
            .bind(old)
            .bind(new)
            .bind(digest)
            .execute(&mut *transaction)
            .await?;
        ensure!(
            copied.rows_affected() == 1,
            "there is a data set named {new} already"
        );
        execute(
            &mut transaction,
            "UPDATE dataset_rows SET dataset = $2 WHERE dataset = $1",
            &[old, new],
        )
        .await?;
        execute(
            &mut transaction,
            "DELETE FROM datasets WHERE name = $1",
            &[old],
        )
        .await?;
        for (old, new) in boards_of(old).iter().zip(&boards_of(new)) {
            execute(
                &mut transaction,
                "UPDATE runs SET board = $2 WHERE board = $1",
                &[old, new],
            )
            .await?;
            execute(
                &mut transaction,
                "UPDATE entries SET board = $2 WHERE board = $1",
                &[old, new],
            )
            .await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Gives the number of runs that went with it.
    pub async fn remove_dataset(&self, name: &str, with_runs: bool) -> Result<u64> {
        let mut transaction = self.pool.begin().await?;
        release_digest(&mut transaction, name).await?;
        let mut runs = 0;
        for board in &boards_of(name) {
            execute(
                &mut transaction,
                "DELETE FROM replies WHERE run IN (SELECT id FROM runs WHERE board = $1)",
                &[board],
            )
            .await?;
            execute(
                &mut transaction,
                "DELETE FROM sheets WHERE run IN (SELECT id FROM runs WHERE board = $1)",
                &[board],
            )
            .await?;
            execute(
                &mut transaction,
                "DELETE FROM entries WHERE board = $1",
                &[board],
            )
            .await?;
            runs += execute(
                &mut transaction,
                "DELETE FROM runs WHERE board = $1",
                &[board],
            )
            .await?;
        }
        ensure!(
            runs == 0 || with_runs,
            "runs were sent for {name}: {runs}. --with-runs deletes them too, for good"
        );
        execute(
            &mut transaction,
            "DELETE FROM dataset_rows WHERE dataset = $1",
            &[name],
        )
        .await?;
        execute(
            &mut transaction,
            "DELETE FROM datasets WHERE name = $1",
            &[name],
        )
        .await?;
        transaction.commit().await?;
        Ok(runs)
    }
}

/// Takes the data set's digest from it, for no two may have the same, and gives that.
async fn release_digest(connection: &mut AnyConnection, name: &str) -> Result<String> {
    let sql = "UPDATE datasets SET lines_digest = '-' || lines_digest WHERE name = $1 RETURNING SUBSTR(lines_digest, 2)";
    let mut digests: Vec<String> = query_scalar(sql).bind(name).fetch_all(connection).await?;
    digests.pop().ok_or_else(|| {
        anyhow::anyhow!("there is no data set named {name}. `repobench dataset list` shows them")
    })
}

/// Gives the number of rows that it changed.
async fn execute(
    connection: &mut AnyConnection,
    sql: &'static str,
    values: &[&str],
) -> Result<u64> {
    let statement = values
        .iter()
        .fold(query(sql), |statement, value| statement.bind(*value));
    Ok(statement.execute(connection).await?.rows_affected())
}
