//! The audit of reach: right replies pass, wrong ones fail, and every step is needed.

use std::collections::BTreeMap;

use repobench_common::{Dice, Ending};
use repobench_patch::Format;
use repobench_patch::internal::fence_for;
use serde::Serialize;

use super::draw::reply_that_makes;
use super::family::ReachFamily;
use super::script::{Files, Reading, Script};
use super::selection::ReachSlot;
use super::task::ReachTask;

pub const AUDITED_STEPS: [u32; 4] = [1, 16, 64, 2_048];
/// Of a longer log, a sample of this many steps is left out in turn.
const MOST_STEPS_TRIED: usize = 128;
/// Of those, how many also go through the grader.
const MOST_SLIPS_GRADED: usize = 4;
const LEAST_SHARE_NEEDED: f64 = 0.95;
const MOST_SHARE_OF_SHORTCUT: f64 = 0.05;
/// A shorter log has too few steps to skip any.
const LEAST_STEPS_WITHOUT_SHORTCUT: u32 = 16;

#[derive(Default, Serialize)]
pub struct Audit {
    pub tasks: usize,
    pub replies: usize,
    pub false_passes: usize,
    pub false_failures: usize,
    pub rungs: Vec<AuditedRung>,
    pub faults: Vec<String>,
}

#[derive(Serialize)]
pub struct AuditedRung {
    pub family: ReachFamily,
    pub steps: u32,
    pub tasks: usize,
    /// Steps that were left out, one at a time.
    pub left_out: usize,
    /// Those that the result was different without.
    pub needed: usize,
    /// How many tasks each shortcut passed.
    pub shortcuts: BTreeMap<&'static str, usize>,
}

impl Audit {
    pub fn of(slot: &ReachSlot) -> Self {
        let script = slot.script();
        let mut trial = Trial {
            task: slot.task_of(&*script),
            script,
            audit: Self::default(),
        };
        trial.try_right_replies();
        let tried = trial.sample_of_steps(&mut slot.dice("audit"));
        let rung = AuditedRung {
            family: slot.family,
            steps: slot.steps,
            tasks: 1,
            left_out: tried.len(),
            needed: trial.count_needed(&tried),
            shortcuts: trial.try_shortcuts(),
        };
        Self {
            tasks: 1,
            rungs: vec![rung],
            ..trial.audit
        }
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.tasks += other.tasks;
        self.replies += other.replies;
        self.false_passes += other.false_passes;
        self.false_failures += other.false_failures;
        self.faults.extend(other.faults);
        for rung in other.rungs {
            match self
                .rungs
                .binary_search_by_key(&rung.key(), AuditedRung::key)
            {
                Ok(at) => self.rungs[at].add(rung),
                Err(at) => self.rungs.insert(at, rung),
            }
        }
        self
    }

    /// Adds the faults that only show in all tasks together.
    pub fn conclude(mut self) -> Self {
        let judged = self
            .rungs
            .iter()
            .filter(|rung| rung.steps >= LEAST_STEPS_WITHOUT_SHORTCUT);
        self.faults.extend(judged.flat_map(AuditedRung::faults));
        self
    }
}

impl AuditedRung {
    fn key(&self) -> (ReachFamily, u32) {
        (self.family, self.steps)
    }

    fn add(&mut self, other: Self) {
        self.tasks += other.tasks;
        self.left_out += other.left_out;
        self.needed += other.needed;
        for (name, passes) in other.shortcuts {
            *self.shortcuts.entry(name).or_default() += passes;
        }
    }

    fn faults(&self) -> Vec<String> {
        let Self {
            family,
            steps,
            tasks,
            left_out,
            needed,
            ..
        } = *self;
        let mut faults = Vec::new();
        if (needed as f64) < LEAST_SHARE_NEEDED * left_out as f64 {
            faults.push(format!(
                "{family}, {steps} steps: only {needed} of {left_out} are needed"
            ));
        }
        for (name, &passes) in &self.shortcuts {
            if passes as f64 >= MOST_SHARE_OF_SHORTCUT * tasks as f64 {
                faults.push(format!(
                    "{family}, {steps} steps: {name} passes {passes} of {tasks}"
                ));
            }
        }
        faults
    }
}

struct Trial {
    task: ReachTask,
    script: Box<dyn Script>,
    audit: Audit,
}

