//! The server's addresses, and what holds for every response.

use anyhow::{Context, Result};
use axum::Router;
use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};

use super::context::{Server, Signposts};
use super::failure::Failure;
use super::receive::receive;
use super::store::Store;
use super::{api, pages, rounds};
use crate::upload::ROUTE;

/// The pages have no scripts, so none may run, whatever a reply holds.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'";

fn routes() -> Router<Server> {
    Router::new()
        .route("/", get(pages::home))
        .route("/boards", get(pages::home))
        .route("/boards/{board}", get(pages::board))
        .route("/boards/{board}/runs", get(pages::entry))
        .route("/runs/{id}", get(pages::run))
        .route("/runs/{id}/tasks/{number}", get(pages::task))
        .route("/data/{name}", get(pages::dataset))
        .route("/rounds/{name}", get(pages::round))
        .route("/submit", get(pages::submit))
        .route("/method", get(pages::method))
        .route("/health", get(api::health))
        .route("/api/v1/boards", get(api::boards))
        .route("/api/v1/boards/{board}", get(api::entries))
        .route("/api/v1/boards/{board}/runs", get(api::runs_of))
        .route("/api/v1/runs/{id}", get(api::run))
        .route(ROUTE, post(receive))
        .route("/api/v1/datasets", get(api::datasets))
        .route("/api/v1/rounds", get(api::rounds))
        .route("/api/v1/rounds/{name}", get(api::round))
        .route("/api/v1/rounds/{name}/attempts", post(rounds::begin))
        .route("/api/v1/rounds/{name}/replies", post(rounds::hand_in))
}

/// `note` is told after the address, which scripts read from the first line.
pub async fn serve(
    address: &str,
    store: Store,
    signposts: Signposts,
    note: Option<String>,
) -> Result<()> {
    let server = Server::new(store, signposts);
    // The guard changes the path, so it stands outside the router that reads it.
    let guarded = Router::new()
        .fallback_service(routes().with_state(server.clone()))
        .layer(axum::middleware::from_fn(guard));
    let listener = tokio::net::TcpListener::bind(address)
        .await
        .with_context(|| format!("cannot listen on {address}. Choose another with --listen"))?;
    let lines = [format!("listening on http://{}", listener.local_addr()?)]
        .into_iter()
        .chain(note);
    eprintln!("{}", Vec::from_iter(lines).join("\n"));
    tokio::spawn(rounds::watch_deadlines(server));
    Ok(axum::serve(listener, guarded).await?)
}

async fn guard(mut request: Request, next: Next) -> Response {
    if let Some(uri) = without_trailing_slash(request.uri()) {
        *request.uri_mut() = uri;
    }
    let path = request.uri().path();
    let is_api = path.starts_with("/api/") || path == "/health";
    // PostgreSQL cannot compare with a NUL, and no name has one.
    let response = if request.uri().to_string().contains("%00") {
        Failure::not_found("page").into_response()
    } else {
        next.run(request).await
    };
    let mut response = match failure_in(&response, is_api) {
        Some(failure) if is_api => failure.into_response(),
        Some(failure) => pages::failure(&failure),
        None => response,
    };
    let headers = response.headers_mut();
    headers.insert(
        header::CONTENT_SECURITY_POLICY,
        HeaderValue::from_static(POLICY),
    );
    headers.insert(
        header::X_CONTENT_TYPE_OPTIONS,
        HeaderValue::from_static("nosniff"),
    );
    response
}

fn without_trailing_slash(uri: &Uri) -> Option<Uri> {
    let path = Some(uri.path().trim_end_matches('/')).filter(|path| !path.is_empty())?;
    let query = uri.query().map(|query| format!("?{query}"));
    format!("{path}{}", query.unwrap_or_default()).parse().ok()
}

/// The router's own refusals are plain text, or empty.
fn failure_in(response: &Response, is_api: bool) -> Option<Failure> {
    let status = response.status();
    let of_router = || match status {
        StatusCode::BAD_REQUEST | StatusCode::NOT_FOUND if !is_api => Failure::not_found("page"),
        _ => Failure::new(status, "there is no such route and method"),
    };
    let own = response.extensions().get::<Failure>().cloned();
    own.or_else(|| status.is_client_error().then(of_router))
}
