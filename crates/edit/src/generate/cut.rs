//! Cuts one task from real files: plants its family in some, and hides each among decoys.

use repobench_common::{Dice, Ending};
use repobench_patch::internal::FileChange;
use repobench_syntax as syntax;
use repobench_syntax::Comparison;

use super::assemble::{Generated, assemble};
use super::families::catalog::recipe_of;
use super::fit::anchors_fit;
use super::look_alikes::are_copies;
use super::material::Material;
use super::planted::decoys::{copy_paths, drifted};
use super::planted::outline::Outline;
use super::planted::planting::{PATH_MARK, Planting, diff_header};
use super::recipe::Planter;
use crate::grade::grade;
use crate::task::{Difficulty, Slot, Task};

const ATTEMPTS: u32 = 4;
/// How many files are tried for one task before the repository is taken not to have it.
const MOST_FILES_TRIED: usize = 60;
/// The lines that are left are shared among the edits that are left. A file may take this many
/// shares.
const MOST_SHARES_OF_A_FILE: usize = 8;

/// `files` are those of the slot's language in the repository named `source`.
pub fn cut_task(slot: &Slot, source: &str, files: &[Outline]) -> Option<Generated> {
    let planter = recipe_of(slot.family).planter?;
    let id_prefix = id_prefix(source);
    for attempt in 0..ATTEMPTS {
        let dice = slot.dice(&format!("{source} {attempt}"));
        let Some(mut material) = Cutter::new(slot, planter, dice).cut(files) else {
            continue;
        };
        material.source = Some(source.to_owned());
        let mut generated = assemble(slot, material);
        generated.task.id = format!("{id_prefix}-{}", generated.task.id);
        if is_sound(&generated.task) {
            return Some(generated);
        }
    }
    None
}

pub fn id_prefix(source: &str) -> String {
    source.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

/// Real code can hold what a format cannot carry, such as its own markers; and a file must not be
/// right as it is.
fn is_sound(task: &Task) -> bool {
    let mut changes = task.changes().into_iter();
    !changes.any(|change| is_right_already(task, change.path))
        && grade(task, &task.solution, Ending::Stop).passed
}

fn is_right_already(task: &Task, path: &str) -> bool {
    syntax::compare(task.language, &task.expected[path], &task.files[path]) == Comparison::Same
}

/// One attempt at a task's material.
struct Cutter<'a> {
    slot: &'a Slot,
    planter: Planter,
    dice: Dice,
    edits_wanted: usize,
    edits_planted: usize,
    /// How many more lines the files to edit may have in all.
    lines_left: usize,
    material: Material,
    steps: Vec<String>,
}

impl<'a> Cutter<'a> {
    fn new(slot: &'a Slot, planter: Planter, mut dice: Dice) -> Self {
        let scale = slot.scale as usize;
        let edits_wanted = dice.within(slot.difficulty.level().edits) * scale;
        Self {
            slot,
            planter,
            dice,
            edits_wanted,
            edits_planted: 0,
            lines_left: slot.difficulty.choose(200, 800 * scale, 2_200 * scale),
            material: Material::default(),
            steps: Vec::new(),
        }
    }

    fn cut(mut self, files: &[Outline]) -> Option<Material> {
        let level = self.slot.difficulty.level();
        let scale = self.slot.scale as usize;
        for file in self.dice.sample(files, MOST_FILES_TRIED * scale) {
            self.try_file(file);
        }
        if self.edits_planted < level.edits.start() * scale
            || self.material.expected.len() < level.least_files
        {
            return None;
        }
        let steps = self.steps.join("\n\n");
        self.material.instruction = format!("{}\n\n{steps}", self.planter.rule);
        Some(self.material)
    }

    fn edits_left(&self) -> usize {
        self.edits_wanted - self.edits_planted
    }

    fn try_file(&mut self, file: &Outline) {
        let level = self.slot.difficulty.level();
        let even_share = self.edits_wanted.div_ceil(level.least_files);
        let most_edits = self.edits_left().min(even_share);
        if most_edits == 0 || !self.has_lines_for(file) || self.has_namesake_of(file) {
            return;
        }
        let Some(planting) = (self.planter.plant)(file, most_edits, &mut self.dice) else {
            return;
        };
        let change = FileChange::new(&file.path, &planting.before, &planting.after);
        let edits = change.edits.len();
        if (1..=most_edits).contains(&edits)
            && anchors_fit(&[change], level.block_echo)
            && syntax::syntax_error_line(file.language, &planting.after).is_none()
        {
            self.edits_planted += edits;
            self.lines_left -= file.line_count;
            self.add_with_decoys(file, planting);
        }
    }

    fn has_lines_for(&self, file: &Outline) -> bool {
        let leaves_room_for_more =
            file.line_count * self.edits_left() <= MOST_SHARES_OF_A_FILE * self.lines_left;
        file.line_count <= self.lines_left
            && (self.slot.difficulty == Difficulty::Easy || leaves_room_for_more)
    }

    fn has_namesake_of(&self, file: &Outline) -> bool {
        let mut paths = self.material.files.keys();
        paths.any(|path| are_copies(path, &file.path))
    }

    /// The target is one of the copies, chosen at random, so that neither its path nor its text
    /// gives it away.
    fn add_with_decoys(&mut self, file: &Outline, planting: Planting) {
        let decoys = self.slot.difficulty.choose(1, 2, 3);
        let mut paths = copy_paths(&file.path, 1 + decoys, &mut self.dice);
        let target = paths.remove(0);
        for decoy in paths {
            let text = drifted(&planting.before, file.language, &mut self.dice);
            self.material.files.insert(decoy, text);
        }
        // The code that a step quotes may hold the mark too.
        let step = planting
            .step
            .replacen(&diff_header(PATH_MARK), &diff_header(&target), 1);
        self.steps.push(format!("In `{target}`: {step}"));
        self.material.files.insert(target.clone(), planting.before);
        self.material.expected.insert(target, planting.after);
    }
}
