//! Draws a task from a seed: runs its family until the result fits its level, and prints it.

use std::collections::BTreeMap;

use super::assemble::{Generated, assemble};
use super::drafted::draft::{Draft, DraftFile};
use super::drafted::support::Support;
use super::families::catalog::recipe_of;
use super::fit::{all_have_look_alikes, fits_level};
use super::material::Material;
use super::recipe::Recipe;
use super::shortcuts::a_shortcut_passes;
use crate::program::{DOMAINS, Module, Printer};
use crate::task::{Difficulty, Slot, changes_between};

const MOST_DRAWS: u32 = 200;
const MOST_TRIES_OF_A_ROUND: u32 = 100;

impl Slot {
    pub fn generate(&self) -> Generated {
        (0..MOST_DRAWS)
            .filter_map(|attempt| draw(self, attempt))
            .map(|material| assemble(self, material))
            .find(|generated| !yields_to_luck(generated))
            .expect("most draws fit their level")
    }
}

/// A medium task has so few edits that, about once in 10,000 draws, a blind guess finds them all.
fn yields_to_luck(generated: &Generated) -> bool {
    let task = &generated.task;
    task.difficulty == Difficulty::Medium && task.scale == 1 && a_shortcut_passes(generated)
}

fn draw(slot: &Slot, attempt: u32) -> Option<Material> {
    let mut dice = slot.dice(&format!("project {attempt}"));
    let domain = &DOMAINS[dice.below(DOMAINS.len())];
    let support = Support::new(&mut dice);
    let printer = Printer::new(slot.language, domain.project);
    let mut draft = Draft::new(dice, slot.difficulty, printer, domain, &support);
    let recipe = recipe_of(slot.family);
    let mut material = Material::default();
    // Each round is checked alone, so that the chance of a fit does not shrink with the scale.
    for _ in 0..slot.scale {
        let round = (0..MOST_TRIES_OF_A_ROUND).find_map(|_| try_round(recipe, &mut draft))?;
        material.files.extend(round.files);
        material.expected.extend(round.expected);
    }
    material.files.extend(supporting_files(&draft));
    material.hides_targets = draft.hides_targets;
    material.instruction = draft.into_instruction();
    Some(material)
}

/// What one run of a family adds, printed.
struct Round {
    files: BTreeMap<String, String>,
    expected: BTreeMap<String, String>,
}

/// Runs the family once, and takes its work back unless it fits the level.
fn try_round(recipe: &Recipe, draft: &mut Draft) -> Option<Round> {
    let first_file = draft.files.len();
    let first_step = draft.steps.len();
    (recipe.write)(draft);
    let added = &draft.files[first_file..];
    let printer = draft.printer;
    let round = Round {
        files: printer.files(added.iter().map(|file| &file.before)),
        expected: printer.files(added.iter().filter_map(|file| file.after.as_ref())),
    };
    // An import that comes or goes would be an edit that the instruction does not ask for.
    let imports_fit = recipe.changes_imports || added.iter().all(DraftFile::keeps_imports);
    if imports_fit && round.fits(recipe, draft.difficulty) {
        return Some(round);
    }
    draft.files.truncate(first_file);
    draft.steps.truncate(first_step);
    None
}

impl Round {
    fn fits(&self, recipe: &Recipe, difficulty: Difficulty) -> bool {
        let changes = changes_between(&self.files, &self.expected);
        let every_target_changes = changes.len() == self.expected.len();
        if !every_target_changes || !fits_level(difficulty, &changes, &self.files) {
            return false;
        }
        !recipe.may_lack_look_alikes
            || all_have_look_alikes(&changes, &self.files, difficulty.level().look_alikes)
    }
}

/// The helper modules that the draft calls, and the files that build it.
fn supporting_files(draft: &Draft) -> BTreeMap<String, String> {
    let mut modules: Vec<&Module> = draft.files.iter().map(|file| &file.before).collect();
    let helpers = draft.support.modules(&modules);
    modules.extend(&helpers);
    modules.sort_by_key(|module| &module.path);
    let mut files = draft.printer.files(&helpers);
    files.extend(draft.printer.build_files(&modules));
    files
}
