//! A user's repository as a source of tasks. Its files are only ever read.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;
use repobench_syntax::{Language, sources};

use super::assemble::Generated;
use super::cut::{cut_task, id_prefix};
use super::families::catalog::recipe_of;
use super::planted::outline::Outline;
use crate::task::{LANGUAGES, Selection, Slot};

pub struct Repository {
    name: String,
    files: BTreeMap<Language, Vec<Outline>>,
}

impl Repository {
    pub fn read_all(roots: &[PathBuf]) -> Result<Vec<Self>> {
        let mut repositories = Vec::new();
        let mut roots_by_prefix = BTreeMap::new();
        for root in roots {
            let repository = Self::read(root)?;
            if let Some(other) = roots_by_prefix.insert(id_prefix(&repository.name), root) {
                bail!(
                    "{} and {} have the same name, so their tasks would have the same ids. Leave \
                     one out, or rename its folder",
                    other.display(),
                    root.display()
                );
            }
            repositories.push(repository);
        }
        Ok(repositories)
    }

    fn read(root: &Path) -> Result<Self> {
        let (root, name, paths) = sources::list(root, &LANGUAGES)?;
        let outlines: Vec<Outline> = paths
            .into_par_iter()
            .filter_map(|(path, language)| Outline::read(&root, path, language))
            .collect();
        ensure!(
            !outlines.is_empty(),
            "{} has no file to cut a task from. Looked for source files of 30 to 2,500 lines \
             that parse and hold functions",
            root.display()
        );
        let mut files: BTreeMap<Language, Vec<Outline>> = BTreeMap::new();
        for outline in outlines {
            files.entry(outline.language).or_default().push(outline);
        }
        Ok(Self { name, files })
    }

    /// The tasks that the repository can supply. The others are named on stderr.
    pub fn tasks(&self, seed: u64, selection: &Selection) -> Vec<Generated> {
        let slots = self.slots(seed, selection);
        let cuts: Vec<Option<Generated>> = slots.par_iter().map(|slot| self.task(slot)).collect();
        let mut tasks = Vec::new();
        let mut skipped = BTreeSet::new();
        for (slot, cut) in slots.iter().zip(cuts) {
            if let Some(task) = cut {
                tasks.push(task);
            } else {
                skipped.extend(name_of_skipped(slot, selection));
            }
        }
        if !skipped.is_empty() {
            eprintln!(
                "note: for seed {seed}, these tasks cannot be cut from {} and are skipped: {}",
                self.name,
                Vec::from_iter(skipped).join(", ")
            );
        }
        tasks
    }

    /// The selection's slots, in the languages that the repository has.
    fn slots(&self, seed: u64, selection: &Selection) -> Vec<Slot> {
        let mut slots = selection.slots(seed);
        if selection.languages.is_empty() {
            // A language is as likely as its share of the files.
            let files = self.files.values().flatten();
            let languages: Vec<Language> = files.map(|file| file.language).collect();
            for slot in &mut slots {
                slot.language = slot.dice("language").pick(&languages);
            }
        }
        // `--language all` means all that the repository has.
        if selection.languages.len() == LANGUAGES.len() {
            slots.retain(|slot| self.files.contains_key(&slot.language));
        }
        slots
    }

    fn task(&self, slot: &Slot) -> Option<Generated> {
        cut_task(slot, &self.name, self.files.get(&slot.language)?)
    }
}

/// A family that no repository supplies is named only to someone who asked for it.
fn name_of_skipped(slot: &Slot, selection: &Selection) -> Option<String> {
    let Slot {
        family,
        difficulty,
        language,
        ..
    } = slot;
    match recipe_of(*family).planter {
        Some(_) => Some(format!("{family} ({difficulty}, {language})")),
        None if selection.families.is_empty() => None,
        None => Some(format!("{family} (never cut from real code)")),
    }
}
