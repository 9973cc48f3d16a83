//! Audits one task: grades each probe, and tries each shortcut.

use repobench_common::{Dice, Ending};

use super::mistakes::mistakes;
use super::probe::Probe;
use super::report::{Audit, Counts, ShortcutTally};
use super::right_answers::right_answers;
use super::specimen::Specimen;
use crate::generate::{Generated, Guess, try_shortcuts};
use crate::grade::{Comparer, Verdict, compare_trees, grade_with};
use crate::task::{EchoLimits, Task};

/// Unlike no limits at all, these still forbid giving a file whole.
const LIFTED_LIMITS: EchoLimits = EchoLimits {
    block: usize::MAX,
    reply: usize::MAX,
};

impl Audit {
    /// `observe` sees each probe and whether it passed.
    pub fn of(generated: &Generated, observe: impl FnMut(&Probe, bool)) -> Self {
        Self::with_comparer(generated, &compare_trees, observe)
    }

    pub(crate) fn with_comparer(
        generated: &Generated,
        compare: Comparer,
        mut observe: impl FnMut(&Probe, bool),
    ) -> Self {
        let task = &generated.task;
        let mut dice = Dice::keyed(&format!("audit {}", task.id));
        let changes = task.changes();
        let specimen = Specimen::new(task, &changes, &mut dice);
        let mut probes = right_answers(&specimen, &mut dice);
        probes.extend(mistakes(&specimen, &generated.stale_slices, &mut dice));
        let mut audit = Self {
            tasks: 1,
            ..Self::default()
        };
        for probe in probes {
            let verdict = grade_probe(task, &probe, compare);
            observe(&probe, verdict.passed);
            audit.record_verdict(&probe, &verdict);
        }
        audit.record_guesses(task, &try_shortcuts(generated, &changes, &mut dice));
        audit
    }

    fn record_verdict(&mut self, probe: &Probe, verdict: &Verdict) {
        let counts = count(probe, verdict);
        if counts.has_faults() {
            self.faults.push(describe_fault(probe, verdict));
        }
        self.total.add(counts);
        let by_kind = if probe.must_pass() {
            &mut self.must_pass
        } else {
            &mut self.must_fail
        };
        by_kind.entry(probe.kind).or_default().add(counts);
    }

    fn record_guesses(&mut self, task: &Task, guesses: &[Guess]) {
        for guess in guesses {
            self.shortcuts
                .insert(guess.solver, ShortcutTally::of(guess));
        }
        for (solver, tally) in &self.shortcuts {
            if tally.passes > 0 {
                let fault = format!("{}: the shortcut \"{solver}\" passes it.", task.id);
                self.faults.push(fault);
            }
        }
    }
}

fn grade_probe(task: &Task, probe: &Probe, compare: Comparer) -> Verdict {
    let mut goal = task.goal();
    if probe.lifts_limits && goal.echo_limits.is_some() {
        goal.echo_limits = Some(LIFTED_LIMITS);
    }
    grade_with(&goal, &probe.reply, Ending::Stop, compare)
}

fn count(probe: &Probe, verdict: &Verdict) -> Counts {
    let mut counts = Counts {
        replies: 1,
        ..Counts::default()
    };
    match verdict.reason {
        None if !probe.must_pass() => counts.false_passes = 1,
        Some(_) if probe.must_pass() => counts.false_failures = 1,
        Some(reason) if !probe.fails_as.contains(&reason) => counts.wrong_reasons = 1,
        _ => {}
    }
    counts
}

fn describe_fault(probe: &Probe, verdict: &Verdict) -> String {
    let outcome = match verdict.reason {
        Some(reason) => format!("failed as {reason}"),
        None => "passed".to_owned(),
    };
    let detail = verdict.detail.as_deref().unwrap_or_default();
    let diff = verdict.diff.as_deref().unwrap_or_default();
    let evidence = format!("{detail}\n{diff}");
    format!(
        "{}: \"{}\" {outcome}. {}",
        verdict.id,
        probe.kind,
        evidence.trim()
    )
}
