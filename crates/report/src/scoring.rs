//! A run's score from its verdicts. Reports, the local leaderboard and the server all call this.

use std::collections::BTreeMap;

use repobench_common::round;
use repobench_completion::metrics::{Scores, Similarity, Tally};
use repobench_completion::{Rules, Setting};
use repobench_run::{Task, Verdict};

use crate::statistics::{Weighted, weighted_mean};

/// What one answer earned.
#[derive(Clone, Copy)]
pub struct Earning {
    pub share: Weighted,
    /// Of a completion, whose settings are rounded one by one.
    pub line: Option<(Setting, Rules)>,
}

impl Earning {
    pub fn of(task: &Task, verdict: &Verdict) -> Self {
        Self {
            share: Weighted::of(verdict),
            line: match task {
                Task::Line(task) => Some((task.setting, task.rules)),
                _ => None,
            },
        }
    }
}

/// Points out of 100, Exact Match or acc@1.
pub fn headline_score(earnings: &[Earning]) -> f64 {
    match earnings.first().and_then(|first| first.line) {
        Some((_, rules)) => exact_match(earnings, rules),
        None => {
            let shares = Vec::from_iter(earnings.iter().map(|earning| earning.share));
            round(100.0 * weighted_mean(&shares), 2)
        }
    }
}

fn exact_match(earnings: &[Earning], rules: Rules) -> f64 {
    let mut by_setting: BTreeMap<String, Tally> = BTreeMap::new();
    for Earning { share, line } in earnings {
        if let Some((setting, _)) = line {
            let tally = by_setting.entry(setting.to_string()).or_default();
            tally.add(&Tally::of_match(share.value == 1.0));
        }
    }
    Scores::of(&by_setting, Similarity::default_of(rules), rules)
        .overall
        .em
}
