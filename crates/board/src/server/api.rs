//! The part of the JSON API that only reads.

use axum::Json;
use axum::extract::{Path, State};
use repobench_run::round::Notice;
use serde::Serialize;
use serde_json::{Value, json};

use super::context::Server;
use super::dataset::RegisteredData;
use super::failure::Failure;
use super::listing::Listing;
use super::records::StoredReply;
use super::rounds::{PublicRound, public_round};
use super::store::{BoardEntry, BoardSize, PAGE, Round, StoredRun};
use crate::formula::Treatment;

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

pub async fn boards(State(server): State<Server>) -> Api<Vec<BoardSize>> {
    Ok(Json(server.store.boards().await?))
}

pub async fn entries(
    State(server): State<Server>,
    Path(board): Path<String>,
    listing: Listing,
) -> Api<Vec<BoardEntry>> {
    let skipped = listing.page as usize * PAGE;
    Ok(Json(
        server
            .store
            .entries(&board, listing.sort, skipped..skipped + PAGE)
            .await?,
    ))
}

pub async fn runs_of(
    State(server): State<Server>,
    Path(board): Path<String>,
    listing: Listing,
) -> Api<Vec<StoredRun>> {
    let entry = server.store.entry(&board, &listing.model).await?;
    let runs = entry.runs.into_iter().rev();
    let wanted = runs.filter(|run| listing.all || run.treatment != Some(Treatment::Repeat));
    Ok(Json(wanted.collect()))
}

pub async fn run(
    State(server): State<Server>,
    Path(id): Path<String>,
    listing: Listing,
) -> Api<RunWithReplies> {
    let run = server
        .store
        .run(&id)
        .await?
        .ok_or_else(|| Failure::not_found("run"))?;
    let positions = Vec::from_iter((listing.page as usize * PAGE..).take(PAGE));
    let replies = server.store.replies(&run.id, &positions).await?;
    Ok(Json(RunWithReplies { run, replies }))
}

pub async fn datasets(State(server): State<Server>) -> Api<Vec<RegisteredData>> {
    Ok(Json(server.store.datasets().await?))
}

pub async fn rounds(State(server): State<Server>) -> Api<Vec<Notice>> {
    let rounds = server.store.rounds().await?;
    Ok(Json(rounds.iter().map(Round::public_notice).collect()))
}

pub async fn round(State(server): State<Server>, Path(name): Path<String>) -> Api<PublicRound> {
    Ok(Json(public_round(&server, &name).await?))
}
