//! What every handler is given: the server's state, and the query of a listing.

use std::sync::Arc;

use serde::Deserialize;
use tokio::sync::Semaphore;

use super::store::{Order, Store};

/// Each may hold hundreds of megabytes and all cores.
const UPLOADS_GRADED_AT_ONCE: usize = 4;

#[derive(Clone)]
pub struct Server {
    pub store: Store,
    pub grading: Arc<Semaphore>,
}

impl Server {
    pub fn new(store: Store) -> Self {
        Self {
            store,
            grading: Semaphore::new(UPLOADS_GRADED_AT_ONCE).into(),
        }
    }
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Listing {
    pub sort: Order,
    /// From 0.
    pub page: u32,
    pub model: String,
}
