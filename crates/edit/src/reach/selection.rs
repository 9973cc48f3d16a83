//! Which tasks a seed stands for.

use repobench_common::Dice;
use repobench_common::names::deserialize_list;
use repobench_patch::Format;
use repobench_syntax::Language;
use serde::{Deserialize, Serialize};

use super::family::{FAMILIES, ReachFamily};
use crate::task::{LANGUAGES, distinct_or};

pub const MAX_STEPS: u32 = 16_384;

/// A choice of reach tasks at fixed rungs. An empty list, but for `steps`, means the default.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ReachSelection {
    /// Each task is made at every length listed, from 1 to 16,384.
    pub steps: Vec<u32>,
    /// By default, all three.
    #[serde(deserialize_with = "deserialize_list")]
    pub families: Vec<ReachFamily>,
    /// Each task is made in every language listed. By default, in one, which the seed deals.
    #[serde(deserialize_with = "deserialize_list")]
    pub languages: Vec<Language>,
    /// Each task is asked in every format listed. By default, in `xml`.
    #[serde(deserialize_with = "deserialize_list")]
    pub formats: Vec<Format>,
}

/// What names one task.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct ReachSlot {
    pub seed: u64,
    pub family: ReachFamily,
    pub language: Language,
    pub format: Format,
    pub steps: u32,
    pub draw: u32,
}

impl ReachSelection {
    #[doc(hidden)]
    pub fn check(&self) -> Result<(), String> {
        match self
            .steps
            .iter()
            .find(|steps| !(1..=MAX_STEPS).contains(steps))
        {
            Some(steps) => Err(format!("{steps} steps are not from 1 to {MAX_STEPS}")),
            None if self.steps.is_empty() => Err("`steps` lists no number".to_owned()),
            None => Ok(()),
        }
    }

    #[doc(hidden)]
    pub fn slots(&self, seed: u64) -> Vec<ReachSlot> {
        let mut slots = Vec::new();
        for steps in distinct_or(&self.steps, &[]) {
            for family in distinct_or(&self.families, &FAMILIES) {
                let dealt = dealt_language(seed, family, &LANGUAGES, steps.ilog2() as usize);
                for language in distinct_or(&self.languages, &[dealt]) {
                    for format in distinct_or(&self.formats, &[Format::Xml]) {
                        slots.push(ReachSlot {
                            seed,
                            family,
                            language,
                            format,
                            steps,
                            draw: 0,
                        });
                    }
                }
            }
        }
        slots
    }
}

/// Deals the languages out in turn, in an order that the seed and the family set.
pub fn dealt_language(seed: u64, family: ReachFamily, among: &[Language], turn: usize) -> Language {
    let order = Dice::keyed(&format!("reach languages {seed} {family}")).shuffled(among);
    *order[turn % order.len()]
}

impl ReachSlot {
    pub fn id(&self) -> String {
        let Self {
            seed,
            family,
            language,
            format,
            steps,
            draw,
        } = self;
        format!("s{seed}-{family}-{steps}-{language}-d{draw}-{format}")
    }

    /// The format is left out, so that all formats get the same files and log.
    pub(super) fn dice(&self, purpose: &str) -> Dice {
        let Self {
            seed,
            family,
            language,
            steps,
            draw,
            ..
        } = self;
        Dice::keyed(&format!(
            "reach {seed} {family} {language} {steps} {draw} {purpose}"
        ))
    }
}
