//! A run read for reporting: the few facts of each task and of its latest answers.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use repobench_edit::reach::{ReachSlot, Slip};
use repobench_edit::{Selection, Slot};
use repobench_model::Usage;
use repobench_patch::Format;
use repobench_run::{Benchmark, Mode, Question, RunFolder, Task};
use serde::Serialize;

use crate::facets::Facets;
use crate::naming::plain_name;
use crate::outcome::{Outcome, score};
use crate::scoring::{Earning, headline_score};
use crate::statistics::Weighted;

/// Explaining a slip takes seconds in a long log, so only the page does it for all.
const MOST_STEPS_EXPLAINED: u32 = 256;
const MOST_FAILURES_EXPLAINED: usize = 40;

pub struct Results {
    pub folder: RunFolder,
    /// What the run is called wherever its score shows.
    pub name: String,
    pub tasks: Vec<Facets>,
    /// For each task, about how long its prompt is.
    pub prompt_bytes: Vec<usize>,
    /// By task, then repeat.
    pub outcomes: Vec<Outcome>,
    /// The provider's last fault on each question without an answer, in the same order.
    pub faults: Vec<String>,
    /// Of all that was paid for, replaced answers and failed attempts too; `None` if any has no
    /// known cost.
    pub cost: Option<f64>,
    /// The failed attempts that used tokens.
    pub wasted: Option<Waste>,
    /// For wrong replies to short reach tasks, by task and repeat: the one slip that explains each.
    pub slips: BTreeMap<(usize, u32), Slip>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Waste {
    pub attempts: usize,
    #[serde(flatten)]
    pub usage: Usage,
}

/// One seed asked once in one format: what a leaderboard calls a run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pass {
    pub seed: u64,
    pub repeat: u32,
    pub format: Format,
    pub edition: u32,
}

pub struct PassScore {
    pub pass: Pass,
    pub score: f64,
    pub is_standard: bool,
}

impl Results {
    pub fn load(path: &Path) -> Result<Self> {
        let folder = RunFolder::open(path)?;
        let mut results = Self {
            name: plain_name(&folder.manifest),
            folder,
            tasks: Vec::new(),
            prompt_bytes: Vec::new(),
            outcomes: Vec::new(),
            faults: Vec::new(),
            cost: None,
            wasted: None,
            slips: BTreeMap::new(),
        };
        results.read_tasks()?;
        if !results.tasks.is_empty() {
            results.read_log()?;
        }
        if results.benchmark() == Benchmark::Reach {
            results.keep_to_the_ladder();
            results.explain_slips()?;
        }
        Ok(results)
    }

    fn read_tasks(&mut self) -> Result<()> {
        for line in self.folder.task_lines()? {
            let line = line?;
            // The prompt is nearly all that stands before a task's files, or all of a row's task.
            let files = memchr::memmem::find(line.text.as_bytes(), b"\"files\":{");
            self.prompt_bytes.push(files.unwrap_or(line.text.len()));
            self.tasks.push(Facets::read(self.benchmark(), &line)?);
        }
        let expected = self.folder.manifest.tasks();
        let grows = self.folder.manifest.plan.ladder().is_some();
        ensure!(
            grows || self.tasks.len() == expected,
            "{} should hold {expected} tasks but has {}",
            self.folder.path.display(),
            self.tasks.len()
        );
        Ok(())
    }

    fn read_log(&mut self) -> Result<()> {
        let positions = Positions::of(&self.folder, &self.tasks);
        let state = self.folder.state(|question, graded| {
            let task = positions.of_task(question)?;
            Ok(Outcome::of(
                task,
                &self.tasks[task],
                question.repeat,
                graded,
            ))
        })?;
        let mut faults = BTreeMap::new();
        for (question, fault) in &state.faults {
            faults.insert(
                (positions.of_task(question)?, question.repeat),
                fault.clone(),
            );
        }
        self.faults = faults.into_values().collect();
        self.wasted = (state.wasted_attempts > 0).then_some(Waste {
            attempts: state.wasted_attempts,
            usage: state.wasted,
        });
        let has_cost =
            state.is_cost_known && (!state.answers().is_empty() || self.wasted.is_some());
        self.cost = has_cost.then_some(state.spent);
        self.outcomes = state.into_answers();
        self.outcomes
            .sort_unstable_by_key(|outcome| (outcome.task, outcome.repeat));
        Ok(())
    }

    /// Replays the ladder. After a verdict has changed, some answers are to tasks that it no
    /// longer leads to; they were paid for, and do not count.
    fn keep_to_the_ladder(&mut self) {
        let Some(ladder) = self.folder.manifest.plan.ladder() else {
            return;
        };
        let id = |outcome: &Outcome| self.tasks[outcome.task].id();
        let verdicts: HashMap<&str, bool> = self
            .outcomes
            .iter()
            .map(|outcome| (id(outcome), outcome.passed))
            .collect();
        let slots = ladder.slots(|slot| verdicts.get(slot.id().as_str()).copied());
        let path: HashSet<String> = slots.iter().map(ReachSlot::id).collect();
        self.outcomes.retain(|outcome| path.contains(id(outcome)));
    }

    fn explain_slips(&mut self) -> Result<()> {
        let state = self.folder.whole_state()?;
        let mut tried = 0;
        for (position, task) in self.folder.tasks()?.enumerate() {
            let Task::Reach(task) = task? else { continue };
            for question in self.folder.questions(&task.id) {
                if let Some(graded) = state.answer(&question)
                    && !graded.verdict.passed()
                    && task.steps <= MOST_STEPS_EXPLAINED
                    && tried < MOST_FAILURES_EXPLAINED
                {
                    tried += 1;
                    let slip = task.explain(&graded.answer.reply);
                    self.slips
                        .extend(slip.map(|slip| ((position, question.repeat), slip)));
                }
            }
        }
        Ok(())
    }

