//! Keeps what has been worked out about snippets, for the rows of one repository share most.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use rustc_hash::FxHashMap;

/// Past this size the memo starts afresh.
const MOST_BYTES: usize = 4 << 20;
/// What an entry is taken to cost besides its text.
const BYTES_PER_ENTRY: usize = 200;

pub struct Memo<T> {
    known: Mutex<Known<T>>,
}

struct Known<T> {
    by_text: FxHashMap<String, Arc<T>>,
    bytes: usize,
}

impl<T> Known<T> {
    fn nothing() -> Self {
        Self {
            by_text: FxHashMap::default(),
            bytes: 0,
        }
    }
}

impl<T> Memo<T> {
    pub fn new() -> Self {
        Self {
            known: Mutex::new(Known::nothing()),
        }
    }

    /// `work_out` runs without the lock, so that threads do not wait for each other.
    pub fn get(&self, text: &str, work_out: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        if let Some(value) = self.lock().by_text.get(text) {
            return Ok(value.clone());
        }
        let value = Arc::new(work_out()?);
        let mut known = self.lock();
        if known.bytes > MOST_BYTES {
            *known = Known::nothing();
        }
        known.by_text.insert(text.to_owned(), value.clone());
        known.bytes += text.len() + BYTES_PER_ENTRY;
        Ok(value)
    }

    fn lock(&self) -> MutexGuard<'_, Known<T>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
