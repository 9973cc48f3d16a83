//! Carries a run forward from wherever it stands: writes its tasks, then asks what is missing.

use std::sync::Arc;

use anyhow::Result;
use repobench_model::{Model, Settings, block_on};

use crate::agenda::{Agenda, Fixed};
use crate::climb::Climb;
use crate::entry::{Graded, Question};
use crate::folder::RunFolder;
use crate::ledger::Ledger;
use crate::prepare::prepare;
use crate::progress::Progress;
use crate::scheduler::{Scheduler, Start};
use crate::stop::Stop;

/// A ladder's prompts are not known beforehand. This is a little over that of 2,048 steps.
const LONGEST_LADDER_PROMPT: usize = 280_000;

/// What holds for this attempt only.
#[derive(Default, Clone, Copy)]
pub struct Attempt {
    pub max_cost: Option<f64>,
    /// Asks again where the output limit, the context or the time limit cut an answer short.
    pub retries_limited: bool,
}

impl Attempt {
    fn keeps(self, graded: &Graded) -> bool {
        !(self.retries_limited && graded.was_limited())
    }
}

/// Gives the reason if the run stopped early.
pub fn execute(
    folder: &mut RunFolder,
    model: Option<&Model>,
    attempt: Attempt,
) -> Result<Option<Stop>> {
    let kept = folder.state(|_, graded| {
        if let Some(model) = model {
            graded.answers().for_each(|answer| model.learn_from(answer));
        }
        Ok(attempt.keeps(&graded))
    })?;
    let is_open = |question: &Question| kept.answer(question) != Some(&true);
    if folder.manifest.prepared.is_none() {
        prepare(folder, &is_open)?;
    }
    let settings = folder.manifest.settings.as_ref();
    if let Some(model) = model.filter(|_| settings.is_some_and(Settings::needs_longest_prompt)) {
        model.expect_prompts_of(longest_prompt(folder)?);
        folder.manifest.parameters = model.parameters();
        folder.save_manifest()?;
    }
    let mut stop = None;
    if let Some((model, settings)) = model.zip(folder.manifest.settings.as_ref()) {
        let done = kept.answers().iter().filter(|is_kept| **is_kept).count();
        let (mut agenda, done) = agenda(folder, &is_open, done)?;
        let total = folder.manifest.tasks() * folder.manifest.repeats as usize;
        if done < total {
            let ledger = Ledger::new(folder, settings, attempt.max_cost, kept.spent);
            let progress = Progress::start(done, total, &folder.manifest);
            model.keep_away_from(&folder.path)?;
            let start = Start {
                setup: &folder.manifest.setup,
                logged: &kept,
            };
            let scheduler = Scheduler::new(start, &ledger, model, settings.concurrency(), progress);
            stop = block_on(scheduler.run(&mut *agenda))?;
        }
    }
    folder.sync()?;
    Ok(stop)
}

/// In bytes.
fn longest_prompt(folder: &RunFolder) -> Result<usize> {
    if folder.manifest.plan.ladder().is_some() {
        return Ok(LONGEST_LADDER_PROMPT);
    }
    let mut longest = 0;
    for task in folder.tasks()? {
        // With tools too, for a model may view all that the prompt would list.
        let request = Arc::new(task?).request();
        longest = longest.max(request.map_or(0, |request| request.prompt.bytes()));
    }
    Ok(longest)
}

/// Also gives how many of the `logged` answers count, for a ladder that was regraded may have left
/// some behind.
fn agenda<'a>(
    folder: &'a RunFolder,
    is_open: &'a dyn Fn(&Question) -> bool,
    logged: usize,
) -> Result<(Box<dyn Agenda + 'a>, usize)> {
    let Some(ladder) = folder.manifest.plan.ladder() else {
        return Ok((Box::new(Fixed::of(folder, is_open)?), logged));
    };
    let climb = Climb::resume(folder, ladder)?;
    let answered = climb.answered();
    Ok((Box::new(climb), answered))
}
