//! Edit tasks cut from a user's repository. The change is planted in their files, which are only ever read.

mod outline;
mod plantings;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use outline::Outline;
use plantings::{Planting, planter};
use rayon::prelude::*;
use repobench_common::{Dice, Ending};
use repobench_syntax as syntax;
use repobench_syntax::{Language, sources};
use strum::VariantArray;

use crate::generate::look_alikes::file_name;
use crate::generate::{Generated, Material, anchors_fit};
use crate::program::vocabulary::{PACKAGES, words};
use crate::{Selection, Slot, grade, task};

/// How many files are tried for one task before the repository is taken not to have it.
const MOST_FILES_TRIED: usize = 60;
const ATTEMPTS: u32 = 4;

pub struct Repository {
    name: String,
    files: BTreeMap<Language, Vec<Outline>>,
}

impl Repository {
    pub fn read(root: &Path) -> Result<Self> {
        let (root, name, paths) = sources::list(root, Language::VARIANTS)?;
        let outline = |(path, language): (String, Language)| {
            let (text, tree) = sources::read(&root.join(&path), language)?;
            Some((language, Outline::of(path, language, text, &tree)?))
        };
        let mut files: BTreeMap<Language, Vec<Outline>> = BTreeMap::new();
        paths
            .into_par_iter()
            .filter_map(outline)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|(language, file)| files.entry(language).or_default().push(file));
        anyhow::ensure!(
            !files.is_empty(),
            "{} has no file to cut a task from. Looked for source files of 30 to 2,500 lines that parse and hold functions",
            root.display()
        );
        Ok(Self { name, files })
    }

    /// The tasks that the repository can supply. The others are named on stderr.
    pub fn tasks(&self, seed: u64, selection: &Selection) -> Vec<Generated> {
        let mut slots = selection.slots(seed);
        if selection.languages.is_empty() {
            let languages: Vec<Language> = self
                .files
                .iter()
                .flat_map(|(language, files)| vec![*language; files.len()])
                .collect();
            slots
                .iter_mut()
                .for_each(|slot| slot.language = slot.dice("language").pick(&languages));
        }
        // `--language all` means all that the repository has.
        if selection.languages.len() == Language::VARIANTS.len() {
            slots.retain(|slot| self.files.contains_key(&slot.language));
        }
        let tasks: Vec<Option<Generated>> = slots
            .par_iter()
            .map(|slot| (0..ATTEMPTS).find_map(|attempt| self.task(slot, attempt)))
            .collect();
        let skipped = slots
            .iter()
            .zip(&tasks)
            .filter(|(_, task)| task.is_none())
            .map(|(slot, _)| match planter(slot.family) {
                Some(_) => format!("{} ({}, {})", slot.family, slot.difficulty, slot.language),
                None => format!("{} (never cut from real code)", slot.family),
            });
        let skipped = Vec::from_iter(BTreeSet::from_iter(skipped)).join(", ");
        if !skipped.is_empty() {
            eprintln!(
                "note: for seed {seed}, these tasks cannot be cut from {} and are skipped: {skipped}",
                self.name
            );
        }
        tasks.into_iter().flatten().collect()
    }

    fn task(&self, slot: &Slot, attempt: u32) -> Option<Generated> {
        let (plant, rule) = planter(slot.family)?;
        let (level, mut dice) = (
            slot.difficulty.level(),
            slot.dice(&format!("{} {attempt}", self.name)),
        );
        let scale = slot.scale as usize;
        let (least_edits, wanted) = (
            level.edits.start() * scale,
            dice.within(level.edits.clone()) * scale,
        );
        let (least_files, copies, mut lines_left) =
            slot.difficulty
                .choose((1, 1, 200), (2, 2, 800 * scale), (2, 3, 2_200 * scale));
        let mut material = Material {
            source: Some(self.name.clone()),
            ..Material::default()
        };
        let (mut steps, mut edits) = (Vec::new(), 0);
        for file in dice.sample(self.files.get(&slot.language)?, MOST_FILES_TRIED * scale) {
            let room = (wanted - edits).min(wanted.div_ceil(least_files));
            let is_named_apart = material
                .files
                .keys()
                .all(|path| file_name(path) != file_name(&file.path));
            let fits = file.lines <= lines_left
                && (slot.difficulty == crate::Difficulty::Easy
                    || file.lines * (wanted - edits) <= 8 * lines_left);
            if room == 0 || !fits || !is_named_apart {
                continue;
            }
            let Some(Planting {
                before,
                after,
                step,
            }) = plant(file, room, &mut dice)
            else {
                continue;
            };
            let changes = [repobench_patch::internal::FileChange::new(
                &file.path, &before, &after,
            )];
            let made = changes[0].edits.len();
            if !(1..=room).contains(&made)
                || !anchors_fit(&changes, level.block_echo)
                || syntax::syntax_error_line(slot.language, &after).is_some()
            {
                continue;
            }
            // The target is one of the copies, chosen at random, so that neither its path nor its text gives it away.
            let paths = copy_paths(&file.path, copies + 1, &mut dice);
            steps.push(format!(
                "In `{}`: {}",
                paths[0],
                step.replace("{path}", &paths[0])
            ));
            material.files.extend(
                paths[1..]
                    .iter()
                    .map(|path| (path.clone(), drifted(&before, slot.language, &mut dice))),
            );
            material.files.insert(paths[0].clone(), before.clone());
            material.expected.insert(paths[0].clone(), after.clone());
            (edits, lines_left) = (edits + made, lines_left - file.lines);
        }
        material.instruction = format!("{rule}\n\n{}", steps.join("\n\n"));
        (edits >= least_edits && material.expected.len() >= least_files).then_some(())?;
        let mut generated = slot.assemble(material);
        let made = &mut generated.task;
        made.id = format!(
            "{}-{}",
            self.name.replace(|c: char| !c.is_ascii_alphanumeric(), "_"),
            made.id
        );
        // Real code can hold what a format cannot carry, such as its own markers; and a file must not be right as it is.
        let all_differ = task::changes(&made.files, &made.expected)
            .iter()
            .all(|change| {
                syntax::compare(
                    made.language,
                    &made.expected[change.path],
                    &made.files[change.path],
                ) != syntax::Comparison::Same
            });
        (all_differ && grade(made, &made.solution, Ending::Stop).passed).then_some(generated)
    }
}

fn copy_paths(path: &str, count: usize, dice: &mut Dice) -> Vec<String> {
    dice.sample(words(PACKAGES), count)
        .into_iter()
        .map(|package| format!("{package}/{path}"))
        .collect()
}

/// A copy with a few of its numbers changed, as a fork has. Its size stays the same.
fn drifted(text: &str, language: Language, dice: &mut Dice) -> String {
    let mut copy = text.to_owned();
    let mut digits = Vec::new();
    if let Some(tree) = syntax::parse(language, text) {
        syntax::walk(tree.root_node(), |node, _| {
            let is_number = node.child_count() == 0
                && node.kind() != "string_content"
                && syntax::text_of(node, text)
                    .parse::<u8>()
                    .is_ok_and(|number| (1..100).contains(&number));
            digits.extend(is_number.then(|| node.end_byte() - 1));
            true
        });
    }
    for at in dice.sample(digits, 3) {
        copy.replace_range(at..=at, &dice.within(1..=7).to_string());
    }
    copy
}