    pub fn benchmark(&self) -> Benchmark {
        self.folder.manifest.plan.benchmark()
    }

    /// Completion with and without retrieval asks for the same lines.
    pub fn question(&self) -> Benchmark {
        match self.benchmark() {
            Benchmark::Pipeline => Benchmark::Complete,
            other => other,
        }
    }

    pub fn mode(&self) -> Mode {
        self.folder.manifest.setup.mode
    }

    pub fn has_our_prompt(&self) -> bool {
        self.folder.manifest.setup.system_prompt.is_none()
    }

    /// A task's facets, without a format that the mode does not use.
    pub fn facets_of(&self, task: &Facets) -> Vec<(&'static str, String)> {
        let mut facets = task.named();
        facets.retain(|(name, _)| *name != "format" || self.mode().has_format());
        facets
    }

    /// The answers that the run consists of.
    pub fn expected(&self) -> usize {
        self.folder.manifest.tasks() * self.folder.manifest.repeats as usize
    }

    pub fn is_complete(&self) -> bool {
        self.folder.manifest.prepared.is_some() && self.outcomes.len() == self.expected()
    }

    /// Whether its round has yet to reveal the answers.
    pub fn is_sealed(&self) -> bool {
        self.outcomes.iter().any(Outcome::is_sealed)
    }

    pub fn has_score(&self) -> bool {
        self.is_complete() && !self.outcomes.is_empty() && !self.is_sealed()
    }

    /// Why it cannot be ranked, to follow its path in a sentence.
    pub fn lack_of_score(&self) -> Option<String> {
        let path = self.folder.path.display();
        if !self.is_complete() {
            return Some(format!("is incomplete. {}", self.folder.how_to_finish()));
        }
        self.is_sealed().then(|| {
            format!("is sealed. After its round's deadline, `repobench regrade {path}` grades it")
        })
    }

    pub(crate) fn score_of<'a>(&self, outcomes: impl IntoIterator<Item = &'a Outcome>) -> f64 {
        let earning = |outcome: &Outcome| Earning {
            share: outcome.share,
            line: self.tasks[outcome.task]
                .line()
                .map(|task| (task.setting, task.rules)),
        };
        headline_score(&Vec::from_iter(outcomes.into_iter().map(earning)))
    }

    /// The outcomes that have a key, by that key.
    pub fn grouped<K: Ord>(
        &self,
        key: impl Fn(&Facets, &Outcome) -> Option<K>,
    ) -> BTreeMap<K, Vec<&Outcome>> {
        let mut groups: BTreeMap<K, Vec<&Outcome>> = BTreeMap::new();
        for outcome in &self.outcomes {
            if let Some(key) = key(&self.tasks[outcome.task], outcome) {
                groups.entry(key).or_default().push(outcome);
            }
        }
        groups
    }

    pub fn score_of_each_repeat(&self) -> impl Iterator<Item = f64> {
        let repeats = self.grouped(|_, outcome| Some(outcome.repeat));
        repeats
            .into_values()
            .map(|outcomes| self.score_of(outcomes))
    }

    /// Each task's mean value over its repeats.
    pub fn by_task(&self) -> impl Iterator<Item = (&Facets, Weighted)> {
        self.outcomes
            .chunk_by(|a, b| a.task == b.task)
            .map(|repeats| {
                let mean = Weighted {
                    value: score(repeats) / 100.0,
                    weight: repeats[0].weight(),
                };
                (&self.tasks[repeats[0].task], mean)
            })
    }

    pub fn passes(&self) -> Vec<PassScore> {
        let groups = self.grouped(|task, outcome| Pass::of(task, outcome.repeat));
        let scored = groups.into_iter().map(|(pass, outcomes)| PassScore {
            pass,
            is_standard: self.is_standard(pass, &outcomes),
            score: score(outcomes),
        });
        scored.collect()
    }

    fn is_standard(&self, pass: Pass, outcomes: &[&Outcome]) -> bool {
        let slots = Selection::standard(pass.format).slots(pass.seed);
        let mut standard: Vec<String> = slots.iter().map(Slot::id).collect();
        let mut generated: Vec<&str> = outcomes
            .iter()
            .filter_map(|outcome| self.tasks[outcome.task].edit())
            .filter(|task| task.source.is_none())
            .map(|task| &*task.id)
            .collect();
        standard.sort_unstable();
        generated.sort_unstable();
        generated == standard && self.has_our_prompt()
    }
}

impl Pass {
    /// `None` for a task of another benchmark than `edit`.
    pub fn of(task: &Facets, repeat: u32) -> Option<Self> {
        let task = task.edit()?;
        Some(Self {
            seed: task.seed,
            repeat,
            format: task.format,
            edition: task.edition,
        })
    }
}

/// Finds the task that a line of the log is about.
struct Positions<'a> {
    folder: &'a RunFolder,
    by_id: HashMap<&'a str, usize>,
}

impl<'a> Positions<'a> {
    fn of(folder: &'a RunFolder, tasks: &'a [Facets]) -> Self {
        Self {
            folder,
            by_id: tasks.iter().map(Facets::id).zip(0..).collect(),
        }
    }

    fn of_task(&self, Question { id, repeat }: &Question) -> Result<usize> {
        let position = self.by_id.get(id.as_str()).copied();
        position
            .filter(|_| *repeat < self.folder.manifest.repeats)
            .with_context(|| {
                let path = self.folder.path.display();
                format!("the log of {path} answers {id}, which is not one of its tasks")
            })
    }
}
