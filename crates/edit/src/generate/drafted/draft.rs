//! What a family works with: a project in the making, its state after the change, and the task.

use repobench_common::Dice;

use super::body::BodyWriter;
use super::group::{Group, usual_groups};
use super::sketch::{Sketch, Subject};
use super::support::Support;
use super::twins::{Likeness, Target, Twins};
use crate::generate::listing::{fenced, quoted_list};
use crate::program::vocabulary::{MODULE_ROLES, PACKAGES, words};
use crate::program::{Domain, Item, Module, ModulePath, Printer};
use crate::task::Difficulty;

/// With these, the names of twins may differ in one character.
const HARD_SUFFIXES: &[&str] = &["", "_v2", "_v3", "_alt"];

pub struct DraftFile {
    pub before: Module,
    /// `None` if it must not change.
    pub after: Option<Module>,
}

impl DraftFile {
    pub fn keeps_imports(&self) -> bool {
        let after = self.after.as_ref();
        after.is_none_or(|after| after.imports() == self.before.imports())
    }
}

/// A group that has been added to the draft.
pub struct AddedGroup<'a> {
    /// The copy to edit. The other copies follow it.
    pub file: usize,
    pub sets: Vec<Twins>,
    pub sketch: Sketch<'a>,
}

pub struct Draft<'a> {
    pub dice: Dice,
    pub difficulty: Difficulty,
    pub printer: Printer,
    pub support: &'a Support,
    domain: &'static Domain,
    subjects: Vec<Subject>,
    /// A file is known by its index here.
    pub files: Vec<DraftFile>,
    /// Paragraphs that hold for the whole task.
    rules: Vec<String>,
    /// Paragraphs about one file each. They are shuffled.
    pub steps: Vec<String>,
    /// The instruction does not name the files, so nothing else may point at them.
    pub hides_targets: bool,
}

impl<'a> Draft<'a> {
    pub fn new(
        mut dice: Dice,
        difficulty: Difficulty,
        printer: Printer,
        domain: &'static Domain,
        support: &'a Support,
    ) -> Self {
        let mut subjects = Vec::new();
        for entity in words(domain.entities) {
            for role in words(MODULE_ROLES) {
                subjects.push(Subject { entity, role });
            }
        }
        dice.shuffle(&mut subjects);
        Self {
            dice,
            difficulty,
            printer,
            support,
            domain,
            subjects,
            files: Vec::new(),
            rules: Vec::new(),
            steps: Vec::new(),
            hides_targets: false,
        }
    }

    // Planning modules.

    pub fn usual_groups(&mut self) -> Vec<Group> {
        usual_groups(self.difficulty, &mut self.dice)
    }

