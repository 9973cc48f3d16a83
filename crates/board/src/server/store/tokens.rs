//! Who may upload, and how often.

use anyhow::{Result, ensure};
use serde::Serialize;
use sqlx::{query, query_as, query_scalar};

use super::database::{Store, hashed, random_hex};

const UPLOADS_A_MINUTE: usize = 30;

#[derive(Serialize)]
pub struct TokenName {
    pub name: String,
    pub revoked: bool,
}

impl Store {
    /// The name of a revoked token is free again.
    pub async fn create_token(&self, name: &str) -> Result<String> {
        let token = format!("rb_{}", random_hex::<24>()?);
        let sql = "INSERT INTO tokens (name, hash) VALUES ($1, $2)
                   ON CONFLICT (name) DO UPDATE SET hash = excluded.hash, revoked = 0
                   WHERE tokens.revoked = 1";
        let created = query(sql)
            .bind(name)
            .bind(hashed(&token))
            .execute(&self.pool)
            .await?
            .rows_affected();
        ensure!(
            created == 1,
            "there is a token named {name} already. Revoke it first, or choose another name"
        );
        Ok(token)
    }

    pub async fn revoke_token(&self, name: &str) -> Result<()> {
        let revoked = query("UPDATE tokens SET revoked = 1 WHERE name = $1")
            .bind(name)
            .execute(&self.pool)
            .await?
            .rows_affected();
        ensure!(
            revoked == 1,
            "there is no token named {name}. `repobench token list` shows them"
        );
        Ok(())
    }

    pub async fn tokens(&self) -> Result<Vec<TokenName>> {
        let select = query_as("SELECT name, revoked FROM tokens ORDER BY name");
        let rows: Vec<(String, i64)> = select.fetch_all(&self.pool).await?;
        let token = |(name, revoked)| TokenName {
            name,
            revoked: revoked == 1,
        };
        Ok(rows.into_iter().map(token).collect())
    }

    pub(crate) async fn owner(&self, token: &str) -> Result<Option<String>> {
        let select = query_scalar("SELECT name FROM tokens WHERE hash = $1 AND revoked = 0");
        Ok(select
            .bind(hashed(token))
            .fetch_optional(&self.pool)
            .await?)
    }

    /// Counts an upload against its token, unless the token has had its share of the last minute.
    /// Then it gives the seconds to wait.
    pub(crate) async fn admit(&self, sender: &str) -> Result<Option<i64>> {
        let mut transaction = self.pool.begin().await?;
        let now = jiff::Timestamp::now().as_second();
        // Locks the token's row, for other servers count too.
        query("UPDATE tokens SET revoked = revoked WHERE name = $1")
            .bind(sender)
            .execute(&mut *transaction)
            .await?;
        query("DELETE FROM attempts WHERE token = $1 AND at <= $2")
            .bind(sender)
            .bind(now - 60)
            .execute(&mut *transaction)
            .await?;
        let recent: Vec<i64> = query_scalar("SELECT at FROM attempts WHERE token = $1 ORDER BY at")
            .bind(sender)
            .fetch_all(&mut *transaction)
            .await?;
        let is_admitted = recent.len() < UPLOADS_A_MINUTE;
        if is_admitted {
            query("INSERT INTO attempts (token, at) VALUES ($1, $2)")
                .bind(sender)
                .bind(now)
                .execute(&mut *transaction)
                .await?;
        }
        transaction.commit().await?;
        Ok((!is_admitted).then(|| recent[0] + 60 - now))
    }
}
