//! Which tasks a seed stands for.

use repobench_common::Dice;
use repobench_common::names::deserialize_list;
use repobench_patch::Format;
use repobench_syntax::Language;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::difficulty::Difficulty;
use super::edition::{FAMILIES, LANGUAGES};
use super::family::Family;
use super::slot::Slot;

pub const MAX_SCALE: u32 = 32;

/// A choice of tasks. An empty list means the default, and the default of all is the standard run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Selection {
    /// By default, all ten.
    #[serde(deserialize_with = "deserialize_list")]
    pub families: Vec<Family>,
    /// Each task is made in every language listed. By default, in one, spread evenly by the seed.
    #[serde(deserialize_with = "deserialize_list")]
    pub languages: Vec<Language>,
    /// By default, all three.
    #[serde(deserialize_with = "deserialize_list")]
    pub difficulties: Vec<Difficulty>,
    /// Each task is asked in every format listed. By default, in `xml`.
    #[serde(deserialize_with = "deserialize_list")]
    pub formats: Vec<Format>,
    /// Each task is made at every scale listed. By default, at 1.
    pub scales: Vec<u32>,
}

impl Selection {
    #[doc(hidden)]
    pub fn standard(format: Format) -> Self {
        Self {
            formats: vec![format],
            ..Self::default()
        }
    }

    #[doc(hidden)]
    pub fn slots(&self, seed: u64) -> Vec<Slot> {
        let deal = LanguageDeal::new(seed);
        let scales = distinct_or(&self.scales, &[1]);
        let formats = distinct_or(&self.formats, &[Format::Xml]);
        let mut slots = Vec::new();
        for difficulty in distinct_or(&self.difficulties, Difficulty::VARIANTS) {
            for family in distinct_or(&self.families, &FAMILIES) {
                let dealt = deal.language(difficulty, family);
                for language in distinct_or(&self.languages, &[dealt]) {
                    for &scale in &scales {
                        slots.extend(formats.iter().map(|&format| Slot {
                            seed,
                            family,
                            language,
                            difficulty,
                            format,
                            scale,
                        }));
                    }
                }
            }
        }
        slots
    }
}

/// Dealing the languages out in turn gives each five tasks, and each family three languages.
struct LanguageDeal {
    languages: Vec<Language>,
    families: Vec<Family>,
}

impl LanguageDeal {
    fn new(seed: u64) -> Self {
        let mut dice = Dice::keyed(&format!("languages {seed}"));
        Self {
            languages: dice.shuffled(LANGUAGES),
            families: dice.shuffled(FAMILIES),
        }
    }

    fn language(&self, difficulty: Difficulty, family: Family) -> Language {
        let seat = self.families.iter().position(|&seated| seated == family);
        let turn = difficulty as usize * self.families.len() + seat.unwrap_or(0);
        self.languages[turn % self.languages.len()]
    }
}

/// The chosen items without repeats, or the default if there are none.
pub fn distinct_or<T: Copy + PartialEq>(chosen: &[T], default: &[T]) -> Vec<T> {
    if chosen.is_empty() {
        return default.to_vec();
    }
    let mut distinct = Vec::new();
    for &item in chosen {
        if !distinct.contains(&item) {
            distinct.push(item);
        }
    }
    distinct
}
