//! The failures of a provider or of the way to it, by what would help.

use std::error::Error;
use std::time::Duration;

/// A failure that is not the model's. It is never scored.
#[derive(Debug)]
pub enum Fault {
    /// The same request may work later.
    Passing {
        message: String,
        retry_after: Option<Duration>,
        is_rate_limit: bool,
    },
    /// No connection could be made.
    Unreachable(String),
    /// This request will never work; others may.
    Rejected(String),
    /// No request will work until the user acts.
    Fatal(String),
}

impl Fault {
    pub(crate) fn passing(message: impl Into<String>) -> Self {
        Self::Passing {
            message: message.into(),
            retry_after: None,
            is_rate_limit: false,
        }
    }

    pub(crate) fn broken_response(error: &(dyn Error + 'static)) -> Self {
        let cause = root_cause(error);
        Self::passing(format!("the response stalled or broke off: {cause}"))
    }

    pub(crate) fn is_rate_limit(&self) -> bool {
        match self {
            Self::Passing { is_rate_limit, .. } => *is_rate_limit,
            _ => false,
        }
    }

    pub(crate) fn message_mut(&mut self) -> &mut String {
        let (Self::Passing { message, .. }
        | Self::Unreachable(message)
        | Self::Rejected(message)
        | Self::Fatal(message)) = self;
        message
    }

    pub fn into_message(mut self) -> String {
        std::mem::take(self.message_mut())
    }
}

pub fn root_cause(mut error: &(dyn Error + 'static)) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    error.to_string()
}
