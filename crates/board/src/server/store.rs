//! The leaderboard's database, on SQLite or PostgreSQL.

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde_json::Value;
use sqlx::any::AnyPoolOptions;
use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::{AnyConnection, AnyPool, AssertSqlSafe, SqlStr, query, query_as, query_scalar};

use super::verify::Graded;
use crate::formula::{Fate, standing};

pub const PAGE: i64 = 100;
/// Databases hold the checksum of each, so none is ever edited.
const MIGRATIONS: [(&str, &str); 2] = [
    ("tables", include_str!("0001_tables.sql")),
    ("rank index", include_str!("0002_rank_index.sql")),
];

#[derive(Clone)]
pub struct Store(pub(super) AnyPool);

#[derive(Serialize)]
pub struct Entry {
    pub model: String,
    pub score: f64,
    pub mean: f64,
    pub interval: Option<[f64; 2]>,
    pub runs: i64,
    pub kept: i64,
}

#[derive(Serialize)]
pub struct Run {
    pub id: String,
    pub board: String,
    pub model: String,
    pub seed: String,
    pub score: Option<f64>,
    pub tasks: i64,
    pub sender: String,
    pub received: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fate: Option<Fate>,
}

type RunColumns = (
    String,
    String,
    String,
    String,
    Option<f64>,
    i64,
    String,
    String,
);

fn run_of((id, board, model, seed, score, tasks, sender, received): RunColumns) -> Run {
    Run {
        id,
        board,
        model,
        seed,
        score,
        tasks,
        sender,
        received,
        fate: None,
    }
}

#[derive(Clone, Copy, Default, PartialEq, serde::Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Order {
    #[default]
    Score,
    Mean,
    Runs,
    Model,
}

impl Store {
    /// `database` is a PostgreSQL or SQLite URL, or the path of an SQLite file.
    pub async fn open(database: &str) -> Result<Self> {
        sqlx::any::install_default_drivers();
        let is_sqlite = !database.starts_with("postgres");
        ensure!(
            !is_sqlite || database.starts_with("sqlite:") || !database.contains("://"),
            "--database takes a postgres:// or sqlite: URL, or a file's path"
        );
        let path = database
            .trim_start_matches("sqlite:")
            .trim_start_matches("//");
        let url = if is_sqlite {
            format!(
                "sqlite:{path}{}",
                if path.contains('?') { "" } else { "?mode=rwc" }
            )
        } else {
            database.to_owned()
        };
        // SQLite has one writer anyway, and queueing for the connection is fairer than polling its lock.
        let options = AnyPoolOptions::new()
            .max_connections(if is_sqlite { 1 } else { 10 })
            .acquire_timeout(std::time::Duration::from_secs(30));
        let pool = options
            .connect(&url)
            .await
            .context("cannot open the database that --database names")?;
        if is_sqlite {
            query("PRAGMA journal_mode = WAL").execute(&pool).await?;
        }
        let migration = |(version, (name, sql)): (i64, (&'static str, &'static str))| {
            Migration::new(
                version,
                name.into(),
                MigrationType::Simple,
                SqlStr::from_static(sql),
                false,
            )
        };
        Migrator::with_migrations((1..).zip(MIGRATIONS).map(migration).collect())
            .run(&pool)
            .await
            .context("cannot bring the database's tables up to date")?;
        Ok(Self(pool))
    }

    pub async fn is_alive(&self) -> Result<()> {
        Ok(query("SELECT 1").execute(&self.0).await.map(drop)?)
    }

    /// Stores all of the runs or none. Says of each whether it is new.
    pub async fn add_runs(&self, model: &str, sender: &str, runs: &[Graded]) -> Result<Vec<bool>> {
        let mut transaction = self.0.begin().await?;
        let boards = std::collections::BTreeSet::from_iter(runs.iter().map(|run| &run.board));
        for board in &boards {
            lock_entry(&mut transaction, board, model).await?;
        }
        let mut are_new = Vec::new();
        for run in runs {
            let sql = "INSERT INTO runs (id, board, model, seed, tasks, sender, received, score) VALUES ($1, $2, $3, $4, $5, $6, $7, NULLIF($8, -1.0)) ON CONFLICT (id) DO NOTHING";
            let insert = query(sql)
                .bind(&run.id)
                .bind(&run.board)
                .bind(model)
                .bind(&run.seed)
                .bind(run.replies.len() as i64)
                .bind(sender);
            let is_new = insert
                .bind(jiff::Timestamp::now().to_string())
                .bind(run.score.unwrap_or(-1.0))
                .execute(&mut *transaction)
                .await?
                .rows_affected()
                == 1;
            if is_new {
                insert_records(&mut transaction, "replies", &run.id, &run.replies).await?;
            }
            are_new.push(is_new);
        }
        for board in &boards {
            refresh_entry(&mut transaction, board, model).await?;
        }
        transaction.commit().await?;
        Ok(are_new)
    }

    pub async fn set_hidden(&self, id: &str, hidden: bool) -> Result<()> {
        let entry: Option<(String, String)> =
            query_as("SELECT board, model FROM runs WHERE id = $1")
                .bind(id)
                .fetch_optional(&self.0)
                .await?;
        let (board, model) = entry.with_context(|| {
            format!("there is no run {id}. A run's id is the end of its page's address")
        })?;
        let mut transaction = self.0.begin().await?;
        lock_entry(&mut transaction, &board, &model).await?;
        query("UPDATE runs SET hidden = $1 WHERE id = $2")
            .bind(i64::from(hidden))
            .bind(id)
            .execute(&mut *transaction)
            .await?;
        refresh_entry(&mut transaction, &board, &model).await?;
        Ok(transaction.commit().await?)
    }

