//! The audit: right answers in many spellings must pass, wrong ones must fail, and shortcuts must not pay.

mod mistakes;
mod restyles;
mod specimen;

use std::collections::BTreeMap;

use repobench_common::{Dice, Ending, Reason};
use repobench_patch::Format;
use repobench_syntax as syntax;
use serde::Serialize;
use specimen::Specimen;

use crate::generate::Generated;
use crate::generate::shortcuts::{self, Shortcut};
use crate::grade::{Comparer, grade_with};
use crate::{EchoLimits, Task, task};

/// A reply whose verdict is known in advance.
pub struct Probe {
    pub kind: &'static str,
    pub reply: String,
    /// The reasons that it may fail for; none if it must pass.
    pub fails_as: &'static [Reason],
    /// The file that it leaves different from the expected one, and that file's text.
    pub file: Option<(String, String)>,
    /// It makes edits of its own, which the echo limits do not allow for.
    lifts_limits: bool,
}

#[derive(Default, Serialize, Clone, Copy)]
pub struct Counts {
    pub replies: usize,
    pub false_passes: usize,
    pub false_failures: usize,
    pub wrong_reasons: usize,
}

#[derive(Default, Serialize)]
pub struct Audit {
    pub tasks: usize,
    #[serde(flatten)]
    pub total: Counts,
    pub must_pass: BTreeMap<&'static str, Counts>,
    pub must_fail: BTreeMap<&'static str, Counts>,
    pub shortcuts: BTreeMap<&'static str, Shortcut>,
    /// Each names its task.
    pub faults: Vec<String>,
}

impl Counts {
    fn add(&mut self, other: Self) {
        self.replies += other.replies;
        self.false_passes += other.false_passes;
        self.false_failures += other.false_failures;
        self.wrong_reasons += other.wrong_reasons;
    }
}

impl Audit {
    /// `observe` sees each probe and whether it passed.
    pub fn of(generated: &Generated, observe: impl FnMut(&Probe, bool)) -> Self {
        Self::with_comparer(
            generated,
            &|_, language, expected, actual| syntax::compare(language, expected, actual),
            observe,
        )
    }

    pub(super) fn with_comparer(
        generated: &Generated,
        compare: Comparer,
        mut observe: impl FnMut(&Probe, bool),
    ) -> Self {
        let task = &generated.task;
        let unlimited = Task {
            echo_limits: EchoLimits {
                block: usize::MAX,
                reply: usize::MAX,
            },
            ..task.clone()
        };
        let mut dice = Dice::keyed(&format!("audit {}", task.id));
        let changes = task::changes(&task.files, &task.expected);
        let specimen = Specimen::new(task, &changes, &mut dice);
        let mut probes = restyles::probes(&specimen, &mut dice);
        probes.extend(mistakes::probes(
            &specimen,
            &generated.stale_slices,
            &mut dice,
        ));
        let mut audit = Self {
            tasks: 1,
            ..Self::default()
        };
        for probe in probes {
            let verdict = grade_with(
                if probe.lifts_limits { &unlimited } else { task },
                &probe.reply,
                Ending::Stop,
                compare,
            );
            observe(&probe, verdict.passed);
            let must_pass = probe.fails_as.is_empty();
            let counts = Counts {
                replies: 1,
                false_passes: usize::from(!must_pass && verdict.passed),
                false_failures: usize::from(must_pass && !verdict.passed),
                wrong_reasons: usize::from(
                    !must_pass
                        && verdict
                            .reason
                            .is_some_and(|reason| !probe.fails_as.contains(&reason)),
                ),
            };
            if counts.false_passes + counts.false_failures + counts.wrong_reasons > 0 {
                let outcome = verdict
                    .reason
                    .map_or("passed".to_owned(), |reason| format!("failed as {reason}"));
                let detail = [verdict.detail, verdict.diff]
                    .map(Option::unwrap_or_default)
                    .join("\n");
                audit.faults.push(format!(
                    "{}: \"{}\" {outcome}. {}",
                    task.id,
                    probe.kind,
                    detail.trim()
                ));
            }
            audit.total.add(counts);
            (if must_pass {
                &mut audit.must_pass
            } else {
                &mut audit.must_fail
            })
            .entry(probe.kind)
            .or_default()
            .add(counts);
        }
        audit.shortcuts = shortcuts::try_all(generated, &changes, &mut dice);
        let passes = audit
            .shortcuts
            .iter()
            .filter(|(_, shortcut)| shortcut.passes > 0);
        audit.faults.extend(
            passes.map(|(name, _)| format!("{}: the shortcut \"{name}\" passes it.", task.id)),
        );
        audit
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.tasks += other.tasks;
        self.total.add(other.total);
        for (mine, theirs) in [
            (&mut self.must_pass, other.must_pass),
            (&mut self.must_fail, other.must_fail),
        ] {
            theirs
                .into_iter()
                .for_each(|(kind, counts)| mine.entry(kind).or_default().add(counts));
        }
        other
            .shortcuts
            .into_iter()
            .for_each(|(name, shortcut)| self.shortcuts.entry(name).or_default().add(shortcut));
        self.faults.extend(other.faults);
        self
    }

    /// Adds the faults that only show over many tasks.
    pub fn conclude(mut self) -> Self {
        let winners = self
            .shortcuts
            .iter()
            .filter(|(_, shortcut)| shortcut.beats_chance());
        self.faults.extend(winners.map(|(name, _)| {
            format!("The shortcut \"{name}\" finds targets more often than chance.")
        }));
        self
    }
}

fn is_quoted_in_full(format: Format) -> bool {
    !matches!(format, Format::Whole | Format::Selectors)
}
