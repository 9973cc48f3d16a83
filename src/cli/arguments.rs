//! The arguments that choose edit tasks, which `run edit`, `generate` and `audit` share.

use std::ops::Range;
use std::path::PathBuf;

use repobench_edit::{Difficulty, Family, MAX_SCALE, Selection};
use repobench_patch::Format;
use repobench_syntax::Language;

use super::choices::one_or_all;
use super::tell;

/// What one name stands for. Spelled out, clap would take the nested lists for groups of values.
type Named<T> = Vec<T>;

#[derive(clap::Args)]
#[group(id = "choice")]
#[command(next_help_heading = "Tasks")]
pub struct TaskChoice {
    /// The seed [default: a fresh one, which is printed]
    #[arg(long, value_name = "N", conflicts_with = "seeds", value_parser = clap::value_parser!(u64).range(..u64::MAX))]
    pub seed: Option<u64>,
    /// Several seeds; B is left out
    #[arg(long, value_name = "A..B", value_parser = seed_range)]
    pub seeds: Option<Range<u64>>,
    /// The kinds of change [default: all]
    #[arg(long, value_delimiter = ',', value_name = "F,..", value_parser = one_or_all::<Family>())]
    family: Vec<Named<Family>>,
    /// Each task is made in every language listed [default: one for each task]
    #[arg(long, value_delimiter = ',', value_name = "L,..", value_parser = one_or_all::<Language>())]
    language: Vec<Named<Language>>,
    /// They are worth 1, 3 and 6 points [default: all]
    #[arg(long, value_delimiter = ',', value_name = "D,..", value_parser = one_or_all::<Difficulty>())]
    difficulty: Vec<Named<Difficulty>>,
    /// Each task is asked in every format listed [default: xml]
    #[arg(long, value_delimiter = ',', value_name = "F,..", value_parser = one_or_all::<Format>())]
    format: Vec<Named<Format>>,
    /// Multiplies files, decoys and edits. A hard task has about 60,000 tokens for each step
    #[arg(long, value_delimiter = ',', value_name = "N,..", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_SCALE)))]
    scale: Vec<u32>,
    /// Cut the tasks from this repository instead of generating code
    #[arg(long, value_name = "REPO")]
    pub from: Option<PathBuf>,
}

fn seed_range(text: &str) -> Result<Range<u64>, &'static str> {
    let range = text
        .split_once("..")
        .and_then(|(start, end)| Some(start.trim().parse().ok()?..end.trim().parse().ok()?));
    range
        .filter(|range| !range.is_empty())
        .ok_or("expected A..B with A below B, such as 0..5")
}

impl TaskChoice {
    pub fn given_seeds(&self) -> Option<Range<u64>> {
        self.seeds.clone().or(self.seed.map(|seed| seed..seed + 1))
    }

    pub fn seeds_or_fresh(&self) -> Range<u64> {
        self.given_seeds().unwrap_or_else(|| {
            let seed = u64::from(getrandom::u32().unwrap_or(0) % 1_000_000_000);
            tell(&format!("seed {seed} (repeat it with --seed {seed})"));
            seed..seed + 1
        })
    }

    pub fn selection(&self) -> Selection {
        let mut selection = Selection::default();
        selection.families = self.family.concat();
        selection.languages = self.language.concat();
        selection.difficulties = self.difficulty.concat();
        selection.formats = self.format.concat();
        selection.scales = self.scale.clone();
        selection
    }
}
