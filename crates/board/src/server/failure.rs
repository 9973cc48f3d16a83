//! A request that is refused, or that fails.

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::json;

#[derive(Clone)]
pub struct Failure {
    pub status: StatusCode,
    pub message: String,
    seconds_to_wait: Option<i64>,
}

impl Failure {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self {
            status,
            message: message.into(),
            seconds_to_wait: None,
        }
    }

    pub fn not_found(what: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, format!("there is no such {what}"))
    }

    pub fn unrankable(cause: impl Into<String>) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, cause)
    }

    pub fn too_soon(seconds: i64) -> Self {
        let why = "too many uploads: the limit is 30 a minute for each token";
        Self {
            seconds_to_wait: Some(seconds),
            ..Self::new(StatusCode::TOO_MANY_REQUESTS, why)
        }
    }
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        eprintln!("error: {error:#}");
        Self::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "the server failed; its log has the cause. Trying again is safe",
        )
    }
}

/// JSON. It also carries itself, so that the site can make a page of it.
impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let pause = self
            .seconds_to_wait
            .map(|seconds| [(header::RETRY_AFTER, seconds.to_string())]);
        let body = Json(json!({ "error": self.message }));
        (self.status, pause, axum::Extension(self), body).into_response()
    }
}
