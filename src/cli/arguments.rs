//! The arguments that choose edit tasks, which `run edit`, `generate` and `audit` share.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::builder::RangedI64ValueParser;
use repobench_edit::reach::{MAX_STEPS, ReachSelection};
use repobench_edit::{Difficulty, Generated, MAX_SCALE, Selection};
use repobench_patch::Format;
use repobench_run::generate_edits;
use repobench_syntax::Language;

use super::choices::one_or_all;
use super::families::{FamilyName, edit_families, edit_family, reach_families};
use super::output::{tell, wrong_usage};

pub const NO_TASKS: &str = "the repository supplies none of the chosen tasks";
/// Keeps a fresh seed short enough to type.
const FRESH_SEEDS: u32 = 1_000_000_000;

/// What one name stands for. Spelled out, clap would take the nested lists for groups of values.
type Named<T> = Vec<T>;

#[derive(clap::Args)]
#[group(id = "choice")]
#[command(next_help_heading = "Tasks")]
pub struct TaskChoice {
    /// The seed [default: a fresh one, which is printed]
    #[arg(long, value_name = "N", conflicts_with = "seeds")]
    #[arg(value_parser = clap::value_parser!(u64).range(..u64::MAX))]
    pub seed: Option<u64>,
    /// Several seeds; B is left out
    #[arg(long, value_name = "A..B", value_parser = seed_range)]
    pub seeds: Option<Range<u64>>,
    /// The kinds of change [default: all]
    #[arg(long, value_delimiter = ',', value_name = "F,..")]
    #[arg(value_parser = edit_family())]
    family: Vec<FamilyName>,
    /// Each task is made in every language listed [default: one for each task]
    #[arg(long, value_delimiter = ',', value_name = "L,..")]
    #[arg(value_parser = one_or_all::<Language>())]
    language: Vec<Named<Language>>,
    /// They are worth 1, 3 and 6 points [default: all]
    #[arg(long, value_delimiter = ',', value_name = "D,..")]
    #[arg(value_parser = one_or_all::<Difficulty>())]
    difficulty: Vec<Named<Difficulty>>,
    /// Each task is asked in every format listed [default: xml]
    #[arg(long, value_delimiter = ',', value_name = "F,..")]
    #[arg(value_parser = one_or_all::<Format>())]
    format: Vec<Named<Format>>,
    /// Multiplies files, decoys and edits. A hard task has about 60,000 tokens for each step
    #[arg(long, value_delimiter = ',', value_name = "N,..", value_parser = scale_parser())]
    scale: Vec<u32>,
    /// Cut the tasks from these repositories instead of generating code
    #[arg(long, value_name = "REPO", num_args = 1..)]
    from: Vec<PathBuf>,
}

fn scale_parser() -> RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(1..=i64::from(MAX_SCALE))
}

fn seed_range(text: &str) -> Result<Range<u64>, &'static str> {
    parse_range(text)
        .filter(|range| !range.is_empty())
        .ok_or("expected A..B with A below B, such as 0..5")
}

fn parse_range(text: &str) -> Option<Range<u64>> {
    let (start, end) = text.split_once("..")?;
    Some(start.trim().parse().ok()?..end.trim().parse().ok()?)
}

/// Commas divide a list, as in the other flags, unless a folder has that very name.
fn listed_in(path: &Path) -> Vec<PathBuf> {
    match path.to_str() {
        Some(list) if !path.exists() => list.split(',').map(PathBuf::from).collect(),
        _ => vec![path.to_owned()],
    }
}

fn fresh_seed() -> Range<u64> {
    let seed = u64::from(getrandom::u32().unwrap_or(0) % FRESH_SEEDS);
    tell(&format!("seed {seed} (repeat it with --seed {seed})"));
    seed..seed + 1
}

impl TaskChoice {
    pub fn given_seeds(&self) -> Option<Range<u64>> {
        self.seeds.clone().or(self.seed.map(|seed| seed..seed + 1))
    }

    pub fn seeds_or_fresh(&self) -> Range<u64> {
        self.given_seeds().unwrap_or_else(fresh_seed)
    }

    pub fn generate(&self, seeds: Range<u64>) -> Result<Box<dyn Iterator<Item = Generated>>> {
        generate_edits(seeds, &self.selection(), &self.repositories())
    }

    pub fn repositories(&self) -> Vec<PathBuf> {
        self.from.iter().flat_map(|path| listed_in(path)).collect()
    }

    pub fn names_a_format(&self) -> bool {
        !self.format.is_empty()
    }

    pub fn reach_selection(&self, steps: &[u32]) -> ReachSelection {
        let of_edit = [
            ("--difficulty", !self.difficulty.is_empty()),
            ("--scale", !self.scale.is_empty()),
            ("--from", !self.from.is_empty()),
        ];
        if let Some((flag, _)) = of_edit.into_iter().find(|(_, is_given)| *is_given) {
            wrong_usage(&format!(
                "{flag} does not apply to reach, whose tasks are generated and differ in --steps"
            ));
        }
        let mut selection = ReachSelection::default();
        selection.steps = steps.to_vec();
        selection.families = reach_families(&self.family);
        selection.languages = self.language.concat();
        selection.formats = self.format.concat();
        selection
    }

    pub fn selection(&self) -> Selection {
        let mut selection = Selection::default();
        selection.families = edit_families(&self.family);
        selection.languages = self.language.concat();
        selection.difficulties = self.difficulty.concat();
        selection.formats = self.format.concat();
        selection.scales = self.scale.clone();
        selection
    }
}

/// Turns `generate` and `audit` from edit to reach.
#[derive(clap::Args)]
#[command(next_help_heading = "Reach")]
pub struct ReachSwitch {
    /// Tasks of the reach benchmark. Its families are replay-edits, replay-refactors and
    /// noisy-history
    #[arg(long)]
    pub reach: bool,
    /// Each task is made at every length listed, from 1 to 16384
    #[arg(long, requires = "reach", value_delimiter = ',', value_name = "N,..", value_parser = steps_parser())]
    pub steps: Vec<u32>,
}

pub fn steps_parser() -> clap::builder::RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(1..=i64::from(MAX_STEPS))
}
