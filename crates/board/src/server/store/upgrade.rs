//! Works out, for the rows of an older release, what SQL alone cannot. Each step can be interrupted.

use std::collections::HashMap;

use anyhow::Result;
use repobench_patch::Format;
use sqlx::{query, query_as, query_scalar};

use super::database::Store;
use super::entries::{lock_entry, refresh_entry};
use super::runs::REPLIES;
use crate::names::Board;
use crate::server::dataset::Contents;
use crate::server::records::{Mark, Origin, Sheet, StoredReply};

/// The place of each row in its data set, by its id.
type Places = HashMap<String, usize>;

impl Store {
    pub(super) async fn fill_in_older_rows(&self) -> Result<()> {
        self.fill_in_contents().await?;
        self.fill_in_sheets().await?;
        self.fill_in_entries().await
    }

    async fn fill_in_contents(&self) -> Result<()> {
        let select = query_scalar("SELECT name FROM datasets WHERE contents IS NULL");
        let names: Vec<String> = select.fetch_all(&self.pool).await?;
        for name in names {
            let contents = serde_json::to_string(&Contents::of(&self.rows(&name, None).await?))?;
            let update = query("UPDATE datasets SET contents = $2 WHERE name = $1");
            update
                .bind(&name)
                .bind(contents)
                .execute(&self.pool)
                .await?;
        }
        Ok(())
    }

    async fn fill_in_sheets(&self) -> Result<()> {
        let sql = "SELECT board, id FROM sheets JOIN runs ON id = run WHERE record IS NULL ORDER BY board";
        let runs: Vec<(String, String)> = query_as(sql).fetch_all(&self.pool).await?;
        for of_board in runs.chunk_by(|a, b| a.0 == b.0) {
            let (format, places) = self.origins_on(&of_board[0].0).await?;
            for (_, id) in of_board {
                let marks = marks(&self.records(REPLIES, id, None).await?, &places);
                let update = query("UPDATE sheets SET record = $2 WHERE run = $1").bind(id);
                update
                    .bind(serde_json::to_string(&Sheet { format, marks })?)
                    .execute(&self.pool)
                    .await?;
            }
        }
        Ok(())
    }

    async fn origins_on(&self, board: &str) -> Result<(Format, Places)> {
        Ok(match Board::named(board) {
            Some(Board::Seeded { format, .. }) => (format, Places::new()),
            Some(Board::Rows { data, .. }) => {
                let ids = self
                    .rows(&data, None)
                    .await?
                    .into_iter()
                    .map(|row| row.line.id);
                (Format::default(), ids.zip(0..).collect())
            }
            Some(Board::Sealed { .. }) | None => Default::default(),
        })
    }

    /// Older releases counted every repeat of a seed.
    async fn fill_in_entries(&self) -> Result<()> {
        let select = query_as("SELECT board, model FROM entries WHERE details IS NULL");
        let entries: Vec<(String, String)> = select.fetch_all(&self.pool).await?;
        for (board, model) in entries {
            let mut transaction = self.pool.begin().await?;
            lock_entry(&mut transaction, &board, &model).await?;
            refresh_entry(&mut transaction, &board, &model).await?;
            transaction.commit().await?;
        }
        Ok(())
    }
}

fn marks(replies: &[StoredReply], places: &Places) -> Vec<Mark> {
    let marks = replies.iter().enumerate().filter_map(|(at, reply)| {
        let origin = places
            .get(&reply.sent.id)
            .map_or(Origin::Slot(at), |place| Origin::Row(*place));
        Some(Mark::of(reply.verdict.as_ref()?, origin))
    });
    marks.collect()
}
