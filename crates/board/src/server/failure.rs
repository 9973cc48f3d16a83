//! A request that is refused, or that fails.

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::json;

pub struct Failure {
    status: StatusCode,
    message: String,
}

impl Failure {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self {
            status,
            message: message.into(),
        }
    }

    pub fn not_found(what: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, format!("there is no such {what}"))
    }
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        eprintln!("error: {error:#}");
        Self::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "the server failed; its log has the cause. Sending again is safe",
        )
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let is_too_soon = self.status == StatusCode::TOO_MANY_REQUESTS;
        let pause = is_too_soon.then_some([(header::RETRY_AFTER, "60")]);
        (self.status, pause, Json(json!({ "error": self.message }))).into_response()
    }
}
