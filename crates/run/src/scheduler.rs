//! Keeps a model busy and logs each answer as it arrives. It knows no benchmark.

use std::time::Duration;

use anyhow::Result;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use indicatif::ProgressBar;
use repobench_model::{Answer, Fault, Model, Prices, Request};
use serde_json::Value;

use super::{Entry, RunFolder};

/// Answers that are nearly there are paid for already, so a stop waits a moment for them.
const GRACE: Duration = Duration::from_secs(3);
/// This many failures in a row point at the set-up rather than at the requests.
const MOST_FAILURES_IN_A_ROW: usize = 12;

pub const INTERRUPTED: &str = "interrupted";

pub struct Job {
    pub id: String,
    pub repeat: u32,
    pub request: Request,
    pub grade: Box<dyn FnOnce(&Answer) -> Value>,
}

pub struct Scheduler<'a> {
    pub folder: &'a RunFolder,
    pub model: &'a Model,
    pub concurrency: usize,
    pub prices: Option<Prices>,
    pub max_cost: Option<f64>,
    /// In US dollars, earlier attempts included.
    pub spent: f64,
    pub bar: ProgressBar,
}

impl Scheduler<'_> {
    /// Gives the reason if it stopped before the last job.
    pub async fn run(mut self, jobs: impl Iterator<Item = Result<Job>>) -> Result<Option<String>> {
        let (model, mut jobs) = (self.model, jobs.peekable());
        let mut in_flight = FuturesUnordered::new();
        let mut interrupt = std::pin::pin!(interruption());
        let (mut stop, mut deadline) = (self.over_budget(), None);
        let (mut failures_in_a_row, mut passed) = (0, 0);
        loop {
            while stop.is_none() && in_flight.len() < self.concurrency {
                let Some(Job {
                    id,
                    repeat,
                    request,
                    grade,
                }) = jobs.next().transpose()?
                else {
                    break;
                };
                in_flight.push(async move { (id, repeat, grade, model.ask(request).await) });
            }
            if in_flight.is_empty() {
                return Ok(stop.filter(|_| deadline.is_some() || jobs.peek().is_some()));
            }
            let (id, repeat, grade, outcome) = tokio::select! {
                biased;
                () = &mut interrupt, if deadline.is_none() => {
                    (stop, deadline) = (Some(INTERRUPTED.to_owned()), Some(tokio::time::Instant::now() + GRACE));
                    continue;
                }
                Some(done) = in_flight.next() => done,
                () = async { tokio::time::sleep_until(deadline.unwrap_or_else(tokio::time::Instant::now)).await }, if deadline.is_some() => return Ok(stop),
            };
            match outcome {
                Ok(mut answer) => {
                    answer.usage.cost = answer.usage.cost.or_else(|| self.prices?.of(answer.usage));
                    let (cost, verdict) = (answer.usage.cost, grade(&answer));
                    // A rejected prompt has no usage, and costs nothing.
                    let is_unpriced =
                        cost.is_none() && !answer.reply.is_empty() && self.max_cost.is_some();
                    passed += usize::from(verdict["passed"] == true);
                    self.folder
                        .append(&Entry::answered(&id, repeat, answer, verdict))?;
                    (self.spent, failures_in_a_row) = (self.spent + cost.unwrap_or(0.0), 0);
                    stop = stop.or_else(|| self.over_budget());
                    stop = stop.or(is_unpriced.then(|| {
                        "the provider reports no usage, so --max-cost cannot be kept".to_owned()
                    }));
                }
                Err(fault) => {
                    failures_in_a_row += 1;
                    let is_fatal = matches!(fault, Fault::Fatal(_))
                        || failures_in_a_row >= MOST_FAILURES_IN_A_ROW.max(self.concurrency);
                    let message = fault.into_message();
                    self.folder
                        .append(&Entry::failed(&id, repeat, message.clone()))?;
                    if is_fatal && deadline.is_none() {
                        (stop, deadline) =
                            (Some(message), Some(tokio::time::Instant::now() + GRACE));
                    }
                }
            }
            self.bar.inc(1);
            self.bar.set_message(format!("{passed} passed"));
        }
    }

    fn over_budget(&self) -> Option<String> {
        self.max_cost
            .filter(|limit| self.spent >= *limit)
            .map(|limit| {
                format!(
                    "${:.4} is spent, which reaches --max-cost {limit}",
                    self.spent
                )
            })
    }
}

/// Ctrl-C, or the polite signal that a cluster sends before it kills a job.
async fn interruption() {
    #[cfg(unix)]
    if let Ok(mut terminate) =
        tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())
    {
        return tokio::select! { _ = terminate.recv() => (), _ = tokio::signal::ctrl_c() => () };
    }
    let _ = tokio::signal::ctrl_c().await;
}