    /// Starts a module with a new subject and dice of its own.
    pub fn new_sketch(&mut self) -> Sketch<'a> {
        // Names come round again only in the largest tasks, and `free_paths` keeps those apart.
        let unused = self
            .subjects
            .iter()
            .position(|&subject| self.is_unused(subject));
        self.subjects.rotate_left(unused.unwrap_or(1));
        let key = format!("{} {}", self.dice.below(1 << 31), self.dice.below(1 << 31));
        let dice = Dice::keyed(&key);
        Sketch::new(dice, self.domain, self.support, self.subjects[0])
    }

    fn is_unused(&self, subject: Subject) -> bool {
        let name = subject.module_name();
        self.taken_paths().all(|path| path.name != name)
    }

    pub fn draw_likeness(&mut self) -> Likeness {
        let difficulty = self.difficulty;
        // At hard, the name that tells twins apart is far above the edit.
        let far_above = self.dice.within(7..=10);
        Likeness {
            above_site: difficulty.choose(0, 2, far_above),
            below_site: difficulty.level().anchor_lines - 1,
            at_end: 0,
            suffixes: difficulty.choose(&[""], &[""], HARD_SUFFIXES),
            wavering_lines: difficulty.choose(0, 0, 4),
        }
    }

    /// How many twins of a set stay as they are: what the level asks for, or by chance one.
    pub fn draw_look_alike_count(&mut self) -> usize {
        let by_chance = usize::from(self.dice.chance(60));
        self.difficulty.level().look_alikes.max(by_chance)
    }

    /// Adds the group's sets of twins to the sketch, each with what `write_site` writes.
    pub fn add_twin_sets(
        &mut self,
        sketch: &mut Sketch,
        group: Group,
        mut write_site: impl FnMut(&mut BodyWriter),
    ) -> Vec<Twins> {
        let mut sets = Vec::new();
        for _ in 0..group.twin_sets {
            let look_alikes = self.draw_look_alike_count();
            let likeness = self.draw_likeness();
            let targets = group.targets_in_set;
            sets.push(sketch.add_twins(targets, look_alikes, likeness, &mut write_site));
        }
        sets
    }

    // Adding files.

    fn taken_paths(&self) -> impl Iterator<Item = &ModulePath> {
        self.files.iter().map(|file| &file.before.path)
    }

    /// Paths for `count` modules of one name.
    pub fn free_paths(&mut self, name: &str, count: usize) -> Vec<ModulePath> {
        let packages = self.dice.shuffled(words(PACKAGES));
        (1..)
            .flat_map(|lap| packages.iter().map(move |package| numbered(package, lap)))
            .map(|package| ModulePath::new(&package, name))
            .filter(|path| self.taken_paths().all(|taken| taken != path))
            .take(count)
            .collect()
    }

    /// New versions of a package, in random order.
    fn free_versions(&mut self, package: &str, count: usize) -> Vec<String> {
        let versions: Vec<String> = (1..)
            .map(|version| format!("{package}v{version}"))
            .filter(|version| self.taken_paths().all(|taken| taken.package != *version))
            .take(count)
            .collect();
        self.dice.shuffled(versions)
    }

    fn add(&mut self, module: Module) -> usize {
        self.files.push(DraftFile {
            before: module,
            after: None,
        });
        self.files.len() - 1
    }

    /// Adds a module that holds only this item.
    pub fn add_small_module(&mut self, path: &ModulePath, doc: String, item: Item) -> usize {
        self.add(Module {
            path: path.clone(),
            doc,
            items: vec![item],
        })
    }

    /// Adds near-copies of the sketch. They are alike in every way, so the first serves as a
    /// random one.
    pub fn add_copies(&mut self, sketch: &mut Sketch, count: usize) -> Vec<usize> {
        let paths = self.free_paths(&sketch.name, count);
        let packages = if self.difficulty == Difficulty::Hard {
            // Versions of one package, so that their paths differ in a digit.
            self.free_versions(&paths[0].package, count)
        } else {
            paths.into_iter().map(|path| path.package).collect()
        };
        let mut files = Vec::new();
        for package in packages {
            files.push(self.add(sketch.drifted_copy(&package)));
        }
        files
    }

    /// Builds a group round its twins.
    pub fn add_group(
        &mut self,
        group: Group,
        write_site: impl FnMut(&mut BodyWriter),
    ) -> AddedGroup<'a> {
        let mut sketch = self.new_sketch();
        let sets = self.add_twin_sets(&mut sketch, group, write_site);
        sketch.fill(group.lines, self.printer);
        let file = self.add_copies(&mut sketch, group.copies)[0];
        AddedGroup { file, sets, sketch }
    }

    // Changing files.

    /// The file as the task shows it.
    pub fn before(&mut self, file: usize) -> &mut Module {
        &mut self.files[file].before
    }

    /// The file as it must become. The first call copies the file as it is then.
    pub fn after(&mut self, file: usize) -> &mut Module {
        let DraftFile { before, after } = &mut self.files[file];
        after.get_or_insert_with(|| before.clone())
    }

    /// The functions to edit, in an order that says nothing of their places.
    pub fn shuffled_targets<'t>(&mut self, sets: &'t [Twins]) -> Vec<Target<'t>> {
        let mut targets = Vec::new();
        for set in sets {
            targets.extend(set.targets.iter().map(|name| Target { name, set }));
        }
        self.dice.shuffled(targets)
    }

    // Wording the instruction.

    pub fn path(&self, file: usize) -> String {
        self.printer.path(&self.files[file].before.path)
    }

    /// A function's name as the instruction quotes it.
    pub fn quoted(&self, function: &str) -> String {
        format!("`{}`", self.printer.function_name(function))
    }

    pub fn quoted_list(&self, targets: &[Target]) -> String {
        let names = targets.iter().map(|target| target.name);
        quoted_list(names.map(|name| self.printer.function_name(name)))
    }

    pub fn fenced(&self, code: &str) -> String {
        fenced(self.printer.language, code)
    }

    /// Adds a step that only names a file and its functions to edit.
    pub fn list_targets(&mut self, file: usize, targets: &[Target]) {
        let step = format!("In `{}`: {}.", self.path(file), self.quoted_list(targets));
        self.steps.push(step);
    }

    /// States a rule, in one of its wordings, once however many times the family runs.
    pub fn state_rule(&mut self, wordings: &[String]) {
        if !self.rules.iter().any(|rule| wordings.contains(rule)) {
            let wording = self.dice.pick(wordings);
            self.rules.push(wording);
        }
    }

    pub fn into_instruction(mut self) -> String {
        self.dice.shuffle(&mut self.steps);
        [self.rules, self.steps].concat().join("\n\n")
    }
}

/// A package's name on this lap through the list of names.
fn numbered(package: &str, lap: usize) -> String {
    match lap {
        1 => package.to_owned(),
        _ => format!("{package}{lap}"),
    }
}
