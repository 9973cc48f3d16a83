//! Sealed rounds, with their secrets.

use anyhow::{Result, ensure};
use jiff::Timestamp;
use repobench_edit::Slot;
use repobench_patch::Format;
use repobench_run::round::{Notice, Secret};
use sqlx::{query, query_as};

use super::database::{Store, random_hex};

pub struct Round {
    /// As it was published.
    pub notice: Notice,
    secret: Secret,
}

impl Round {
    fn read((notice, secret): (String, String)) -> Result<Self> {
        Ok(Self {
            notice: serde_json::from_str(&notice)?,
            secret: serde_json::from_str(&secret)?,
        })
    }

    pub fn is_over(&self) -> bool {
        Timestamp::now() >= self.notice.deadline
    }

    /// The only way in which the secret leaves the server.
    pub fn public_notice(&self) -> Notice {
        Notice {
            revealed: self.is_over().then(|| self.secret.clone()),
            ..self.notice.clone()
        }
    }

    pub(crate) fn slots(&self) -> Result<Vec<Vec<Slot>>> {
        self.notice.slots(&self.secret)
    }
}

/// With 63 bits, no one finds a seed by trying all against a prompt.
fn draw_secret(seed_count: usize) -> Result<Secret> {
    let draw = |_| Ok((getrandom::u64().map_err(anyhow::Error::msg)? >> 1).to_string());
    Ok(Secret {
        seeds: (0..seed_count).map(draw).collect::<Result<_>>()?,
        salt: random_hex::<16>()?,
    })
}

impl Store {
    pub async fn open_round(
        &self,
        name: &str,
        format: Format,
        seed_count: usize,
        deadline: Timestamp,
    ) -> Result<Notice> {
        ensure!(
            deadline > Timestamp::now(),
            "the deadline, {deadline}, has passed"
        );
        let secret = draw_secret(seed_count)?;
        let notice = Notice::new(name, format, deadline, &secret);
        let insert = query(
            "INSERT INTO rounds (name, notice, secret) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
        )
        .bind(name)
        .bind(serde_json::to_string(&notice)?)
        .bind(serde_json::to_string(&secret)?);
        ensure!(
            insert.execute(&self.pool).await?.rows_affected() == 1,
            "there is a round named {name} already"
        );
        Ok(notice)
    }

    /// The latest deadline first.
    pub async fn rounds(&self) -> Result<Vec<Round>> {
        let rows = query_as("SELECT notice, secret FROM rounds")
            .fetch_all(&self.pool)
            .await?;
        let mut rounds = rows
            .into_iter()
            .map(Round::read)
            .collect::<Result<Vec<_>>>()?;
        rounds.sort_by_key(|round| std::cmp::Reverse(round.notice.deadline));
        Ok(rounds)
    }

    pub(crate) async fn round(&self, name: &str) -> Result<Option<Round>> {
        let select = query_as("SELECT notice, secret FROM rounds WHERE name = $1").bind(name);
        select
            .fetch_optional(&self.pool)
            .await?
            .map(Round::read)
            .transpose()
    }
}
