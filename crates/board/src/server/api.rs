//! The part of the JSON API that only reads.

use axum::Json;
use axum::extract::{Path, Query, State};
use serde::Serialize;
use serde_json::{Value, json};

use super::context::{Listing, Server};
use super::failure::Failure;
use super::records::StoredReply;
use super::store::{Board, BoardEntry, StoredRun};

type Api<T> = Result<Json<T>, Failure>;

#[derive(Serialize)]
pub struct RunWithReplies {
    #[serde(flatten)]
    run: StoredRun,
    replies: Vec<StoredReply>,
}

pub async fn health(State(server): State<Server>) -> Api<Value> {
    server.store.check_is_alive().await?;
    Ok(Json(
        json!({ "status": "ok", "edition": repobench_edit::EDITION }),
    ))
}

pub async fn boards(State(server): State<Server>) -> Api<Vec<Board>> {
    Ok(Json(server.store.boards().await?))
}

pub async fn entries(
    State(server): State<Server>,
    Path(board): Path<String>,
    Query(listing): Query<Listing>,
) -> Api<Vec<BoardEntry>> {
    Ok(Json(
        server
            .store
            .entries(&board, listing.sort, listing.page)
            .await?,
    ))
}

pub async fn runs_of(
    State(server): State<Server>,
    Path(board): Path<String>,
    Query(listing): Query<Listing>,
) -> Api<Vec<StoredRun>> {
    Ok(Json(server.store.runs_of(&board, &listing.model).await?))
}

pub async fn run(
    State(server): State<Server>,
    Path(id): Path<String>,
    Query(listing): Query<Listing>,
) -> Api<RunWithReplies> {
    let run = server
        .store
        .run(&id)
        .await?
        .ok_or_else(|| Failure::not_found("run"))?;
    let replies = server.store.replies(&id, listing.page).await?;
    Ok(Json(RunWithReplies { run, replies }))
}
