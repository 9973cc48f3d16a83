//! The attempts at sealed rounds. None is ever removed.

use anyhow::Result;
use jiff::Timestamp;
use repobench_run::round::AttemptRequest;
use serde::Serialize;
use sqlx::any::AnyRow;
use sqlx::{Row, query, query_scalar};

use super::database::{Store, hashed};
use super::rounds::Round;
use crate::upload::{HandIn, UploadedReply};

#[derive(Serialize)]
pub struct Attempt {
    pub model: String,
    pub sender: String,
    pub begun: String,
    /// After the deadline, an attempt without it was abandoned.
    pub handed_in: Option<String>,
}

pub enum HandedIn {
    Now,
    /// The same replies.
    Before,
    OtherReplies,
    NoAttempt,
    TooLate,
}

impl Attempt {
    fn read(row: &AnyRow) -> Result<Self> {
        Ok(Self {
            model: row.try_get("model")?,
            sender: row.try_get("sender")?,
            begun: row.try_get("begun")?,
            handed_in: row.try_get("handed_in")?,
        })
    }

    /// Each attempt is an entry of its own, so that no one can take a model's name from another.
    pub fn entry(&self) -> String {
        format!("{} (sent by {})", self.model, self.sender)
    }
}

fn now() -> String {
    format!("{:.0}", Timestamp::now())
}

impl Store {
    /// Whether this is the token's first attempt for the model, or that very one again.
    pub(crate) async fn begin_attempt(
        &self,
        round: &str,
        sender: &str,
        request: &AttemptRequest,
    ) -> Result<bool> {
        let sql =
            "INSERT INTO round_attempts (round, sender, model_key, model, attempt_hash, begun)
                   VALUES ($1, $2, $3, $4, $5, $6)
                   ON CONFLICT (round, sender, model_key) DO UPDATE SET begun = round_attempts.begun
                   WHERE round_attempts.attempt_hash = excluded.attempt_hash";
        let insert = query(sql)
            .bind(round)
            .bind(sender)
            .bind(request.model.to_lowercase())
            .bind(&request.model)
            .bind(hashed(&request.attempt))
            .bind(now());
        Ok(insert.execute(&self.pool).await?.rows_affected() == 1)
    }

    pub(crate) async fn hand_in(
        &self,
        round: &Round,
        sender: &str,
        mut hand_in: HandIn,
    ) -> Result<HandedIn> {
        hand_in.replies.sort_by(|a, b| a.id.cmp(&b.id));
        // A run that was unsealed sends digests, and is the same run.
        hand_in
            .replies
            .iter_mut()
            .for_each(|reply| reply.task.clear());
        let replies = serde_json::to_string(&hand_in.replies)?;
        let key = [
            round.notice.name.clone(),
            sender.to_owned(),
            hand_in.of.model.to_lowercase(),
            hashed(&hand_in.of.attempt),
        ];
        // The replies were fixed before this look at the clock, so none has seen a revealed seed.
        if !round.is_over() {
            let sql = "UPDATE round_attempts SET replies = $5, handed_in = $6
                       WHERE round = $1 AND sender = $2 AND model_key = $3 AND attempt_hash = $4 AND handed_in IS NULL";
            let update = key
                .iter()
                .fold(query(sql), |update, value| update.bind(value));
            if update
                .bind(&replies)
                .bind(now())
                .execute(&self.pool)
                .await?
                .rows_affected()
                == 1
            {
                return Ok(HandedIn::Now);
            }
        }
        let sql = "SELECT replies FROM round_attempts WHERE round = $1 AND sender = $2 AND model_key = $3 AND attempt_hash = $4";
        let select = key
            .iter()
            .fold(query_scalar(sql), |select, value| select.bind(value));
        let stored: Option<Option<String>> = select.fetch_optional(&self.pool).await?;
        Ok(match stored {
            Some(Some(stored)) if stored == replies => HandedIn::Before,
            Some(Some(_)) => HandedIn::OtherReplies,
            Some(None) => HandedIn::TooLate,
            None => HandedIn::NoAttempt,
        })
    }

    pub async fn attempts(&self, round: &str) -> Result<Vec<Attempt>> {
        let sql = "SELECT model, sender, begun, handed_in FROM round_attempts WHERE round = $1 ORDER BY begun, sender, model";
        query(sql)
            .bind(round)
            .fetch_all(&self.pool)
            .await?
            .iter()
            .map(Attempt::read)
            .collect()
    }

    pub(crate) async fn ungraded_attempt(
        &self,
        round: &str,
    ) -> Result<Option<(Attempt, Vec<UploadedReply>)>> {
        let sql = "SELECT model, sender, begun, handed_in, replies FROM round_attempts
                   WHERE round = $1 AND handed_in IS NOT NULL AND graded = 0 LIMIT 1";
        let Some(row) = query(sql).bind(round).fetch_optional(&self.pool).await? else {
            return Ok(None);
        };
        let replies: String = row.try_get("replies")?;
        Ok(Some((
            Attempt::read(&row)?,
            serde_json::from_str(&replies)?,
        )))
    }

    pub(crate) async fn set_graded(&self, round: &str, attempt: &Attempt) -> Result<()> {
        let sql =
            "UPDATE round_attempts SET graded = 1 WHERE round = $1 AND sender = $2 AND model = $3";
        query(sql)
            .bind(round)
            .bind(&attempt.sender)
            .bind(&attempt.model)
            .execute(&self.pool)
            .await?;
        Ok(())
    }
}
