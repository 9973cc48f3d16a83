//! Keeps a model busy and logs each answer as it arrives. It knows no benchmark.

use std::time::Duration;

use anyhow::Result;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use repobench_model::{Answer, Fault, Model, Prices, Settings};
use tokio::time::Instant;

use crate::agenda::{Agenda, Job};
use crate::entry::Entry;
use crate::folder::RunFolder;
use crate::progress::Progress;
use crate::stop::{Stop, interruption};

/// Answers that are nearly there are paid for already, so a stop waits a moment for them.
const GRACE: Duration = Duration::from_secs(3);
/// This many faults in a row point at the set-up rather than at the requests.
const MOST_FAULTS_IN_A_ROW: usize = 12;

/// In US dollars.
pub struct Budget {
    pub limit: Option<f64>,
    /// Earlier attempts included.
    pub spent: f64,
}

impl Budget {
    fn overrun(&self) -> Option<Stop> {
        let limit = self.limit.filter(|limit| self.spent >= *limit)?;
        Some(Stop::OverBudget {
            spent: self.spent,
            limit,
        })
    }

    fn pay_for(&mut self, answer: &Answer) -> Option<Stop> {
        self.spent += answer.usage.cost.unwrap_or(0.0);
        // A rejected prompt has no usage, and costs nothing.
        let is_unpriced = answer.usage.cost.is_none() && !answer.reply.is_empty();
        let cannot_be_kept = is_unpriced && self.limit.is_some();
        self.overrun().or(cannot_be_kept.then_some(Stop::Unpriced))
    }
}

pub struct Scheduler<'a> {
    folder: &'a RunFolder,
    model: &'a Model,
    concurrency: usize,
    prices: Option<Prices>,
    budget: Budget,
    progress: Progress,
    faults_in_a_row: usize,
    /// Once it is set, nothing more is asked.
    stop: Option<Stop>,
    /// When the requests in flight are given up.
    deadline: Option<Instant>,
}

impl<'a> Scheduler<'a> {
    pub fn new(
        folder: &'a RunFolder,
        model: &'a Model,
        settings: &Settings,
        budget: Budget,
        progress: Progress,
    ) -> Self {
        Self {
            folder,
            model,
            concurrency: settings.concurrency(),
            prices: settings.prices(),
            stop: budget.overrun(),
            budget,
            progress,
            faults_in_a_row: 0,
            deadline: None,
        }
    }

    /// Gives the reason if it stopped before the last job.
    pub async fn run(mut self, agenda: &mut dyn Agenda) -> Result<Option<Stop>> {
        let mut in_flight = FuturesUnordered::new();
        let mut interrupt = std::pin::pin!(interruption());
        loop {
            while self.stop.is_none()
                && in_flight.len() < self.concurrency
                && let Some(job) = agenda.next_job()?
            {
                in_flight.push(ask(self.model, job));
            }
            if in_flight.is_empty() {
                let was_cut_short = self.deadline.is_some() || agenda.next_job()?.is_some();
                return Ok(self.stop.filter(|_| was_cut_short));
            }
            tokio::select! {
                biased;
                () = &mut interrupt, if self.deadline.is_none() => self.give_up(Stop::Interrupted),
                Some((job, outcome)) = in_flight.next() => match outcome {
                    Ok(answer) => self.log_answer(job, answer, agenda)?,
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

    fn log_answer(&mut self, job: Job, mut answer: Answer, agenda: &mut dyn Agenda) -> Result<()> {
        answer.usage.cost = answer.usage.cost.or_else(|| self.prices?.of(answer.usage));
        let verdict = job.task.grade(&answer);
        let passed = verdict.passed();
        agenda.note_verdict(&job.question, passed);
        let overrun = self.budget.pay_for(&answer);
        self.folder
            .append(&Entry::answered(job.question, answer, verdict))?;
        self.stop = self.stop.take().or(overrun);
        self.faults_in_a_row = 0;
        self.progress.advance(passed);
        Ok(())
    }

    fn log_fault(&mut self, job: Job, fault: Fault) -> Result<()> {
        self.faults_in_a_row += 1;
        let is_fatal = matches!(fault, Fault::Fatal(_))
            || self.faults_in_a_row >= MOST_FAULTS_IN_A_ROW.max(self.concurrency);
        let message = fault.into_message();
        self.folder
            .append(&Entry::fault(job.question, message.clone()))?;
        if is_fatal && self.deadline.is_none() {
            self.give_up(Stop::Fault(message));
        }
        self.progress.advance(false);
        Ok(())
    }
}

async fn ask(model: &Model, job: Job) -> (Job, Result<Answer, Fault>) {
    let outcome = match job.task.request() {
        Some(request) => model.ask(request).await,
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
