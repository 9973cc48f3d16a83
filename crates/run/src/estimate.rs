//! What a run would ask, and what that would cost.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use anyhow::Result;
use repobench_common::tools::Toolset;
use repobench_edit::Selection;
use repobench_edit::reach::Ladder;
use repobench_model::{Settings, Usage, tokens};
use serde::Serialize;

use crate::conversation::Conversation;
use crate::edit_source::EditSource;
use crate::manifest::Manifest;
use crate::mode::{Mode, Setup, TURNS_WITH_TOOLS};
use crate::plan::Plan;
use crate::planning::{TaskSink, make_tasks};
use crate::round::Entrance;
use crate::task::Task;

#[derive(Serialize)]
pub struct Estimate {
    pub model: String,
    /// For a ladder, the most.
    #[serde(flatten)]
    pub load: Load,
    #[serde(flatten)]
    pub range: Option<LadderRange>,
}

/// What a ladder asks depends on how far the model gets.
#[derive(Serialize)]
pub struct LadderRange {
    pub least: Load,
    pub cost_range: Option<[f64; 2]>,
}

#[derive(Serialize, Default, Clone, Copy)]
pub struct Load {
    pub requests: u64,
    pub input_tokens: u64,
    pub largest_prompt_tokens: u64,
    /// Of the reference replies, on top of which comes reasoning; or the output limit.
    pub output_tokens: u64,
    pub cost: Option<f64>,
}

pub fn estimate(manifest: &Manifest) -> Result<Estimate> {
    let model = manifest.model.clone();
    let settings = manifest.settings.as_ref();
    let setup = &setup_to_count(&manifest.setup);
    let Some(ladder) = manifest.plan.ladder() else {
        let mut once = Counter {
            setup,
            load: Load::default(),
        };
        make_tasks(&without_an_attempt(manifest), &mut once)?;
        let load = once.load.times(manifest.repeats.into()).priced(settings);
        return Ok(Estimate {
            model,
            load,
            range: None,
        });
    };
    let least = climb(ladder, setup, false)?.priced(settings);
    let mut most = climb(ladder, setup, true)?;
    if let Some(limit) = settings.and_then(Settings::output_limit) {
        most.output_tokens = most.requests * u64::from(limit);
    }
    let most = most.priced(settings);
    let cost_range = least.cost.zip(most.cost).map(Into::into);
    Ok(Estimate {
        model,
        load: most,
        range: Some(LadderRange { least, cost_range }),
    })
}

/// Fetching a round's prompts would use the attempt up, so other seeds stand in for its own.
fn without_an_attempt(manifest: &Manifest) -> Manifest {
    let mut stand_in = manifest.clone();
    if let Some(Entrance { notice, .. }) = manifest.plan.round() {
        let seeds = 0..notice.seed_count as u64;
        stand_in.plan = Plan::Edit {
            edition: notice.edition,
            source: EditSource::of_seeds(seeds, Selection::standard(notice.format), &[]),
        };
    }
    stand_in
}

/// The load of a model that passes every task, or none. One task stands for its family's rung.
fn climb(ladder: &Ladder, setup: &Setup, passes: bool) -> Result<Load> {
    let mut by_rung = HashMap::new();
    let mut load = Load::default();
    for slot in ladder.slots(|_| Some(passes)) {
        load.add(match by_rung.entry((slot.family, slot.steps)) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => *new.insert(Load::of(Task::Reach(slot.generate()), setup)?),
        });
    }
    Ok(load)
}

/// An agent's own prompts are unknown. It reads and edits at least as much as a model with tools.
fn setup_to_count(setup: &Setup) -> Setup {
    let mut setup = setup.clone();
    if setup.mode == Mode::Agent {
        setup.mode = Mode::Tools {
            toolset: Toolset::StrReplace,
            turns: TURNS_WITH_TOOLS,
        };
    }
    setup
}

impl Load {
    /// Of a model that gives the reference reply, or the calls that do the same.
    fn of(task: Task, setup: &Setup) -> Result<Self> {
        let mut load = Self::default();
        if matches!(task, Task::Rank { .. }) {
            return Ok(load);
        }
        let mut conversation = Conversation::new(Arc::new(task), setup);
        loop {
            let request = conversation.request()?;
            let answer = (request.acting_out)(request.reference.clone());
            let input_tokens = count(&request.whole_prompt().text()) + load.output_tokens;
            let calls = answer.calls.iter().map(|call| count(&call.arguments));
            load.add(Self {
                requests: 1,
                input_tokens,
                largest_prompt_tokens: input_tokens,
                output_tokens: count(&answer.reply) + calls.sum::<u64>(),
                cost: None,
            });
            if answer.calls.is_empty() || conversation.take(&answer).is_some() {
                return Ok(load);
            }
        }
    }

    fn add(&mut self, other: Self) {
        self.requests += other.requests;
        self.input_tokens += other.input_tokens;
        self.largest_prompt_tokens = self.largest_prompt_tokens.max(other.largest_prompt_tokens);
        self.output_tokens += other.output_tokens;
    }

    fn times(self, repeats: u64) -> Self {
        Self {
            requests: repeats * self.requests,
            input_tokens: repeats * self.input_tokens,
            output_tokens: repeats * self.output_tokens,
            ..self
        }
    }

    fn priced(self, settings: Option<&Settings>) -> Self {
        let usage = Usage {
            input: Some(self.input_tokens),
            output: Some(self.output_tokens),
            ..Usage::default()
        };
        let prices = settings.and_then(Settings::prices);
        Self {
            cost: prices.and_then(|prices| prices.of(usage)),
            ..self
        }
    }
}

fn count(text: &str) -> u64 {
    tokens::estimate(text) as u64
}

struct Counter<'a> {
    setup: &'a Setup,
    load: Load,
}

impl TaskSink for Counter<'_> {
    fn wants_ranking(&self, _: &str) -> bool {
        false
    }

    fn take(&mut self, task: Task, _: Option<Vec<usize>>) -> Result<()> {
        self.load.add(Load::of(task, self.setup)?);
        Ok(())
    }
}
