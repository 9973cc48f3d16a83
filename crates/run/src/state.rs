//! Where a run stands. Resuming, regrading, reports and uploads all read a log through this fold.

use std::collections::{HashMap, HashSet, hash_map};

use anyhow::{Result, ensure};
use repobench_model::{Answer, NO_FINISH_REASON, Usage};

use crate::entry::{Entry, Event, Graded, Question};

/// `T` is what the reader keeps of an answer, for all replies together may not fit in memory.
pub struct State<T> {
    answers: Vec<T>,
    positions: HashMap<Question, usize>,
    /// Of each conversation, the turns that did not end it.
    turns: HashMap<Question, Vec<Answer>>,
    /// The provider's last fault on each question that has no answer.
    pub faults: HashMap<Question, String>,
    /// In US dollars: every known cost, that of replaced answers and failed attempts too.
    pub spent: f64,
    /// Whether all that was paid for has a known cost.
    pub is_cost_known: bool,
    /// The failed attempts that used tokens, and what they used.
    pub wasted_attempts: usize,
    pub wasted: Usage,
}

impl<T> State<T> {
    /// A later answer replaces an earlier one. A fault never replaces an answer.
    pub(crate) fn fold(
        entries: impl Iterator<Item = Result<Entry>>,
        mut keep: impl FnMut(&Question, Graded) -> Result<T>,
    ) -> Result<Self> {
        let mut state = Self {
            answers: Vec::new(),
            positions: HashMap::new(),
            turns: HashMap::new(),
            faults: HashMap::new(),
            spent: 0.0,
            is_cost_known: true,
            wasted_attempts: 0,
            wasted: Usage::default(),
        };
        let mut unfinished = HashSet::new();
        let mut reopened = HashSet::new();
        let mut server_names_stops = false;
        for entry in entries {
            let Entry {
                question,
                turn,
                event,
            } = entry?;
            state.pay_for(&event);
            match event {
                Event::Answered(mut graded) | Event::Regraded(mut graded) => {
                    server_names_stops |= graded.answer.has_named_stop();
                    if graded.answer.lacks_finish() {
                        unfinished.insert(question.clone());
                    } else {
                        unfinished.remove(&question);
                    }
                    if let Some(turn) = turn {
                        reopened.remove(&question);
                        graded.earlier = state.go_back_to(&question, turn)?.clone();
                    }
                    let kept = keep(&question, graded)?;
                    state.set_answer(question, kept);
                }
                Event::Turn(answer) | Event::Reopened(answer) => {
                    server_names_stops |= answer.has_named_stop();
                    state.go_back_to(&question, turn.unwrap_or(0))?.push(answer);
                    state.faults.remove(&question);
                    unfinished.remove(&question);
                    if state.positions.contains_key(&question) {
                        reopened.insert(question);
                    }
                }
                Event::Fault(failure) if reopened.contains(&question) => {
                    state.faults.insert(question, failure.message);
                }
                Event::Fault(failure) => state.set_fault(question, failure.message),
            }
        }
        // These were accepted while the server seemed never to name a stop. It was only failing.
        for question in unfinished.into_iter().filter(|_| server_names_stops) {
            state
                .faults
                .insert(question.clone(), NO_FINISH_REASON.into());
            reopened.insert(question);
        }
        if !reopened.is_empty() {
            state.take_back(&reopened);
        }
        Ok(state)
    }

    /// The turns before this one. A turn that is logged again replaces all from it on.
    fn go_back_to(&mut self, question: &Question, turn: u32) -> Result<&mut Vec<Answer>> {
        let turns = self.turns.entry(question.clone()).or_default();
        ensure!(
            turn as usize <= turns.len(),
            "the log has turn {turn} of {}, but not the turn before it",
            question.id
        );
        turns.truncate(turn as usize);
        Ok(turns)
    }

