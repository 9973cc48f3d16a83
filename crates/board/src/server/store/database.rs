//! Opening the database, and what its tables share.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use sqlx::any::AnyPoolOptions;
use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::{AnyConnection, AnyPool, AssertSqlSafe, SqlStr, query};

/// Rows on a page.
pub const PAGE: i64 = 100;
/// The portable driver cannot bind a NULL number, so this stands for one and `NULLIF` undoes it.
pub const NO_NUMBER: f64 = -1.0;
const RECORDS_IN_STATEMENT: usize = 200;
const POSTGRES_CONNECTIONS: u32 = 10;

/// Databases hold the checksum of each, so none is ever edited.
const MIGRATIONS: [(&str, &str); 2] = [
    ("tables", include_str!("0001_tables.sql")),
    ("rank index", include_str!("0002_rank_index.sql")),
];

#[derive(Clone)]
pub struct Store {
    pub(super) pool: AnyPool,
}

impl Store {
    /// `database` is a PostgreSQL or SQLite URL, or the path of an SQLite file.
    pub async fn open(database: &str) -> Result<Self> {
        sqlx::any::install_default_drivers();
        let pool = if database.starts_with("postgres") {
            connect(database, POSTGRES_CONNECTIONS).await?
        } else {
            open_sqlite(database).await?
        };
        migrator()
            .run(&pool)
            .await
            .context("cannot bring the database's tables up to date")?;
        Ok(Self { pool })
    }

    pub(crate) async fn check_is_alive(&self) -> Result<()> {
        query("SELECT 1").execute(&self.pool).await?;
        Ok(())
    }
}

async fn connect(url: &str, connections: u32) -> Result<AnyPool> {
    AnyPoolOptions::new()
        .max_connections(connections)
        .acquire_timeout(Duration::from_secs(30))
        .connect(url)
        .await
        .context("cannot open the database that --database names")
}

async fn open_sqlite(database: &str) -> Result<AnyPool> {
    ensure!(
        database.starts_with("sqlite:") || !database.contains("://"),
        "--database takes a postgres:// or sqlite: URL, or a file's path"
    );
    let path = database
        .trim_start_matches("sqlite:")
        .trim_start_matches("//");
    let create = if path.contains('?') { "" } else { "?mode=rwc" };
    // SQLite has one writer anyway, and queueing for the connection is fairer than polling its
    // lock.
    let pool = connect(&format!("sqlite:{path}{create}"), 1).await?;
    query("PRAGMA journal_mode = WAL").execute(&pool).await?;
    Ok(pool)
}

fn migrator() -> Migrator {
    let migrations = (1..).zip(MIGRATIONS).map(|(version, (name, sql))| {
        Migration::new(
            version,
            name.into(),
            MigrationType::Simple,
            SqlStr::from_static(sql),
            false,
        )
    });
    Migrator::with_migrations(migrations.collect())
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

pub fn parse_records<T: serde::de::DeserializeOwned>(records: &[String]) -> Result<Vec<T>> {
    records
        .iter()
        .map(|record| Ok(serde_json::from_str(record)?))
        .collect()
}
