//! Keeps a model busy and logs each answer as it arrives. It knows no benchmark.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::Result;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use repobench_model::{Answer, Failure, Fault, Model};
use tokio::time::Instant;

use crate::agenda::{Agenda, Job};
use crate::conversation::Conversation;
use crate::entry::Question;
use crate::ledger::{Ledger, Tab};
use crate::mode::Setup;
use crate::progress::Progress;
use crate::state::State;
use crate::stop::{Stop, interruption};

/// Answers that are nearly there are paid for already, so a stop waits a moment for them.
const GRACE: Duration = Duration::from_secs(3);
/// This many faults in a row point at the set-up rather than at the requests.
const MOST_FAULTS_IN_A_ROW: usize = 12;

/// What the conversations start from.
#[derive(Clone, Copy)]
pub struct Start<'a> {
    pub setup: &'a Setup,
    pub logged: &'a State<bool>,
}

/// A question whose next turn is due.
struct Talk<'a> {
    question: Question,
    conversation: Conversation<'a>,
}

pub struct Scheduler<'a> {
    start: Start<'a>,
    /// They go before any new question, so that a stop leaves few conversations half done.
    waiting: VecDeque<Talk<'a>>,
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
        start: Start<'a>,
        ledger: &'a Ledger,
        model: &'a Model,
        concurrency: usize,
        progress: Progress,
    ) -> Self {
        Self {
            start,
            waiting: VecDeque::new(),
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
                && let Some(talk) = self.next_talk(agenda)?
            {
                in_flight.push(ask(self.model, self.ledger, talk));
            }
            if in_flight.is_empty() {
                let was_cut_short = self.deadline.is_some()
                    || self.has_dropped_a_job
                    || !self.waiting.is_empty()
                    || agenda.next_job()?.is_some();
                return Ok(self.stop.filter(|_| was_cut_short));
            }
            tokio::select! {
                biased;
                () = &mut interrupt, if self.deadline.is_none() => self.give_up(Stop::Interrupted),
                Some((talk, outcome)) = in_flight.next() => match outcome {
                    Ok(answer) => self.log_answer(talk, answer, agenda)?,
                    Err(Fault::OverBudget) => self.has_dropped_a_job = true,
                    Err(fault) => self.log_fault(talk.question, fault)?,
                },
                () = passing_of(self.deadline) => return Ok(self.stop),
            }
        }
    }

    fn give_up(&mut self, stop: Stop) {
        self.stop = Some(stop);
        self.deadline = Some(Instant::now() + GRACE);
    }

    fn next_talk(&mut self, agenda: &mut dyn Agenda) -> Result<Option<Talk<'a>>> {
        while self.waiting.is_empty()
            && let Some(Job { question, task }) = agenda.next_job()?
        {
            let mut conversation = Conversation::new(task, self.start.setup);
            let logged = self.start.logged.turns(&question);
            let passed = self.ledger.catch_up(&question, &mut conversation, logged)?;
            self.go_on(
                Talk {
                    question,
                    conversation,
                },
                passed,
                agenda,
            );
        }
        Ok(self.waiting.pop_front())
    }

    fn log_answer(
        &mut self,
        mut talk: Talk<'a>,
        answer: Answer,
        agenda: &mut dyn Agenda,
    ) -> Result<()> {
        let passed = self
            .ledger
            .log_answer(&talk.question, &mut talk.conversation, answer)?;
        self.faults_in_a_row = 0;
        self.go_on(talk, passed, agenda);
        Ok(())
    }

    /// `passed` is `None` while there is no verdict.
    fn go_on(&mut self, talk: Talk<'a>, passed: Option<bool>, agenda: &mut dyn Agenda) {
        let Some(passed) = passed else {
            return self.waiting.push_back(talk);
        };
        agenda.note_verdict(&talk.question, passed);
        self.progress.advance(passed);
    }

    fn log_fault(&mut self, question: Question, fault: Fault) -> Result<()> {
        self.faults_in_a_row += 1;
        let is_fatal = matches!(fault, Fault::Fatal(_))
            || self.faults_in_a_row >= MOST_FAULTS_IN_A_ROW.max(self.concurrency);
        // Each attempt's usage is in the log already.
        let failure = Failure::free(fault.message());
        let message = self.ledger.log_failure(question, failure)?;
        if is_fatal && self.deadline.is_none() {
            self.give_up(Stop::Fault(message));
        }
        self.progress.advance(false);
        Ok(())
    }
}

async fn ask<'a>(
    model: &Model,
    ledger: &Ledger<'_>,
    talk: Talk<'a>,
) -> (Talk<'a>, Result<Answer, Fault>) {
    let question = &talk.question;
    let outcome = match talk.conversation.request() {
        Ok(request) => model.ask(request, &Tab { ledger, question }).await,
        Err(error) => Err(Fault::Fatal(error.to_string())),
    };
    (talk, outcome)
}

async fn passing_of(deadline: Option<Instant>) {
    match deadline {
        Some(deadline) => tokio::time::sleep_until(deadline).await,
        None => std::future::pending().await,
    }
}
