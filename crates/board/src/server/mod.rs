//! The community leaderboard: routes, and the JSON API.

mod datasets;
mod pages;
mod store;
mod tokens;
mod verify;

use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::body::Body;
use axum::extract::{Path, Query, Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use repobench_run::Benchmark;
use serde::Deserialize;
use serde_json::{Value, json};
use store::Order;
pub use store::Store;
use tokio::sync::Semaphore;
pub use verify::DatasetRow;

use super::upload::{self, MAX_SENT_BYTES, Upload};

const MAX_UNPACKED_BYTES: u64 = 256 << 20;
/// Each may hold hundreds of megabytes and all cores.
const UPLOADS_GRADED_AT_ONCE: usize = 4;

#[derive(Clone)]
struct Server {
    store: Store,
    grading: Arc<Semaphore>,
}

struct Failure(StatusCode, String);

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        eprintln!("error: {error:#}");
        Self(
            StatusCode::INTERNAL_SERVER_ERROR,
            "the server failed; its log has the cause. Sending again is safe".to_owned(),
        )
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let pause =
            (self.0 == StatusCode::TOO_MANY_REQUESTS).then_some([(header::RETRY_AFTER, "60")]);
        (self.0, pause, Json(json!({ "error": self.1 }))).into_response()
    }
}

fn not_found(what: &str) -> Failure {
    Failure(StatusCode::NOT_FOUND, format!("there is no such {what}"))
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Listing {
    sort: Order,
    /// From 0.
    page: u32,
    model: String,
}

pub async fn serve(address: &str, store: Store) -> Result<()> {
    let routes = Router::new()
        .route("/", get(pages::home))
        .route("/boards/{board}", get(pages::board))
        .route("/boards/{board}/runs", get(pages::model))
        .route("/runs/{id}", get(pages::run))
        .route("/method", get(pages::method))
        .route("/health", get(health))
        .route("/api/v1/boards", get(boards))
        .route("/api/v1/boards/{board}", get(entries))
        .route("/api/v1/boards/{board}/runs", get(runs_of))
        .route("/api/v1/runs/{id}", get(run))
        .route(upload::ROUTE, post(receive))
        .fallback(pages::missing)
        .layer(axum::middleware::from_fn(guard))
        .with_state(Server {
            store,
            grading: Semaphore::new(UPLOADS_GRADED_AT_ONCE).into(),
        });
    let listener = tokio::net::TcpListener::bind(address)
        .await
        .with_context(|| format!("cannot listen on {address}. Choose another with --listen"))?;
    eprintln!("listening on http://{}", listener.local_addr()?);
    Ok(axum::serve(listener, routes).await?)
}

/// The pages have no scripts, so none may run, whatever a reply holds.
async fn guard(request: Request, next: axum::middleware::Next) -> Response {
    let is_api = request.uri().path().starts_with("/api/");
    // PostgreSQL cannot compare with a NUL, and no name has one.
    let mut response = if request.uri().to_string().contains("%00") {
        not_found("page").into_response()
    } else {
        next.run(request).await
    };
    let is_json = response
        .headers()
        .get(header::CONTENT_TYPE)
        .is_some_and(|kind| kind == "application/json");
    if is_api && response.status().is_client_error() && !is_json {
        response = as_failure(response).await.into_response();
    }
    let policy =
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'";
    response.headers_mut().insert(
        header::CONTENT_SECURITY_POLICY,
        HeaderValue::from_static(policy),
    );
    response.headers_mut().insert(
        header::X_CONTENT_TYPE_OPTIONS,
        HeaderValue::from_static("nosniff"),
    );
    response
}

/// The router's own refusals are plain text, or a page.
async fn as_failure(response: Response) -> Failure {
    let status = response.status();
    let cause = match status {
        StatusCode::BAD_REQUEST => axum::body::to_bytes(response.into_body(), 1 << 16)
            .await
            .unwrap_or_default(),
        _ => "there is no such route and method".into(),
    };
    Failure(status, String::from_utf8_lossy(&cause).into_owned())
}

type Api = Result<Json<Value>, Failure>;

async fn health(State(server): State<Server>) -> Api {
    server.store.is_alive().await?;
    Ok(Json(
        json!({ "status": "ok", "edition": repobench_edit::EDITION }),
    ))
}

async fn boards(State(server): State<Server>) -> Api {
    Ok(Json(
        server
            .store
            .boards()
            .await?
            .into_iter()
            .map(|(board, models)| json!({ "board": board, "models": models }))
            .collect(),
    ))
}

async fn entries(
    State(server): State<Server>,
    Path(board): Path<String>,
    Query(listing): Query<Listing>,
) -> Api {
    Ok(Json(json!(
        server
            .store
            .entries(&board, listing.sort, listing.page.into())
            .await?
    )))
}

async fn runs_of(
    State(server): State<Server>,
    Path(board): Path<String>,
    Query(listing): Query<Listing>,
) -> Api {
    Ok(Json(json!(
        server.store.runs_of(&board, &listing.model).await?
    )))
}

async fn run(
    State(server): State<Server>,
    Path(id): Path<String>,
    Query(listing): Query<Listing>,
) -> Api {
    let mut run = json!(
        server
            .store
            .run(&id)
            .await?
            .ok_or_else(|| not_found("run"))?
    );
    run["replies"] = server.store.replies(&id, listing.page.into()).await?.into();
    Ok(Json(run))
}

/// The token is checked before a byte of the body is read.
async fn receive(State(server): State<Server>, headers: HeaderMap, body: Body) -> Api {
    let header = |name| {
        headers
            .get(name)
            .and_then(|value: &HeaderValue| value.to_str().ok())
            .unwrap_or_default()
            .to_owned()
    };
    let (authorization, length, encoding) = (
        header(header::AUTHORIZATION),
        header(header::CONTENT_LENGTH),
        header(header::CONTENT_ENCODING),
    );
    let token = authorization
        .split_once(' ')
        .map_or("", |(_, token)| token.trim());
    let sender = server.store.owner(token).await?.ok_or_else(|| {
        Failure(
            StatusCode::UNAUTHORIZED,
            "the token is missing, unknown or revoked. Ask the operator for one".to_owned(),
        )
    })?;
    if !server.store.admit(&sender).await? {
        return Err(Failure(
            StatusCode::TOO_MANY_REQUESTS,
            "too many uploads: the limit is 30 a minute for each token".to_owned(),
        ));
    }
    let too_large = |limit: String| {
        Failure(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("the upload is too large: the limit is {limit}"),
        )
    };
    let over_sent = || too_large(format!("{} MiB sent", MAX_SENT_BYTES >> 20));
    if length
        .parse()
        .is_ok_and(|length: u64| length > MAX_SENT_BYTES as u64)
    {
        return Err(over_sent());
    }
    let body = tokio::time::timeout(
        Duration::from_secs(300),
        axum::body::to_bytes(body, MAX_SENT_BYTES),
    )
    .await;
    let body = body
        .map_err(|_| {
            Failure(
                StatusCode::REQUEST_TIMEOUT,
                "the upload took over five minutes".to_owned(),
            )
        })?
        .map_err(|_| over_sent())?;
    let _turn = server
        .grading
        .acquire()
        .await
        .map_err(anyhow::Error::from)?;
    let upload = blocking(move || {
        let malformed = |cause: String| {
            Failure(
                StatusCode::BAD_REQUEST,
                format!("the upload is malformed: {cause}"),
            )
        };
        let mut unpacked = Vec::new();
        if encoding.eq_ignore_ascii_case("gzip") {
            flate2::read::GzDecoder::new(&body[..])
                .take(MAX_UNPACKED_BYTES + 1)
                .read_to_end(&mut unpacked)
                .map_err(|error| malformed(error.to_string()))?;
        }
        if unpacked.len() as u64 > MAX_UNPACKED_BYTES {
            return Err(too_large(format!(
                "{} MiB unpacked",
                MAX_UNPACKED_BYTES >> 20
            )));
        }
        serde_json::from_slice::<Upload>(if unpacked.is_empty() {
            &body
        } else {
            &unpacked
        })
        .map_err(|error| malformed(error.to_string()))
    })
    .await?;
    Ok(Json(
        json!({ "runs": grade_and_store(&server.store, &sender, upload).await? }),
    ))
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Failure> + Send + 'static,
) -> Result<T, Failure> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(anyhow::Error::from)?
}

