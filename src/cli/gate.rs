//! `--fail-under`, which makes a command a gate for CI.

use anyhow::{Result, anyhow};
use repobench_report::Summary;

use super::output::{Status, is_closed_pipe, tell};

#[derive(clap::Args)]
pub struct Gate {
    /// Exit with 3 if a complete run's score, or its reach in steps, is below this
    #[arg(long, value_name = "X", value_parser = threshold)]
    fail_under: Option<f64>,
}

fn threshold(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().parse().ok();
    number
        .filter(|number: &f64| number.is_finite() && *number >= 0.0)
        .ok_or("expected a number, 0 or more, such as 80")
}

impl Gate {
    /// An incomplete run has no score, so it is never called low.
    pub fn status_of(&self, summaries: &[Summary]) -> Status {
        if !summaries.iter().all(|summary| summary.complete) {
            return Status::FellShort;
        }
        if self.fail_under.is_some() && summaries.iter().any(|summary| summary.sealed) {
            tell("a sealed run has no score for --fail-under yet");
            return Status::FellShort;
        }
        let mut status = Status::Done;
        for summary in summaries {
            let figure = summary.figure().unwrap_or(0.0);
            if let Some(least) = self.fail_under.filter(|least| figure < *least) {
                let unit = summary.reach().map_or("points of 100", |_| "steps");
                tell(&format!(
                    "{} has shown {figure:.2} {unit}, and does not reach --fail-under {least}",
                    summary.name
                ));
                status = Status::UnderTheGate;
            }
        }
        status
    }

    /// Elsewhere a closed stdout is a quiet success, which must not let a run through the gate.
    pub fn guard(&self, outcome: Result<Status>) -> Result<Status> {
        match outcome {
            Err(error) if self.fail_under.is_some() && is_closed_pipe(&error) => {
                Err(anyhow!("stdout was closed before --fail-under was checked"))
            }
            outcome => outcome,
        }
    }
}
