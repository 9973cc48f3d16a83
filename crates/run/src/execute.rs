//! Carries a run forward from wherever it stands: writes its tasks, then asks what is missing.

use anyhow::Result;
use repobench_model::{Model, block_on};

use crate::agenda::{Agenda, Fixed};
use crate::climb::Climb;
use crate::entry::{Graded, Question};
use crate::folder::RunFolder;
use crate::prepare::prepare;
use crate::progress::Progress;
use crate::scheduler::{Budget, Scheduler};
use crate::stop::Stop;

/// What holds for this attempt only.
#[derive(Default, Clone, Copy)]
pub struct Attempt {
    pub max_cost: Option<f64>,
    /// Asks again where the output limit or the context cut an answer short.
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
    let kept = folder.state(|_, graded| Ok(attempt.keeps(&graded)))?;
    let is_open = |question: &Question| kept.answer(question) != Some(&true);
    if folder.manifest.prepared.is_none() {
        prepare(folder, &is_open)?;
    }
    let mut stop = None;
    if let Some((model, settings)) = model.zip(folder.manifest.settings.as_ref()) {
        let done = kept.answers().iter().filter(|is_kept| **is_kept).count();
        let (mut agenda, done) = agenda(folder, &is_open, done)?;
        let total = folder.manifest.tasks() * folder.manifest.repeats as usize;
        if done < total {
            let budget = Budget {
                limit: attempt.max_cost,
                spent: kept.spent,
            };
            let progress = Progress::start(done, total, folder.manifest.quick);
            let scheduler = Scheduler::new(folder, model, settings, budget, progress);
            stop = block_on(scheduler.run(&mut *agenda))?;
        }
    }
    folder.sync()?;
    Ok(stop)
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
