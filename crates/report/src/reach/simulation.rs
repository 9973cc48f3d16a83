//! The ladder and the fit together, on models whose reach is known.
//!
//! `cargo test simulation -- --include-ignored --nocapture` prints the tables of the manual.

use std::collections::BTreeMap;

use rayon::prelude::*;
use repobench_common::Dice;
use repobench_edit::reach::{Ladder, ReachFamily, ReachSlot};
use repobench_patch::Format;

use super::fit::{Curve, Reach, Tally};

const SEEDS: u64 = 200;
const FLAT_SLOPE: f64 = 0.6;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Shape {
    /// Every step is as likely to slip.
    Slipping,
    Flat,
}

#[derive(Debug, Clone, Copy)]
struct Scenario {
    shape: Shape,
    /// How many times further each family reaches than the one before.
    families_apart: f64,
    tasks: u32,
}

impl Scenario {
    /// From 16 to 512, so that no figure rests on a reach that happens to lie on a rung.
    fn reach_of(seed: u64) -> f64 {
        (4.0 + 5.0 * seed as f64 / SEEDS as f64).exp2()
    }

    fn chance(self, slot: &ReachSlot, reach: f64) -> f64 {
        let own = reach * self.families_apart.powi(slot.family as i32 - 1);
        let multiple = f64::from(slot.steps) / own;
        match self.shape {
            Shape::Slipping => 0.5f64.powf(multiple),
            Shape::Flat => 1.0 / (1.0 + (FLAT_SLOPE * multiple.log2()).exp()),
        }
    }

    fn measure(self, seed: u64, model: &str, reach: f64) -> Reach {
        let mut dice = Dice::keyed(&format!("{self:?} {seed} {model}"));
        let mut tallies: BTreeMap<ReachFamily, BTreeMap<u32, Tally>> = BTreeMap::new();
        Ladder::new(seed, &[], &[], Format::Xml, self.tasks).slots(|slot| {
            let passed = (dice.below(1_000_000) as f64) < 1e6 * self.chance(slot, reach);
            let rung = tallies.entry(slot.family).or_default().entry(slot.steps);
            let tally = rung.or_insert(Tally {
                steps: slot.steps,
                asked: 0,
                passed: 0,
            });
            tally.asked += 1;
            tally.passed += usize::from(passed);
            Some(passed)
        });
        let fit = |rungs: BTreeMap<_, _>| Curve::fit(&Vec::from_iter(rungs.into_values())).unwrap();
        let curves: Vec<Curve> = tallies.into_values().map(fit).collect();
        Reach::overall(&Vec::from_iter(curves.iter().map(|curve| &curve.reach))).unwrap()
    }

    fn percent(holds: impl Fn(u64) -> bool + Sync) -> f64 {
        100.0
            * (0..SEEDS)
                .into_par_iter()
                .filter(|&seed| holds(seed))
                .count() as f64
            / SEEDS as f64
    }

    fn covered(self) -> f64 {
        Self::percent(|seed| {
            self.measure(seed, "a", Self::reach_of(seed))
                .may_be(Self::reach_of(seed))
        })
    }

    fn ratio(self, seed: u64, multiple: f64) -> Reach {
        let reach = Self::reach_of(seed);
        self.measure(seed, "b", multiple * reach)
            .over(&self.measure(seed, "a", reach))
    }

    fn equals_called_different(self) -> f64 {
        Self::percent(|seed| !self.ratio(seed, 1.0).may_be(1.0))
    }

    fn called_better(self, multiple: f64) -> f64 {
        Self::percent(|seed| self.ratio(seed, multiple).interval()[0].is_some_and(|low| low > 1.0))
    }
}

#[test]
#[ignore = "takes a minute"]
fn intervals_hold_and_differences_are_found() {
    println!("| curve | families apart | tasks | covered | equals differ | 3 times is better |");
    for shape in [Shape::Slipping, Shape::Flat] {
        for (families_apart, tasks) in [(1.0, 72), (4.0, 72), (1.0, 144), (4.0, 144)] {
            let scenario = Scenario {
                shape,
                families_apart,
                tasks,
            };
            let covered = scenario.covered();
            let alarms = scenario.equals_called_different();
            let found = scenario.called_better(3.0);
            println!("| {shape:?} | {families_apart} | {tasks} | {covered} | {alarms} | {found} |");
            if shape == Shape::Slipping {
                assert!(covered >= 90.0, "{scenario:?}");
                assert!(alarms <= 7.0, "{scenario:?}");
                assert!(
                    found >= if tasks == 72 { 75.0 } else { 90.0 },
                    "{scenario:?}"
                );
            }
        }
    }
}

#[test]
#[ignore = "takes a minute"]
fn a_smaller_difference_needs_more_tasks() {
    println!("| times the reach | tasks | called better |");
    for (multiple, tasks) in [(4.0, 48), (3.0, 72), (2.0, 144), (1.5, 384), (1.25, 1_200)] {
        let scenario = Scenario {
            shape: Shape::Slipping,
            families_apart: 1.0,
            tasks,
        };
        let found = scenario.called_better(multiple);
        println!("| {multiple} | {tasks} | {found} |");
        assert!(found >= 75.0, "{multiple} times, {scenario:?}");
    }
}