    fn take_back(&mut self, open: &HashSet<Question>) {
        let mut questions = Vec::from_iter(self.positions.drain());
        questions.sort_by_key(|(_, position)| *position);
        let answers = std::mem::take(&mut self.answers);
        for ((question, _), kept) in questions.into_iter().zip(answers) {
            if !open.contains(&question) {
                self.set_answer(question, kept);
            }
        }
    }

    fn pay_for(&mut self, event: &Event) {
        let usage = match event {
            Event::Answered(graded) if !graded.answer.is_free() => graded.answer.usage,
            Event::Turn(answer) => answer.usage,
            Event::Fault(failure) if !failure.usage.is_empty() => {
                self.wasted_attempts += 1;
                self.wasted = self.wasted + failure.usage;
                failure.usage
            }
            _ => return,
        };
        self.spent += usage.cost.unwrap_or(0.0);
        self.is_cost_known &= usage.cost.is_some();
    }

    fn set_answer(&mut self, question: Question, kept: T) {
        self.faults.remove(&question);
        match self.positions.entry(question) {
            hash_map::Entry::Occupied(earlier) => self.answers[*earlier.get()] = kept,
            hash_map::Entry::Vacant(first) => {
                first.insert(self.answers.len());
                self.answers.push(kept);
            }
        }
    }

    fn set_fault(&mut self, question: Question, message: String) {
        if !self.positions.contains_key(&question) {
            self.faults.insert(question, message);
        }
    }

    pub fn answer(&self, question: &Question) -> Option<&T> {
        self.positions
            .get(question)
            .map(|&position| &self.answers[position])
    }

    /// The turns from which a conversation goes on, or went on to its last.
    pub fn turns(&self, question: &Question) -> &[Answer] {
        self.turns.get(question).map_or(&[], Vec::as_slice)
    }

    pub fn answers(&self) -> &[T] {
        &self.answers
    }

    pub fn into_answers(self) -> Vec<T> {
        self.answers
    }
}

#[cfg(test)]
mod tests {
    use repobench_common::Ending;
    use repobench_completion::retrieve::RankVerdict;
    use repobench_model::{Answer, Failure};

    use super::*;
    use crate::verdict::Verdict;

    fn graded(reply: &str, cost: Option<f64>) -> Graded {
        let mut answer = Answer::of(reply, Ending::Stop);
        answer.usage.cost = cost;
        let verdict = RankVerdict {
            id: String::new(),
            passed: true,
            hits: [1.0; 3],
        };
        Graded {
            answer,
            verdict: Verdict::Rank(verdict),
            tally: None,
            earlier: Vec::new(),
        }
    }

    fn replies(log: Vec<(&str, Event)>) -> State<String> {
        let entry = |(id, event)| {
            Ok(Entry {
                question: Question::new(id, 0),
                turn: None,
                event,
            })
        };
        State::fold(log.into_iter().map(entry), |_, graded| {
            Ok(graded.answer.reply)
        })
        .unwrap()
    }

    #[test]
    fn the_latest_answer_counts_and_every_answer_is_paid_for_once() {
        let state = replies(vec![
            ("a", Event::Answered(graded("first", Some(1.0)))),
            ("a", Event::Answered(graded("second", Some(2.0)))),
            ("a", Event::Regraded(graded("second", Some(2.0)))),
        ]);
        assert_eq!(state.answers(), ["second"]);
        assert_eq!(state.spent, 3.0);
        assert!(state.is_cost_known);
    }

    #[test]
    fn a_fault_stands_only_while_there_is_no_answer() {
        let state = replies(vec![
            ("a", Event::Fault(Failure::free("before"))),
            ("a", Event::Answered(graded("reply", None))),
            ("a", Event::Fault(Failure::free("after"))),
            ("b", Event::Fault(Failure::free("only"))),
        ]);
        assert_eq!(state.answers(), ["reply"]);
        assert_eq!(Vec::from_iter(state.faults.values()), ["only"]);
        assert!(!state.is_cost_known);
    }
}
