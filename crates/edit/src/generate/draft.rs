//! What a family works with: a project in the making, its state after the change, and the instruction.

use repobench_common::Dice;

use crate::Difficulty;
use crate::generate::body::BodyWriter;
use crate::generate::fenced;
use crate::generate::sketch::Sketch;
use crate::generate::support::Support;
use crate::generate::twins::{Likeness, Twins};
use crate::program::printers::Printer;
use crate::program::vocabulary::{Domain, words};
use crate::program::{Module, ModulePath, vocabulary as vocab};

/// A module and its near-copies.
#[derive(Clone, Copy)]
pub struct Group {
    pub lines: usize,
    pub copies: usize,
    /// How many sets of twins it has, and how many of each set are edited.
    pub twin_sets: usize,
    pub targets_in_set: usize,
}

pub struct File {
    pub before: Module,
    pub after: Option<Module>,
}

pub struct Draft<'a> {
    pub dice: Dice,
    pub difficulty: Difficulty,
    pub printer: Printer,
    pub support: &'a Support,
    domain: &'static Domain,
    spare_names: Vec<(&'static str, &'static str)>,
    pub files: Vec<File>,
    /// Paragraphs that hold for the whole task.
    pub rules: Vec<String>,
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
        let names = words(domain.entities).into_iter().flat_map(|entity| {
            words(vocab::MODULE_ROLES)
                .into_iter()
                .map(move |role| (entity, role))
        });
        let spare_names = dice.shuffled(names);
        Self {
            dice,
            difficulty,
            printer,
            support,
            domain,
            spare_names,
            files: Vec::new(),
            rules: Vec::new(),
            steps: Vec::new(),
            hides_targets: false,
        }
    }

    /// The usual layout: a large group and, above easy, a smaller one.
    pub fn groups(&mut self) -> Vec<Group> {
        let dice = &mut self.dice;
        match self.difficulty {
            Difficulty::Easy => {
                vec![Group {
                    lines: dice.within(62..=80),
                    copies: 2,
                    twin_sets: dice.within(1..=2),
                    targets_in_set: 1,
                }]
            }
            Difficulty::Medium => vec![
                Group {
                    lines: dice.within(410..=470),
                    copies: 3,
                    twin_sets: dice.within(1..=2),
                    targets_in_set: 2,
                },
                Group {
                    lines: dice.within(130..=170),
                    copies: 2,
                    twin_sets: 1,
                    targets_in_set: 2,
                },
            ],
            Difficulty::Hard => vec![
                Group {
                    lines: dice.within(1450..=1650),
                    copies: 4,
                    twin_sets: 5,
                    targets_in_set: 4,
                },
                Group {
                    lines: dice.within(280..=340),
                    copies: 5,
                    twin_sets: 1,
                    targets_in_set: dice.within(3..=5),
                },
            ],
        }
    }

    pub fn sketch(&mut self) -> Sketch<'a> {
        // Names come round again only in the largest tasks, and `paths` keeps those apart.
        let is_free = |(entity, role): &(&str, &str)| {
            self.files
                .iter()
                .all(|file| file.before.path.name != format!("{entity}_{role}"))
        };
        let turn = self.spare_names.iter().position(is_free).unwrap_or(1);
        self.spare_names.rotate_left(turn);
        let (entity, role) = self.spare_names[0];
        let dice = Dice::keyed(&format!(
            "{} {}",
            self.dice.below(1 << 31),
            self.dice.below(1 << 31)
        ));
        Sketch::new(dice, self.domain, self.support, entity, role)
    }

    pub fn likeness(&mut self) -> Likeness {
        let below_site = self.difficulty.level().anchor_lines - 1;
        // At hard, the name that tells twins apart is far above the edit, and may differ in one character.
        let above_site = self.difficulty.choose(0, 2, self.dice.within(7..=10));
        Likeness {
            above_site,
            below_site,
            at_end: 0,
            suffixes: self
                .difficulty
                .choose(&[""], &[""], &["", "_v2", "_v3", "_alt"]),
            wavering_lines: self.difficulty.choose(0, 0, 4),
        }
    }

    /// The group's sets of twins, each with what `plant` writes at its site.
    pub fn twin_sets(
        &mut self,
        sketch: &mut Sketch,
        group: Group,
        mut plant: impl FnMut(&mut BodyWriter),
    ) -> Vec<Twins> {
        let level = self.difficulty.level();
        let set = |_| {
            let look_alikes = level.look_alikes.max(usize::from(self.dice.chance(60)));
            sketch.twins(
                group.targets_in_set,
                look_alikes,
                self.likeness(),
                &mut plant,
            )
        };
        (0..group.twin_sets).map(set).collect()
    }

    /// Paths for `count` modules of one name.
    pub fn paths(&mut self, name: &str, count: usize) -> Vec<ModulePath> {
        let packages = self.dice.shuffled(words(vocab::PACKAGES));
        let numbered = (1..).flat_map(|round| {
            packages.iter().map(move |package| {
                if round == 1 {
                    package.to_string()
                } else {
                    format!("{package}{round}")
                }
            })
        });
        let paths = numbered.map(|package| ModulePath {
            package,
            name: name.to_owned(),
        });
        paths
            .filter(|path| self.files.iter().all(|file| file.before.path != *path))
            .take(count)
            .collect()
    }

    pub fn add(&mut self, module: Module) -> usize {
        self.files.push(File {
            before: module,
            after: None,
        });
        self.files.len() - 1
    }

    /// Adds near-copies of the sketch. They are alike in every way, so the first serves as a random one.
    pub fn add_copies(&mut self, sketch: &mut Sketch, count: usize) -> Vec<usize> {
        let mut packages: Vec<String> = self
            .paths(&sketch.name, count)
            .into_iter()
            .map(|path| path.package)
            .collect();
        // At hard they are versions of one package, so that their paths differ in a digit.
        if self.difficulty == Difficulty::Hard {
            let versions = (1..).map(|version| format!("{}v{version}", packages[0]));
            let is_free = |package: &String| {
                self.files
                    .iter()
                    .all(|file| file.before.path.package != *package)
            };
            packages = self.dice.shuffled(versions.filter(is_free).take(count));
        }
        packages
            .iter()
            .map(|package| self.add(sketch.copy(package)))
            .collect()
    }

    /// Builds a group round its twins and gives the file to edit.
    pub fn add_group(
        &mut self,
        group: Group,
        plant: impl FnMut(&mut BodyWriter),
    ) -> (usize, Vec<Twins>, Sketch<'a>) {
        let mut sketch = self.sketch();
        let sets = self.twin_sets(&mut sketch, group, plant);
        sketch.fill(group.lines, self.printer);
        (self.add_copies(&mut sketch, group.copies)[0], sets, sketch)
    }

    /// The file as it must become, to be changed.
    pub fn after(&mut self, file: usize) -> &mut Module {
        let File { before, after } = &mut self.files[file];
        after.get_or_insert_with(|| before.clone())
    }

    pub fn path(&self, file: usize) -> String {
        self.printer.path(&self.files[file].before.path)
    }

    /// A function's name as the instruction quotes it.
    pub fn quoted(&self, function: &str) -> String {
        format!("`{}`", self.printer.function_name(function))
    }

    /// The functions to edit, in an order that says nothing of their places.
    pub fn targets<'t>(&mut self, sets: &'t [Twins]) -> Vec<(&'t str, &'t Twins)> {
        self.dice.shuffled(
            sets.iter()
                .flat_map(|set| set.targets.iter().map(move |name| (name.as_str(), set))),
        )
    }

    pub fn list_of(&self, targets: &[(&str, &Twins)]) -> String {
        targets
            .iter()
            .map(|(name, _)| self.quoted(name))
            .collect::<Vec<_>>()
            .join(", ")
    }

    pub fn code(&self, text: &str) -> String {
        fenced(self.printer.language, text)
    }

    /// States a rule once, however many times the family runs.
    pub fn rule(&mut self, wordings: &[String]) {
        if !self.rules.iter().any(|rule| wordings.contains(rule)) {
            let wording = self.dice.pick(wordings);
            self.rules.push(wording);
        }
    }
}
