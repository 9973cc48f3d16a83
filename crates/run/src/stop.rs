//! Why a run ends before its last task.

use std::fmt;

#[derive(Debug, Clone, PartialEq)]
pub enum Stop {
    Interrupted,
    /// A fault that no request will get past until the user acts.
    Fault(String),
    OverBudget {
        spent: f64,
        limit: f64,
    },
    /// There is a budget, and an answer came with no cost.
    Unpriced,
}

impl fmt::Display for Stop {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Interrupted => formatter.write_str("interrupted"),
            Self::Fault(message) => formatter.write_str(message),
            Self::OverBudget { spent, limit } => {
                write!(
                    formatter,
                    "${spent:.4} is spent, which reaches --max-cost {limit}"
                )
            }
            Self::Unpriced => formatter.write_str(
                "the provider reports no usage or no cost, so --max-cost cannot be kept",
            ),
        }
    }
}

/// Ctrl-C, or the polite signal that a cluster sends before it kills a job.
pub async fn interruption() {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        if let Ok(mut terminate) = signal(SignalKind::terminate()) {
            return tokio::select! {
                _ = terminate.recv() => (),
                _ = tokio::signal::ctrl_c() => (),
            };
        }
    }
    let _ = tokio::signal::ctrl_c().await;
}