async fn grade_and_store(
    store: &Store,
    sender: &str,
    upload: Upload,
) -> Result<Vec<Value>, Failure> {
    let refused = |cause: String| Failure(StatusCode::UNPROCESSABLE_ENTITY, cause);
    verify::check(&upload).map_err(refused)?;
    let mut dataset = None;
    if upload.benchmark != Benchmark::Edit {
        let unknown =
            "the run's rows are not exactly those of a data set that the operator has registered";
        dataset = Some(
            store
                .dataset(&upload.data)
                .await?
                .ok_or_else(|| refused(unknown.to_owned()))?,
        );
    }
    let model = upload.model.clone();
    let runs = blocking(move || verify::grade(&upload, dataset.as_ref()).map_err(refused)).await?;
    let are_new = store.add_runs(&model, sender, &runs).await?;
    let receipt = |(run, is_new): (&verify::Graded, bool)| {
        let note = match (run.score, is_new) {
            (None, _) => format!(
                "kept but not ranked: this server grades edition {} only",
                repobench_edit::EDITION
            ),
            (_, false) => "received before, and a run counts once".to_owned(),
            (_, true) => "ranked".to_owned(),
        };
        json!({ "id": run.id, "board": run.board, "score": run.score, "ranked": run.score.is_some(), "duplicate": !is_new, "note": note })
    };
    Ok(runs.iter().zip(are_new).map(receipt).collect())
}
