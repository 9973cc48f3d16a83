//! Draws a task: runs its family, prints the project, checks it against its level, and writes the prompt.

use std::collections::BTreeMap;

use repobench_patch::internal::{FileChange, diff};

use crate::generate::draft::Draft;
use crate::generate::look_alikes::{file_name, look_alikes};
use crate::generate::stale::StaleSlice;
use crate::generate::support::Support;
use crate::generate::{prompt, shortcuts, stale};
use crate::program::Module;
use crate::program::printers::Printer;
use crate::program::vocabulary::DOMAINS;
use crate::task::TASK_FORMAT_VERSION;
use crate::{Difficulty, EDITION, EchoLimits, Family, Slot, Task, task};

/// A project before and after, with the instruction that leads from one to the other.
#[derive(Default)]
pub struct Material {
    pub files: BTreeMap<String, String>,
    pub expected: BTreeMap<String, String>,
    pub instruction: String,
    pub hides_targets: bool,
    pub source: Option<String>,
}

/// A task with what the audit must know beyond its record.
pub struct Generated {
    pub task: Task,
    pub stale_slices: Vec<StaleSlice>,
    /// The paths in the order that the prompt shows them.
    pub order: Vec<String>,
}

impl Slot {
    pub fn generate(&self) -> Generated {
        // A medium task has so few edits that, about once in 10,000 draws, a blind guess finds them all.
        let is_lucky = |generated: &Generated| {
            self.difficulty == Difficulty::Medium
                && self.scale == 1
                && shortcuts::a_shortcut_passes(generated)
        };
        let mut attempts = (0..200)
            .filter_map(|attempt| self.draw(attempt))
            .map(|material| self.assemble(material));
        attempts
            .find(|generated| !is_lucky(generated))
            .expect("most draws fit their level")
    }

    fn draw(&self, attempt: u32) -> Option<Material> {
        let mut dice = self.dice(&format!("project {attempt}"));
        let domain = &DOMAINS[dice.below(DOMAINS.len())];
        let (support, printer) = (
            Support::new(&mut dice),
            Printer::new(self.language, domain.project),
        );
        let mut draft = Draft::new(dice, self.difficulty, printer, domain, &support);
        let mut material = Material::default();
        // Each round is checked alone, so that the chance of a fit does not shrink with the scale.
        for _ in 0..self.scale {
            (0..100).find(|_| self.add_round(&mut draft, &mut material))?;
        }
        let mut modules: Vec<&Module> = draft.files.iter().map(|file| &file.before).collect();
        let helpers = support.modules(&modules);
        material.files.extend(
            helpers
                .iter()
                .map(|module| (printer.path(&module.path), printer.module(module))),
        );
        modules.extend(&helpers);
        modules.sort_by_key(|module| &module.path);
        material.files.extend(printer.build_files(&modules));
        draft.dice.shuffle(&mut draft.steps);
        material.instruction = [draft.rules, draft.steps].concat().join("\n\n");
        material.hides_targets = draft.hides_targets;
        Some(material)
    }

    /// Runs the family once, and takes its work back unless it fits the level.
    fn add_round(&self, draft: &mut Draft, material: &mut Material) -> bool {
        let (first_file, first_step, printer) =
            (draft.files.len(), draft.steps.len(), draft.printer);
        self.family.write(draft);
        let added = &draft.files[first_file..];
        let print = |module: &Module| (printer.path(&module.path), printer.module(module));
        let files: BTreeMap<String, String> =
            added.iter().map(|file| print(&file.before)).collect();
        let expected: BTreeMap<String, String> = added
            .iter()
            .filter_map(|file| file.after.as_ref().map(print))
            .collect();
        // An import that comes or goes would be an edit that the instruction does not ask for.
        let keeps_imports = self.family == Family::RenameSymbol
            || added.iter().all(|file| {
                file.after
                    .as_ref()
                    .is_none_or(|after| after.imports() == file.before.imports())
            });
        let changes = task::changes(&files, &expected);
        let fits =
            keeps_imports && changes.len() == expected.len() && self.fits_level(&changes, &files);
        if fits {
            material.files.extend(files);
            material.expected.extend(expected);
        } else {
            draft.files.truncate(first_file);
            draft.steps.truncate(first_step);
        }
        fits
    }

