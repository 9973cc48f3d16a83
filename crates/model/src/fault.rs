//! The failures of a provider or of the way to it, by what would help.

use std::error::Error;
use std::time::Duration;

use crate::answer::Usage;

/// A fault as it is stored: what went wrong, and what the attempt used.
#[derive(Debug, Clone)]
pub struct Failure {
    pub message: String,
    pub usage: Usage,
}

impl Failure {
    pub fn new(message: impl Into<String>, mut usage: Usage) -> Self {
        // An attempt that failed early has counted only its prompt, and can still be priced.
        if usage.input.is_some() {
            usage.output.get_or_insert(0);
        }
        Self {
            message: message.into(),
            usage,
        }
    }

    pub fn free(message: impl Into<String>) -> Self {
        Self::new(message, Usage::default())
    }
}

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
    /// The request was not sent, for the money is spent.
    OverBudget,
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

    pub fn message(&self) -> &str {
        match self {
            Self::Passing { message, .. }
            | Self::Unreachable(message)
            | Self::Rejected(message)
            | Self::Fatal(message) => message,
            Self::OverBudget => "the money is spent",
        }
    }
}

pub fn root_cause(mut error: &(dyn Error + 'static)) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    error.to_string()
}
