//! The server's addresses, and what holds for every response.

use anyhow::{Context, Result};
use axum::Router;
use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};

use super::context::Server;
use super::failure::Failure;
use super::receive::receive;
use super::store::Store;
use super::{api, pages};
use crate::upload::ROUTE;

/// The pages have no scripts, so none may run, whatever a reply holds.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'";

pub async fn serve(address: &str, store: Store) -> Result<()> {
    let routes = Router::new()
        .route("/", get(pages::home))
        .route("/boards/{board}", get(pages::board))
        .route("/boards/{board}/runs", get(pages::model))
        .route("/runs/{id}", get(pages::run))
        .route("/method", get(pages::method))
        .route("/health", get(api::health))
        .route("/api/v1/boards", get(api::boards))
        .route("/api/v1/boards/{board}", get(api::entries))
        .route("/api/v1/boards/{board}/runs", get(api::runs_of))
        .route("/api/v1/runs/{id}", get(api::run))
        .route(ROUTE, post(receive))
        .fallback(pages::missing)
        .layer(axum::middleware::from_fn(guard))
        .with_state(Server::new(store));
    let listener = tokio::net::TcpListener::bind(address)
        .await
        .with_context(|| format!("cannot listen on {address}. Choose another with --listen"))?;
    eprintln!("listening on http://{}", listener.local_addr()?);
    Ok(axum::serve(listener, routes).await?)
}

async fn guard(request: Request, next: Next) -> Response {
    let is_api = request.uri().path().starts_with("/api/");
    // PostgreSQL cannot compare with a NUL, and no name has one.
    let mut response = if request.uri().to_string().contains("%00") {
        Failure::not_found("page").into_response()
    } else {
        next.run(request).await
    };
    if is_api && response.status().is_client_error() && !is_json(&response) {
        response = as_failure(response).await.into_response();
    }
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

fn is_json(response: &Response) -> bool {
    let kind = response.headers().get(header::CONTENT_TYPE);
    kind.is_some_and(|kind| kind == "application/json")
}

/// The router's own refusals are plain text, or a page.
async fn as_failure(response: Response) -> Failure {
    let status = response.status();
    if status != StatusCode::BAD_REQUEST {
        return Failure::new(status, "there is no such route and method");
    }
    let cause = axum::body::to_bytes(response.into_body(), 1 << 16)
        .await
        .unwrap_or_default();
    Failure::new(status, String::from_utf8_lossy(&cause))
}
