//! What holds for all that is sent: who sent it, how often, and its size.

use std::io::Read;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::{FromRequest, Request};
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use flate2::read::GzDecoder;
use repobench_run::leaderboard::MAX_SENT_BYTES;
use serde::de::DeserializeOwned;

use super::context::Server;
use super::failure::Failure;
use super::store::Store;

const MAX_UNPACKED_BYTES: usize = 256 << 20;
const LONGEST_UPLOAD: Duration = Duration::from_secs(300);

pub struct Sent<T> {
    /// The name of its token.
    pub sender: String,
    pub content: T,
}

/// The token is checked before a byte of the body is read.
impl<T: DeserializeOwned + Send + 'static> FromRequest<Server> for Sent<T> {
    type Rejection = Failure;

    async fn from_request(request: Request, server: &Server) -> Result<Self, Failure> {
        let (parts, body) = request.into_parts();
        let sender = admitted_sender(&server.store, &parts.headers).await?;
        let body = read_body(&parts.headers, body).await?;
        let is_packed =
            text_of(&parts.headers, header::CONTENT_ENCODING).eq_ignore_ascii_case("gzip");
        let content = server.grade(move || parse(&body, is_packed)).await?;
        Ok(Self { sender, content })
    }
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
    match store.admit(&sender).await? {
        Some(seconds) => Err(Failure::too_soon(seconds)),
        None => Ok(sender),
    }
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

fn parse<T: DeserializeOwned>(body: &[u8], is_packed: bool) -> Result<T, Failure> {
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
