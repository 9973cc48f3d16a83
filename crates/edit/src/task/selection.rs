//! Which tasks a seed stands for.

use repobench_common::Dice;
use repobench_common::names::deserialize_list;
use repobench_patch::Format;
use repobench_syntax::Language;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::{Difficulty, Family};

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

/// What names one task.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Slot {
    pub seed: u64,
    pub family: Family,
    pub language: Language,
    pub difficulty: Difficulty,
    pub format: Format,
    pub scale: u32,
}

fn or_default<T: Copy + PartialEq>(chosen: &[T], default: &[T]) -> Vec<T> {
    let items = if chosen.is_empty() { default } else { chosen };
    (0..items.len())
        .filter(|&at| !items[..at].contains(&items[at]))
        .map(|at| items[at])
        .collect()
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
        let mut dice = Dice::keyed(&format!("languages {seed}"));
        let (languages, families) = (
            dice.shuffled(Language::VARIANTS),
            dice.shuffled(Family::VARIANTS),
        );
        let mut slots = Vec::new();
        for difficulty in or_default(&self.difficulties, Difficulty::VARIANTS) {
            for family in or_default(&self.families, Family::VARIANTS) {
                // Dealing the languages out in turn gives each five tasks, and each family three languages.
                let turn = difficulty as usize * families.len()
                    + families
                        .iter()
                        .position(|dealt| **dealt == family)
                        .unwrap_or(0);
                for language in or_default(&self.languages, &[*languages[turn % languages.len()]]) {
                    for scale in or_default(&self.scales, &[1]) {
                        let formats = or_default(&self.formats, &[Format::Xml]);
                        slots.extend(formats.into_iter().map(|format| Slot {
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

impl Slot {
    pub fn id(&self) -> String {
        let Self {
            seed,
            family,
            language,
            difficulty,
            format,
            scale,
        } = self;
        let scale = if *scale == 1 {
            String::new()
        } else {
            format!("-x{scale}")
        };
        format!("s{seed}-{family}-{difficulty}-{language}{scale}-{format}")
    }

    /// The format is left out, so that all formats get the same files.
    pub(crate) fn dice(&self, purpose: &str) -> Dice {
        Dice::keyed(&format!(
            "{} {} {} {} {} {purpose}",
            self.seed, self.family, self.language, self.difficulty, self.scale
        ))
    }
}
