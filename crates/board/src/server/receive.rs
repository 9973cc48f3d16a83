//! Takes an upload: who sent it, its limits, its grading and its receipts.

use std::io::Read;
use std::time::Duration;

use axum::Json;
use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use flate2::read::GzDecoder;
use repobench_edit::EDITION;
use repobench_run::Benchmark;
use serde::Serialize;

use super::context::Server;
use super::failure::Failure;
use super::records::{Dataset, GradedRun};
use super::store::Store;
use super::verify;
use crate::upload::{MAX_SENT_BYTES, Receipt, Upload};

const MAX_UNPACKED_BYTES: usize = 256 << 20;
const LONGEST_UPLOAD: Duration = Duration::from_secs(300);

#[derive(Serialize)]
pub struct Receipts {
    runs: Vec<Receipt>,
}

/// The token is checked before a byte of the body is read.
pub async fn receive(
    State(server): State<Server>,
    headers: HeaderMap,
    body: Body,
) -> Result<Json<Receipts>, Failure> {
    let store = &server.store;
    let sender = admitted_sender(store, &headers).await?;
    let body = read_body(&headers, body).await?;
    let is_packed = text_of(&headers, header::CONTENT_ENCODING).eq_ignore_ascii_case("gzip");

    let _turn = server
        .grading
        .acquire()
        .await
        .map_err(anyhow::Error::from)?;
    let upload = blocking(move || parse(&body, is_packed)).await?;
    verify::check(&upload).map_err(refused)?;
    let dataset = dataset_of(store, &upload).await?;
    let model = upload.model.clone();
    let runs = blocking(move || verify::grade(&upload, dataset.as_ref()).map_err(refused)).await?;

    let are_new = store.add_runs(&model, &sender, &runs).await?;
    let receipts = runs
        .into_iter()
        .zip(are_new)
        .map(|(run, is_new)| receipt(run, is_new));
    Ok(Json(Receipts {
        runs: receipts.collect(),
    }))
}

fn text_of(headers: &HeaderMap, name: HeaderName) -> &str {
    headers
        .get(name)
        .and_then(|value| value.to_str().ok())
        .unwrap_or_default()
}

async fn admitted_sender(store: &Store, headers: &HeaderMap) -> Result<String, Failure> {
    let authorization = text_of(headers, header::AUTHORIZATION);
    let token = authorization
        .split_once(' ')
        .map_or("", |(_, token)| token.trim());
    let Some(sender) = store.owner(token).await? else {
        let why = "the token is missing, unknown or revoked. Ask the operator for one";
        return Err(Failure::new(StatusCode::UNAUTHORIZED, why));
    };
    if !store.admit(&sender).await? {
        let why = "too many uploads: the limit is 30 a minute for each token";
        return Err(Failure::new(StatusCode::TOO_MANY_REQUESTS, why));
    }
    Ok(sender)
}

async fn read_body(headers: &HeaderMap, body: Body) -> Result<Bytes, Failure> {
    let announced = text_of(headers, header::CONTENT_LENGTH).parse::<u64>();
    if announced.is_ok_and(|length| length > MAX_SENT_BYTES as u64) {
        return Err(too_large(MAX_SENT_BYTES, "sent"));
    }
    let reading = axum::body::to_bytes(body, MAX_SENT_BYTES);
    match tokio::time::timeout(LONGEST_UPLOAD, reading).await {
        Ok(body) => body.map_err(|_| too_large(MAX_SENT_BYTES, "sent")),
        Err(_) => Err(Failure::new(
            StatusCode::REQUEST_TIMEOUT,
            "the upload took over five minutes",
        )),
    }
}

fn parse(body: &[u8], is_packed: bool) -> Result<Upload, Failure> {
    if !is_packed {
        return serde_json::from_slice(body).map_err(malformed);
    }
    let mut unpacked = Vec::new();
    let mut decoder = GzDecoder::new(body).take(MAX_UNPACKED_BYTES as u64 + 1);
    decoder.read_to_end(&mut unpacked).map_err(malformed)?;
    if unpacked.len() > MAX_UNPACKED_BYTES {
        return Err(too_large(MAX_UNPACKED_BYTES, "unpacked"));
    }
    serde_json::from_slice(&unpacked).map_err(malformed)
}

async fn dataset_of(store: &Store, upload: &Upload) -> Result<Option<Dataset>, Failure> {
    if upload.benchmark == Benchmark::Edit {
        return Ok(None);
    }
    let unknown =
        "the run's rows are not exactly those of a data set that the operator has registered";
    match store.dataset(&upload.data).await? {
        Some(dataset) => Ok(Some(dataset)),
        None => Err(refused(unknown.to_owned())),
    }
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Failure> + Send + 'static,
) -> Result<T, Failure> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(anyhow::Error::from)?
}

fn receipt(run: GradedRun, is_new: bool) -> Receipt {
    let note = match run.score {
        None => format!("kept but not ranked: this server grades edition {EDITION} only"),
        Some(_) if is_new => "ranked".to_owned(),
        Some(_) => "received before, and a run counts once".to_owned(),
    };
    Receipt {
        id: run.id,
        board: run.board,
        score: run.score,
        ranked: run.score.is_some(),
        duplicate: !is_new,
        note,
    }
}

fn too_large(limit: usize, state: &str) -> Failure {
    let why = format!(
        "the upload is too large: the limit is {} MiB {state}",
        limit >> 20
    );
    Failure::new(StatusCode::PAYLOAD_TOO_LARGE, why)
}

fn malformed(cause: impl std::fmt::Display) -> Failure {
    Failure::new(
        StatusCode::BAD_REQUEST,
        format!("the upload is malformed: {cause}"),
    )
}

fn refused(cause: String) -> Failure {
    Failure::new(StatusCode::UNPROCESSABLE_ENTITY, cause)
}
