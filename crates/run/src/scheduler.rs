//! Keeps a model busy and logs each answer as it arrives. It knows no benchmark.

use std::time::Duration;

use anyhow::Result;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use repobench_model::{Answer, Failure, Fault, Model};
use tokio::time::Instant;

use crate::agenda::{Agenda, Job};
use crate::ledger::{Ledger, Tab};
use crate::progress::Progress;
use crate::stop::{Stop, interruption};

/// Answers that are nearly there are paid for already, so a stop waits a moment for them.
const GRACE: Duration = Duration::from_secs(3);
/// This many faults in a row point at the set-up rather than at the requests.
const MOST_FAULTS_IN_A_ROW: usize = 12;

pub struct Scheduler<'a> {
    ledger: &'a Ledger<'a>,
    model: &'a Model,
    concurrency: usize,
    progress: Progress,
    faults_in_a_row: usize,
    /// Once it is set, nothing more is asked.
    stop: Option<Stop>,
    /// A job was taken, and there was no money to finish it.
    has_dropped_a_job: bool,
    /// When the requests in flight are given up.
    deadline: Option<Instant>,
}

impl<'a> Scheduler<'a> {
    pub fn new(
        ledger: &'a Ledger,
        model: &'a Model,
        concurrency: usize,
        progress: Progress,
    ) -> Self {
        Self {
            ledger,
            model,
            concurrency,
            progress,
            faults_in_a_row: 0,
            stop: None,
            has_dropped_a_job: false,
            deadline: None,
        }
    }

    /// Gives the reason if it stopped before the last job.
    pub async fn run(mut self, agenda: &mut dyn Agenda) -> Result<Option<Stop>> {
        let mut in_flight = FuturesUnordered::new();
        let mut interrupt = std::pin::pin!(interruption());
        loop {
            self.ledger.check_all_is_written()?;
            self.stop = self.stop.take().or_else(|| self.ledger.overrun());
            while self.stop.is_none()
                && in_flight.len() < self.concurrency
                && let Some(job) = agenda.next_job()?
            {
                in_flight.push(ask(self.model, self.ledger, job));
            }
            if in_flight.is_empty() {
                let was_cut_short = self.deadline.is_some()
                    || self.has_dropped_a_job
                    || agenda.next_job()?.is_some();
                return Ok(self.stop.filter(|_| was_cut_short));
            }
            tokio::select! {
                biased;
                () = &mut interrupt, if self.deadline.is_none() => self.give_up(Stop::Interrupted),
                Some((job, outcome)) = in_flight.next() => match outcome {
                    Ok(answer) => self.log_answer(job, answer, agenda)?,
                    Err(Fault::OverBudget) => self.has_dropped_a_job = true,
                    Err(fault) => self.log_fault(job, fault)?,
                },
                () = passing_of(self.deadline) => return Ok(self.stop),
            }
        }
    }

    fn give_up(&mut self, stop: Stop) {
        self.stop = Some(stop);
        self.deadline = Some(Instant::now() + GRACE);
    }

    fn log_answer(&mut self, job: Job, answer: Answer, agenda: &mut dyn Agenda) -> Result<()> {
        let passed = self
            .ledger
            .log_answer(job.question.clone(), &job.task, answer)?;
        agenda.note_verdict(&job.question, passed);
        self.faults_in_a_row = 0;
        self.progress.advance(passed);
        Ok(())
    }

    fn log_fault(&mut self, job: Job, fault: Fault) -> Result<()> {
        self.faults_in_a_row += 1;
        let is_fatal = matches!(fault, Fault::Fatal(_))
            || self.faults_in_a_row >= MOST_FAULTS_IN_A_ROW.max(self.concurrency);
        // Each attempt's usage is in the log already.
        let failure = Failure::free(fault.message());
        let message = self.ledger.log_failure(job.question, failure)?;
        if is_fatal && self.deadline.is_none() {
            self.give_up(Stop::Fault(message));
        }
        self.progress.advance(false);
        Ok(())
    }
}

async fn ask(model: &Model, ledger: &Ledger<'_>, job: Job) -> (Job, Result<Answer, Fault>) {
    let question = &job.question;
    let outcome = match job.task.request() {
        Some(request) => model.ask(request, &Tab { ledger, question }).await,
        None => Err(Fault::Fatal(
            "this run's tasks are for a retriever, not a model".to_owned(),
        )),
    };
    (job, outcome)
}

async fn passing_of(deadline: Option<Instant>) {
    match deadline {
        Some(deadline) => tokio::time::sleep_until(deadline).await,
        None => std::future::pending().await,
    }
}
