//! What names one task, and the dice that follow from that name.

use repobench_common::Dice;
use repobench_patch::Format;
use repobench_syntax::Language;

use super::difficulty::Difficulty;
use super::family::Family;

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

impl Slot {
    pub fn id(&self) -> String {
        let scale = match self.scale {
            1 => String::new(),
            scale => format!("-x{scale}"),
        };
        format!(
            "s{}-{}-{}-{}{scale}-{}",
            self.seed, self.family, self.difficulty, self.language, self.format
        )
    }

    /// The format is left out, so that all formats get the same files.
    pub(crate) fn dice(&self, purpose: &str) -> Dice {
        Dice::keyed(&format!(
            "{} {} {} {} {} {purpose}",
            self.seed, self.family, self.language, self.difficulty, self.scale
        ))
    }
}
