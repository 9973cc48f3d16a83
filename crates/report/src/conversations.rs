//! The figures of a run in turns or with tools.

use std::collections::BTreeMap;

use repobench_common::tools::ToolError;
use repobench_run::{Mode, Tally};
use serde::Serialize;

use crate::outcome::Outcome;
use crate::results::Results;
use crate::wording::counted;

#[derive(Serialize)]
pub struct Conversations {
    /// In all.
    pub turns: u32,
    pub most_turns: u32,
    #[serde(flatten)]
    pub of_mode: OfMode,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum OfMode {
    Turns {
        passed_at_first_turn: usize,
        passed_later: usize,
    },
    Tools {
        tool_calls: usize,
        tool_errors: BTreeMap<ToolError, usize>,
        tasks_without_calls: usize,
    },
}

impl Conversations {
    pub fn of(results: &Results) -> Option<Self> {
        let outcomes = &results.outcomes;
        let of_mode = match results.mode() {
            Mode::OneReply | Mode::Agent => return None,
            Mode::Turns { .. } => OfMode::of_turns(outcomes),
            Mode::Tools { .. } => OfMode::of_tools(outcomes),
        };
        Some(Self {
            turns: outcomes.iter().map(Outcome::turns).sum(),
            most_turns: outcomes.iter().map(Outcome::turns).max()?,
            of_mode,
        })
    }

    pub fn notes(&self, answered: usize) -> Vec<String> {
        let mean = f64::from(self.turns) / answered as f64;
        let turns = format!("Turns: {mean:.1} a task, and {} at most.", self.most_turns);
        match &self.of_mode {
            OfMode::Turns {
                passed_at_first_turn,
                passed_later,
            } => vec![format!(
                "{turns} {} passed at the first turn, and {passed_later} more after a refusal.",
                counted(*passed_at_first_turn, "task")
            )],
            OfMode::Tools {
                tool_calls,
                tool_errors,
                tasks_without_calls,
            } => {
                let calls = format!(
                    "{turns} Tool calls: {tool_calls}, {}.",
                    errors_text(tool_errors)
                );
                let idle = (*tasks_without_calls > 0).then(|| {
                    format!(
                        "In {tasks_without_calls} of {answered} tasks the model called no tool. If \
                         its replies hold calls as text, the server's tool parser is off."
                    )
                });
                [calls].into_iter().chain(idle).collect()
            }
        }
    }
}

impl OfMode {
    fn of_turns(outcomes: &[Outcome]) -> Self {
        let passed = outcomes.iter().filter(|outcome| outcome.passed);
        let at_once = passed
            .clone()
            .filter(|outcome| outcome.turns() == 1)
            .count();
        Self::Turns {
            passed_at_first_turn: at_once,
            passed_later: passed.count() - at_once,
        }
    }

    fn of_tools(outcomes: &[Outcome]) -> Self {
        let tallies: Vec<&Tally> = outcomes
            .iter()
            .filter_map(|outcome| outcome.tally.as_deref())
            .collect();
        let mut tool_errors = BTreeMap::new();
        for (error, count) in tallies.iter().flat_map(|tally| &tally.tool_errors) {
            *tool_errors.entry(*error).or_default() += count;
        }
        Self::Tools {
            tool_calls: tallies.iter().map(|tally| tally.tool_calls).sum(),
            tool_errors,
            tasks_without_calls: tallies.iter().filter(|tally| tally.tool_calls == 0).count(),
        }
    }
}

fn errors_text(errors: &BTreeMap<ToolError, usize>) -> String {
    let kinds: Vec<String> = errors
        .iter()
        .map(|(error, count)| format!("{error} {count}"))
        .collect();
    match errors.values().sum() {
        0 => "of which none failed".to_owned(),
        failed => format!("of which {failed} failed ({})", kinds.join(", ")),
    }
}
