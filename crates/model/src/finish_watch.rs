//! Tells a stream that lost its finish reason from a server that never sends one.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use tokio::sync::{RwLock, RwLockReadGuard};

/// So many answers, to one question or in one batch, all without a reason, prove that the server
/// sends none.
pub const ANSWERS_TO_PROVE: usize = 3;

#[derive(Default)]
pub struct FinishWatch {
    has_named_one: AtomicBool,
    names_none: AtomicBool,
    /// Each attempt in flight holds it for reading.
    attempts: RwLock<()>,
}

/// What to do with an answer that ended in order, but with no finish reason.
#[derive(PartialEq)]
pub enum Ruling {
    Accept,
    AskAgain,
    Fault,
}

impl FinishWatch {
    pub async fn begin_attempt(&self) -> RwLockReadGuard<'_, ()> {
        self.attempts.read().await
    }

    pub fn note_named_stop(&self) {
        self.has_named_one.store(true, Relaxed);
    }

    /// `answers` is how many such answers this question has had.
    pub async fn rule(&self, answers: usize) -> Ruling {
        if answers >= ANSWERS_TO_PROVE && !self.names_none.load(Relaxed) {
            // Broken streams end sooner than whole ones, which may still be on their way.
            drop(self.attempts.write().await);
            self.names_none.store(true, Relaxed);
        }
        if self.has_named_one.load(Relaxed) {
            Ruling::Fault
        } else if self.names_none.load(Relaxed) {
            Ruling::Accept
        } else {
            Ruling::AskAgain
        }
    }
}