impl Trial {
    /// Grades a reply, notes a wrong verdict, and says whether it passed.
    fn judge(&mut self, kind: &str, reply: &str, is_right: bool) -> bool {
        let verdict = self.task.grade(reply, Ending::Stop);
        self.audit.replies += 1;
        if verdict.passed != is_right {
            self.audit.false_passes += usize::from(verdict.passed);
            self.audit.false_failures += usize::from(is_right);
            let what = verdict.detail.unwrap_or_else(|| "It passed.".to_owned());
            self.audit
                .faults
                .push(format!("{}: {kind} is misjudged. {what}", self.task.id));
        }
        verdict.passed
    }

    fn is_right(&self, result: &Files) -> bool {
        let right = |path| {
            self.task
                .expected
                .get(path)
                .unwrap_or_else(|| &self.task.files[path])
        };
        result.iter().all(|(path, text)| text == right(path))
    }

    fn judge_result(&mut self, kind: &str, result: &Files) -> bool {
        let reply = reply_that_makes(self.task.format, &self.task.files, result);
        self.judge(kind, &reply, self.is_right(result))
    }

    fn try_right_replies(&mut self) {
        let solution = self.task.solution.clone();
        self.judge("the reference", &solution, true);
        self.judge(
            "the reference with CRLF",
            &solution.replace('\n', "\r\n"),
            true,
        );
        self.judge(
            "the reference in prose",
            &format!("I followed the log.\n\n{solution}\nDone."),
            true,
        );
        let spaced = self
            .task
            .expected
            .iter()
            .map(|(path, text)| (path.clone(), respaced(text)));
        let spaced: Files = spaced.collect();
        let reply = reply_that_makes(self.task.format, &self.task.files, &spaced);
        self.judge("other spacing", &reply, true);
        if let Some(reply) = given_whole(self.task.format, &self.task.expected) {
            self.judge("files given whole", &reply, true);
        }
    }

    fn sample_of_steps(&self, dice: &mut Dice) -> Vec<usize> {
        let log = self.script.log();
        dice.sample(
            (0..log.len()).filter(|&at| log[at].is_step),
            MOST_STEPS_TRIED,
        )
    }

    fn with_slip(&self, slipped: usize, misreading: Reading) -> Files {
        self.script.replay(&|at| {
            if at == slipped {
                misreading
            } else {
                Reading::Right
            }
        })
    }

    fn count_needed(&mut self, steps: &[usize]) -> usize {
        for &step in steps.iter().take(MOST_SLIPS_GRADED) {
            self.judge_result("a step left out", &self.with_slip(step, Reading::LeftOut));
            self.judge_result(
                "a step one place off",
                &self.with_slip(step, Reading::OnePlaceLower),
            );
        }
        let is_needed = |step: &&usize| !self.is_right(&self.with_slip(**step, Reading::LeftOut));
        steps.iter().filter(is_needed).count()
    }

    fn try_shortcuts(&mut self) -> BTreeMap<&'static str, usize> {
        let log = self.script.log();
        let symbol = self.commonest_symbol();
        let results = [
            ("last-half", self.with_only(|at| at >= log.len() / 2)),
            ("one-symbol", self.with_only(|at| log[at].symbol == symbol)),
            ("unchanged", self.with_only(|_| false)),
        ];
        let passes = results.map(|(name, result)| (name, self.judge_result(name, &result).into()));
        BTreeMap::from(passes)
    }

    fn with_only(&self, is_done: impl Fn(usize) -> bool) -> Files {
        self.script.replay(&|at| {
            if is_done(at) {
                Reading::Right
            } else {
                Reading::LeftOut
            }
        })
    }

    fn commonest_symbol(&self) -> &str {
        let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
        for entry in self.script.log() {
            *counts.entry(&entry.symbol).or_default() += 1;
        }
        counts
            .into_iter()
            .max_by_key(|(_, count)| *count)
            .map_or("", |(symbol, _)| symbol)
    }
}

/// The same tokens, with the spacing that people vary.
fn respaced(text: &str) -> String {
    text.replace(" += ", "+=")
        .replace(", ", ",")
        .replace("  # ", " # ")
        .replace("  // OPS", " // OPS")
}

/// The files in the way that the prompt offers for giving one whole.
fn given_whole(format: Format, files: &Files) -> Option<String> {
    let file = |(path, text): (&String, &String)| match format {
        Format::Xml | Format::Selectors => Some(format!(
            "<file path=\"{path}\" action=\"rewrite\">\n<change>\n<content>\n\
             ===\n{text}===\n</content>\n</change>\n</file>\n"
        )),
        Format::Whole => Some(format!("{path}\n{0}\n{text}{0}\n", fence_for(text))),
        _ => None,
    };
    files.iter().map(file).collect()
}
