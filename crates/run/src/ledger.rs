//! Writes each attempt to the log, priced and without keys, and keeps the sum of what was spent.

use std::cell::{Cell, RefCell};

use anyhow::{Error, Result};
use repobench_model::{Account, Answer, Failure, Prices, Secrets, Settings, Usage};

use crate::conversation::Conversation;
use crate::entry::{Entry, Event, Graded, Question};
use crate::folder::RunFolder;
use crate::stop::Stop;
use crate::task::Task;

pub struct Ledger<'a> {
    folder: &'a RunFolder,
    prices: Option<Prices>,
    secrets: Secrets,
    /// In US dollars.
    limit: Option<f64>,
    /// Earlier sittings included.
    spent: Cell<f64>,
    has_unpriced: Cell<bool>,
    /// Of writing an attempt that failed, which happens inside a request.
    error: RefCell<Option<Error>>,
}

impl<'a> Ledger<'a> {
    pub fn new(folder: &'a RunFolder, settings: &Settings, limit: Option<f64>, spent: f64) -> Self {
        Self {
            folder,
            prices: settings.prices(),
            secrets: Secrets::of(settings),
            limit,
            spent: spent.into(),
            has_unpriced: false.into(),
            error: None.into(),
        }
    }

    /// Why no more may be spent.
    pub fn overrun(&self) -> Option<Stop> {
        let limit = self.limit?;
        let spent = self.spent.get();
        if spent >= limit {
            return Some(Stop::OverBudget { spent, limit });
        }
        self.has_unpriced.get().then_some(Stop::Unpriced)
    }

    pub fn check_all_is_written(&self) -> Result<()> {
        self.error.take().map_or(Ok(()), Err)
    }

    /// Takes the conversation a turn further. Gives whether it passed, if that was its last.
    pub fn log_answer(
        &self,
        question: &Question,
        conversation: &mut Conversation,
        mut answer: Answer,
    ) -> Result<Option<bool>> {
        self.pay_for(&mut answer.usage);
        if answer.usage.cost.is_none() && !answer.is_blank() {
            self.has_unpriced.set(true);
        }
        self.hide_keys(conversation.task(), &mut answer);
        let event = match conversation.take(&answer) {
            Some(conclusion) => Event::Answered(Graded::new(answer, conclusion)),
            None => Event::Turn(answer),
        };
        self.log(question, conversation, event)
    }

    /// Replays the logged turns. Gives a verdict only if the grader has changed since.
    pub fn catch_up(
        &self,
        question: &Question,
        conversation: &mut Conversation,
        logged: &[Answer],
    ) -> Result<Option<bool>> {
        let Some((last, conclusion)) = conversation.replay(logged) else {
            return Ok(None);
        };
        let event = Event::Regraded(Graded::new(last.clone(), conclusion));
        self.log(question, conversation, event)
    }

    fn log(
        &self,
        question: &Question,
        conversation: &Conversation,
        event: Event,
    ) -> Result<Option<bool>> {
        let entry = Entry {
            question: question.clone(),
            turn: conversation.last_turn(),
            event,
        };
        self.folder.append(&entry)?;
        Ok(entry.graded().map(|graded| graded.verdict.passed()))
    }

    /// Gives the message as it was stored.
    pub fn log_failure(&self, question: Question, mut failure: Failure) -> Result<String> {
        self.pay_for(&mut failure.usage);
        if failure.usage.cost.is_none() && !failure.usage.is_empty() {
            self.has_unpriced.set(true);
        }
        let message = self.secrets.hidden_in(&failure.message);
        failure.message.clone_from(&message);
        self.folder.append(&Entry::fault(question, failure))?;
        Ok(message)
    }

    fn pay_for(&self, usage: &mut Usage) {
        usage.price_at(self.prices);
        self.spent.update(|spent| spent + usage.cost.unwrap_or(0.0));
    }

    /// The stored reply is the one that is graded, so that `regrade` agrees. Text that the task
    /// holds, or that the right answer needs, is no key.
    fn hide_keys(&self, task: &Task, answer: &mut Answer) {
        let (reply, finish) = (answer.reply.clone(), answer.finish);
        let passes = |reply: &str| task.grade(&Answer::of(reply, finish)).passed();
        let is_needed = |secret: &str| {
            task.holds(secret) || passes(&reply) != passes(&reply.replace(secret, Secrets::MASK))
        };
        answer.for_each_text(&mut |text| self.secrets.hide_in_reply(text, is_needed));
    }
}

/// The ledger, as the attempts at one question see it.
pub struct Tab<'a> {
    pub ledger: &'a Ledger<'a>,
    pub question: &'a Question,
}

impl Account for Tab<'_> {
    fn may_spend(&self) -> bool {
        self.ledger.overrun().is_none() && self.ledger.error.borrow().is_none()
    }

    fn waste(&self, failure: Failure) {
        if let Err(error) = self.ledger.log_failure(self.question.clone(), failure) {
            self.ledger.error.replace(Some(error));
        }
    }
}
