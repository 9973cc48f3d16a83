//! Opens the database, and brings its tables up to date.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use sqlx::any::AnyPoolOptions;
use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::{AnyPool, SqlStr, query};

use super::database::Store;

const POSTGRES_CONNECTIONS: u32 = 10;
const POSTGRES_SCHEMES: [&str; 2] = ["postgres://", "postgresql://"];
const HOW_TO_MAKE_ONE: &str =
    "Check --database; `repobench token create` and `repobench serve` make a new one";

/// Databases hold the checksum of each, so none is ever edited.
const MIGRATIONS: [(&str, &str); 3] = [
    ("tables", include_str!("0001_tables.sql")),
    ("rank index", include_str!("0002_rank_index.sql")),
    (
        "repeats and rounds",
        include_str!("0003_repeats_and_rounds.sql"),
    ),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Opening {
    /// For a command that can be a leaderboard's first.
    OrCreate,
    Existing,
}

impl Store {
    /// `database` is a PostgreSQL or SQLite URL, or the path of an SQLite file. If the leaderboard
    /// is new, this also gives a note that says so.
    pub async fn open(database: &str, opening: Opening) -> Result<(Self, Option<String>)> {
        sqlx::any::install_default_drivers();
        let is_postgres = POSTGRES_SCHEMES
            .iter()
            .any(|scheme| database.starts_with(scheme));
        // The URL may hold a password.
        let (pool, name) = if is_postgres {
            (
                connect(database, POSTGRES_CONNECTIONS).await?,
                "that PostgreSQL database",
            )
        } else {
            (open_sqlite(database, opening).await?, database)
        };
        let is_new = query("SELECT 1 FROM _sqlx_migrations, entries LIMIT 1")
            .execute(&pool)
            .await
            .is_err();
        ensure!(
            !is_new || opening == Opening::OrCreate,
            "{name} holds no leaderboard. {HOW_TO_MAKE_ONE}"
        );
        if !is_postgres {
            query("PRAGMA journal_mode = WAL").execute(&pool).await?;
        }
        migrator()
            .run(&pool)
            .await
            .context("cannot bring the database's tables up to date")?;
        let store = Self { pool };
        store.fill_in_older_rows().await?;
        let note = format!(
            "note: there was no leaderboard in {name}, so a new, empty one was made. If you meant another, check --database"
        );
        Ok((store, is_new.then_some(note)))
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

async fn open_sqlite(database: &str, opening: Opening) -> Result<AnyPool> {
    ensure!(
        database.starts_with("sqlite:") || !database.contains("://"),
        "--database takes a postgres:// or sqlite: URL, or a file's path"
    );
    let path = database
        .trim_start_matches("sqlite:")
        .trim_start_matches("//");
    let has_options = path.contains('?');
    ensure!(
        has_options || opening == Opening::OrCreate || Path::new(path).exists(),
        "there is no database {path}. {HOW_TO_MAKE_ONE}"
    );
    let create = if has_options { "" } else { "?mode=rwc" };
    // SQLite has one writer anyway, and queueing for the connection is fairer than polling its
    // lock.
    connect(&format!("sqlite:{path}{create}"), 1).await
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
