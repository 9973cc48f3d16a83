//! What every handler is given.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::{Arc, Mutex};

use axum::extract::FromRequestParts;
use axum::http::header::HOST;
use axum::http::request::Parts;
use repobench_report::Conclusion;
use tokio::sync::Semaphore;

use super::failure::Failure;
use super::store::Store;

/// Each may hold hundreds of megabytes and all cores.
const GRADINGS_AT_ONCE: usize = 4;

/// What the operator tells newcomers.
pub struct Signposts {
    pub public_url: Option<String>,
    /// How to ask for a token.
    pub contact: Option<String>,
    /// The git repository to install from.
    pub source: Option<String>,
}

#[derive(Clone)]
pub struct Server {
    pub store: Store,
    pub signposts: Arc<Signposts>,
    /// By board: the versions of its leading entries, and what was concluded from them.
    pub conclusions: Arc<Mutex<HashMap<String, (String, Conclusion)>>>,
    grading: Arc<Semaphore>,
}

impl Server {
    pub fn new(store: Store, signposts: Signposts) -> Self {
        Self {
            store,
            signposts: signposts.into(),
            conclusions: Arc::default(),
            grading: Semaphore::new(GRADINGS_AT_ONCE).into(),
        }
    }

    /// Does heavy work, when its turn comes.
    pub async fn grade<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        let turn = self
            .grading
            .clone()
            .acquire_owned()
            .await
            .map_err(anyhow::Error::from)?;
        // The work goes on if its client leaves, so it holds the turn itself.
        let task = tokio::task::spawn_blocking(move || (work(), turn).0);
        task.await.map_err(anyhow::Error::from)?
    }
}

/// The server's address, as the reader has reached it.
pub struct Here(pub String);

impl FromRequestParts<Server> for Here {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, server: &Server) -> Result<Self, Infallible> {
        let header = |name: &str| parts.headers.get(name)?.to_str().ok();
        let scheme = if header("x-forwarded-proto") == Some("https") {
            "https"
        } else {
            "http"
        };
        // It is shown in shell commands.
        let is_plain = |host: &&str| {
            host.chars()
                .all(|c| c.is_ascii_alphanumeric() || ".-:[]".contains(c))
        };
        let host = header(HOST.as_str()).filter(is_plain).unwrap_or("HOST");
        let given = server.signposts.public_url.clone();
        Ok(Self(given.unwrap_or_else(|| format!("{scheme}://{host}"))))
    }
}
