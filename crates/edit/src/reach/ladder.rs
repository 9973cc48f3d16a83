//! The adaptive ladder: which task comes next, given the verdicts so far.
//!
//! Each family climbs on its own. A task's rung depends on a fixed prefix of the family's earlier
//! verdicts and never on the latest few, so several tasks can be in flight and the order in which
//! they are answered changes nothing. Only `+`, `*` and `/` are used, which give the same bits on
//! every machine.

use repobench_patch::Format;
use repobench_syntax::Language;
use serde::{Deserialize, Serialize};

use super::family::{FAMILIES, ReachFamily};
use super::selection::{MAX_STEPS, ReachSlot, dealt_language};
use crate::task::{LANGUAGES, distinct_or};

pub const DEFAULT_TASKS: u32 = 72;
/// A rung is the base-2 logarithm of its steps.
const TOP_RUNG: i32 = MAX_STEPS.ilog2() as i32;
/// An edge lies halfway from this rung to the next. It is looked for a little beyond both ends.
const EDGES: std::ops::RangeInclusive<i32> = -3..=TOP_RUNG + 2;
/// How much likelier a failure is taken to be, against a pass, half a rung up.
const ODDS_A_HALF_RUNG: f64 = 1.7;
const IN_FLIGHT_AT_START: usize = 6;
/// Once the edge is roughly known, one more verdict changes little, and more can be in flight.
const TASKS_FOR_ONE_MORE_IN_FLIGHT: usize = 8;

/// Long tasks are dear, so none is asked far above the best pass.
const RUNGS_ABOVE_BEST_PASS: i32 = 3;
const RUNGS_FOR_EACH_IN_FLIGHT: i32 = 2;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ladder {
    seed: u64,
    families: Vec<ReachFamily>,
    languages: Vec<Language>,
    format: Format,
    tasks: u32,
}

/// A rung that was asked, and whether it passed, once that is known.
#[derive(Clone, Copy)]
struct Trial {
    rung: i32,
    passed: Option<bool>,
}

impl Ladder {
    /// An empty list means all.
    pub fn new(
        seed: u64,
        families: &[ReachFamily],
        languages: &[Language],
        format: Format,
        tasks: u32,
    ) -> Self {
        let mut families = distinct_or(families, &FAMILIES);
        families.sort_unstable();
        Self {
            seed,
            families,
            languages: distinct_or(languages, &LANGUAGES),
            format,
            tasks,
        }
    }

    pub fn tasks(&self) -> usize {
        self.tasks as usize
    }

    pub fn families(&self) -> &[ReachFamily] {
        &self.families
    }

    /// Whether a record that was read from a file can be climbed.
    pub fn is_sound(&self) -> bool {
        !self.families.is_empty() && !self.languages.is_empty()
    }

    /// Whether it is the ladder that `run reach` climbs by default, or a longer one.
    pub fn is_standard(&self) -> bool {
        self.families == FAMILIES && self.languages == LANGUAGES && self.tasks >= DEFAULT_TASKS
    }

    /// Every task that these verdicts settle, answered or not, the families in turn.
    pub fn slots(&self, mut passed: impl FnMut(&ReachSlot) -> Option<bool>) -> Vec<ReachSlot> {
        let mut slots = Vec::new();
        for (position, &family) in self.families.iter().enumerate() {
            let tasks = (self.tasks() + self.families.len() - 1 - position) / self.families.len();
            slots.extend(self.climb(family, tasks, &mut passed));
        }
        slots.sort_by_key(|slot| slot.draw);
        slots
    }

    fn climb(
        &self,
        family: ReachFamily,
        tasks: usize,
        passed: &mut impl FnMut(&ReachSlot) -> Option<bool>,
    ) -> Vec<ReachSlot> {
        let mut belief = Belief::new();
        let mut trials: Vec<Trial> = Vec::new();
        let mut slots = Vec::new();
        for draw in 0..tasks {
            while belief.verdicts + self.unawaited(draw) < draw {
                let Trial {
                    rung,
                    passed: Some(passed),
                } = trials[belief.verdicts]
                else {
                    return slots;
                };
                belief.learn(rung, passed);
            }
            let rung = belief.next_rung(draw);
            let slot = ReachSlot {
                seed: self.seed,
                family,
                language: dealt_language(self.seed, family, &self.languages, draw),
                format: self.format,
                steps: 1 << rung,
                draw: draw as u32,
            };
            trials.push(Trial {
                rung,
                passed: passed(&slot),
            });
            slots.push(slot);
        }
        slots
    }

    /// How many of the tasks just before this one it does not wait for.
    fn unawaited(&self, draw: usize) -> usize {
        IN_FLIGHT_AT_START.div_ceil(self.families.len()) - 1 + draw / TASKS_FOR_ONE_MORE_IN_FLIGHT
    }
}

/// How likely each edge is to be the place at which half the tasks pass.
struct Belief {
    weights: Vec<f64>,
    verdicts: usize,
    best_pass: i32,
}

impl Belief {
    fn new() -> Self {
        let edges = EDGES.count();
        Self {
            weights: vec![1.0 / edges as f64; edges],
            verdicts: 0,
            best_pass: -1,
        }
    }

    fn learn(&mut self, rung: i32, passed: bool) {
        for (edge, weight) in EDGES.zip(&mut self.weights) {
            let half_rungs_above = 2 * (rung - edge) - 1;
            *weight /= 1.0
                + odds(if passed {
                    half_rungs_above
                } else {
                    -half_rungs_above
                });
        }
        let total: f64 = self.weights.iter().sum();
        for weight in &mut self.weights {
            *weight /= total;
        }
        self.verdicts += 1;
        if passed {
            self.best_pass = self.best_pass.max(rung);
        }
    }

    fn next_rung(&self, draw: usize) -> i32 {
        let in_flight = (draw - self.verdicts) as i32;
        let ceiling = self.best_pass + RUNGS_ABOVE_BEST_PASS + RUNGS_FOR_EACH_IN_FLIGHT * in_flight;
        // Asking just below the edge and just above it, in turn, pins it between the two.
        let aim = self.median_edge() + (draw % 2) as i32;
        aim.min(ceiling).clamp(0, TOP_RUNG)
    }

    fn median_edge(&self) -> i32 {
        let mut below = 0.0;
        for (edge, weight) in EDGES.zip(&self.weights) {
            below += weight;
            if below >= 0.5 {
                return edge;
            }
        }
        *EDGES.end()
    }
}

/// Not `powi`, whose last bit may differ between platforms.
fn odds(half_rungs: i32) -> f64 {
    let power = (0..half_rungs.abs()).fold(1.0, |power, _| power * ODDS_A_HALF_RUNG);
    if half_rungs < 0 { 1.0 / power } else { power }
}