    /// Each board, with its number of models.
    pub async fn boards(&self) -> Result<Vec<(String, i64)>> {
        Ok(query_as(
            "SELECT board, COUNT(*) FROM entries WHERE runs > 0 GROUP BY board ORDER BY board",
        )
        .fetch_all(&self.0)
        .await?)
    }

    pub async fn entries(&self, board: &str, order: Order, page: i64) -> Result<Vec<Entry>> {
        let direction = if order == Order::Model { "ASC" } else { "DESC" };
        let sql = format!(
            "SELECT model, score, mean, low, high, runs, kept FROM entries WHERE board = $1 AND runs > 0 ORDER BY {order} {direction}, mean DESC, model LIMIT {PAGE} OFFSET $2"
        );
        let rows = query_as(AssertSqlSafe(sql))
            .bind(board)
            .bind(page * PAGE)
            .fetch_all(&self.0)
            .await?;
        let entry = |(model, score, mean, low, high, runs, kept): (
            _,
            _,
            _,
            Option<f64>,
            Option<f64>,
            _,
            _,
        )| Entry {
            model,
            score,
            mean,
            interval: low.zip(high).map(Into::into),
            runs,
            kept,
        };
        Ok(rows.into_iter().map(entry).collect())
    }

    /// A model's ranked runs, newest first, each with what the formula made of it.
    pub async fn runs_of(&self, board: &str, model: &str) -> Result<Vec<Run>> {
        let sql = "SELECT id, board, model, seed, score, tasks, sender, received FROM runs WHERE board = $1 AND model = $2 AND hidden = 0 AND score IS NOT NULL ORDER BY received DESC";
        let runs: Vec<Run> = query_as(sql)
            .bind(board)
            .bind(model)
            .fetch_all(&self.0)
            .await?
            .into_iter()
            .map(run_of)
            .collect();
        let fates = standing(&Vec::from_iter(runs.iter().filter_map(|run| run.score)))
            .map(|standing| standing.fates)
            .unwrap_or_default();
        Ok(runs
            .into_iter()
            .zip(fates)
            .map(|(run, fate)| Run {
                fate: Some(fate),
                ..run
            })
            .collect())
    }

    pub async fn run(&self, id: &str) -> Result<Option<Run>> {
        let sql = "SELECT id, board, model, seed, score, tasks, sender, received FROM runs WHERE id = $1 AND hidden = 0";
        Ok(query_as(sql)
            .bind(id)
            .fetch_optional(&self.0)
            .await?
            .map(run_of))
    }

    pub async fn replies(&self, run: &str, page: i64) -> Result<Vec<Value>> {
        let select = query_scalar(
            "SELECT record FROM replies WHERE run = $1 AND position >= $2 ORDER BY position LIMIT $3",
        );
        let records: Vec<String> = select
            .bind(run)
            .bind(page * PAGE)
            .bind(PAGE)
            .fetch_all(&self.0)
            .await?;
        records
            .iter()
            .map(|record| Ok(serde_json::from_str(record)?))
            .collect()
    }
}

pub async fn insert_records(
    connection: &mut AnyConnection,
    table: &'static str,
    owner: &str,
    records: &[Value],
) -> Result<()> {
    for (chunk, records) in records.chunks(200).enumerate() {
        let rows: Vec<String> = (0..records.len())
            .map(|at| format!("($1, {}, ${})", 200 * chunk + at, at + 2))
            .collect();
        let insert = query(AssertSqlSafe(format!(
            "INSERT INTO {table} VALUES {}",
            rows.join(", ")
        )))
        .bind(owner);
        records
            .iter()
            .fold(insert, |insert, record| insert.bind(record.to_string()))
            .execute(&mut *connection)
            .await?;
    }
    Ok(())
}

/// Makes other writers of this entry wait, so that none works out the formula from stale runs.
async fn lock_entry(connection: &mut AnyConnection, board: &str, model: &str) -> Result<()> {
    let sql = "INSERT INTO entries (board, model) VALUES ($1, $2) ON CONFLICT (board, model) DO UPDATE SET runs = entries.runs";
    Ok(query(sql)
        .bind(board)
        .bind(model)
        .execute(connection)
        .await
        .map(drop)?)
}

async fn refresh_entry(connection: &mut AnyConnection, board: &str, model: &str) -> Result<()> {
    let select = query_scalar(
        "SELECT score FROM runs WHERE board = $1 AND model = $2 AND hidden = 0 AND score IS NOT NULL",
    );
    let scores: Vec<f64> = select
        .bind(board)
        .bind(model)
        .fetch_all(&mut *connection)
        .await?;
    let (score, mean, [low, high], kept) =
        standing(&scores).map_or((0.0, 0.0, [-1.0; 2], 0), |standing| {
            (
                standing.score,
                standing.mean,
                standing.interval.unwrap_or([-1.0; 2]),
                standing
                    .fates
                    .iter()
                    .filter(|fate| **fate == Fate::Kept)
                    .count(),
            )
        });
    // The portable driver cannot bind a NULL of this type, so -1 stands for it.
    let sql = "UPDATE entries SET score = $3, mean = $4, low = NULLIF($5, -1.0), high = NULLIF($6, -1.0), runs = $7, kept = $8 WHERE board = $1 AND model = $2";
    let update = query(sql)
        .bind(board)
        .bind(model)
        .bind(score)
        .bind(mean)
        .bind(low)
        .bind(high)
        .bind(scores.len() as i64)
        .bind(kept as i64);
    Ok(update.execute(connection).await.map(drop)?)
}