    fn fits_level(&self, changes: &[FileChange], files: &BTreeMap<String, String>) -> bool {
        let level = self.difficulty.level();
        let quotes: Vec<usize> = changes
            .iter()
            .flat_map(|change| {
                change
                    .edits
                    .iter()
                    .map(|edit| change.least_quote(&edit.old).len())
            })
            .collect();
        let blocks: usize = changes.iter().map(|change| change.spans.len()).sum();
        let size = self
            .difficulty
            .choose(0..=7_600, 44_000..=84_000, 228_000..=280_000);
        level.edits.contains(&quotes.len())
            && level.edits.contains(&blocks)
            && changes.len() >= self.difficulty.choose(1, 2, 2)
            && level.lines.contains(&changes.iter().map(|change| change.old.len()).max().unwrap_or(0))
            && size.contains(&files.values().map(|text| weight(text)).sum::<usize>())
            && 2 * quotes.iter().filter(|&&lines| lines >= level.anchor_lines).count() >= quotes.len()
            && anchors_fit(changes, level.block_echo)
            // The other families plant their edits in twins; a diff may draw a move in ways that have none.
            && (self.family != Family::MoveFunction || changes.iter().all(|change| has_look_alikes(change, files, level.look_alikes)))
    }

    pub(super) fn assemble(&self, material: Material) -> Generated {
        let level = self.difficulty.level();
        let mut dice = self.dice("prompt");
        let changes = task::changes(&material.files, &material.expected);
        let edits: usize = changes.iter().map(|change| change.edits.len()).sum();
        let echo_limits = EchoLimits {
            block: level.block_echo,
            reply: (edits * level.block_echo * 3 / 4).max(level.block_echo),
        };
        let stale_slices = stale::slices(
            &mut dice,
            &material,
            &changes,
            level.stale_slices * self.scale as usize,
        );
        let order = dice.shuffled(material.files.keys().cloned());
        let task = Task {
            id: self.id(),
            format_version: TASK_FORMAT_VERSION,
            edition: EDITION,
            seed: self.seed,
            family: self.family,
            language: self.language,
            difficulty: self.difficulty,
            format: self.format,
            scale: self.scale,
            messages: prompt::messages(self.format, echo_limits, &material, &order, &stale_slices),
            solution: self.format.render(&changes),
            echo_limits,
            source: material.source,
            files: material.files,
            expected: material.expected,
        };
        Generated {
            task,
            stale_slices,
            order,
        }
    }
}

fn has_look_alikes(change: &FileChange, files: &BTreeMap<String, String>, least: usize) -> bool {
    let copies = files
        .iter()
        .filter(|(path, _)| file_name(path) == file_name(change.path));
    let copies: Vec<(&String, Vec<&str>)> = copies
        .map(|(path, text)| (path, diff::lines(text)))
        .collect();
    change.edits.iter().all(|edit| {
        let places = copies.iter().flat_map(|(path, lines)| {
            look_alikes(&change.old, &edit.old, lines)
                .into_iter()
                .map(move |start| (path, start))
        });
        let is_edit = |(path, start): &(&&String, usize)| {
            **path == change.path && change.edits.iter().any(|edit| edit.old.start == *start)
        };
        places.filter(|place| !is_edit(place)).take(least).count() == least
    })
}

/// Bytes without indentation, plus seven a line: about four to a token in every language, and cheap to count.
fn weight(text: &str) -> usize {
    text.lines().map(|line| line.trim_start().len() + 7).sum()
}

/// Whether every block of the reference quotes at most half the unchanged lines that it may.
pub fn anchors_fit(changes: &[FileChange], block_echo: usize) -> bool {
    changes.iter().all(|change| {
        change
            .spans
            .iter()
            .all(|span| 2 * change.echoed(span) <= block_echo)
    })
}
