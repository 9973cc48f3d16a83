//! `replay-refactors`: an IDE's refactoring history, to be carried out on a small project.
//!
//! Every step can be turned round, so none wipes out what an earlier one did. The functions call
//! nothing and one module calls them all, so that no move makes a cycle of imports.

use repobench_common::Dice;
use repobench_syntax::ByLanguage;

use crate::generate::file_listing;
use crate::program::vocabulary::{VERBS, words};
use crate::program::{Callee, Domain, Expr, Function, Line, Module, ModulePath, Printer};
use crate::reach::rule_file::{INPUTS, TOTAL, file_name, module_of, module_paths, totalling};
use crate::reach::script::{Brief, Files, LogEntry, Reading, Script, Wording};

/// The vocabulary has names for a few more.
const MOST_FUNCTIONS: usize = 90;
const FUNCTIONS_FOR_THREE_MODULES: usize = 12;
/// With fewer, an import would change its form, or go.
const LEAST_IN_MODULE: usize = 2;
/// So few that a freed name is soon taken again.
const SPARE_NAMES: usize = 2;
const PARAMETERS: usize = 3;

const RULES: &str = "\
The refactorings ran one after another. A name or a place means the project as it was just before \
that entry. \"Function 3 of FILE\" is the third function from the top of that file. A function \
keeps its doc comment and its body, whatever happens to it.

- `Rename A to B` renames the function A, with its import and its call. B is not in use at that \
moment, though it may have been before.
- `Swap parameters 1 and 3 of F` exchanges the first and third parameter in the signature of F, and \
the first and third argument in its call.
- `Move function 2 of X to position 5 of Y` takes that function out of X, and puts it into Y so \
that it is then function 5 of Y. X and Y may be the same file.
- `Move A up` makes the function A change places with the function just above it; `Move A down`, \
with the one just below it.";

const NAMED_IMPORTS: &str = "the one import of each module lists exactly the functions that the \
    module then holds, in alphabetical order";
const IMPORT_RULES: ByLanguage<&str> = ByLanguage {
    typescript: NAMED_IMPORTS,
    python: NAMED_IMPORTS,
    rust: NAMED_IMPORTS,
    java: "each function has one static import from the class that then holds it. The imports are \
        grouped by class as they are now, and stand in alphabetical order within a group",
    go: "the imports stay, and each call names the package that then holds its function",
    swift: "the imports stay",
};

#[derive(Clone, Copy, PartialEq)]
struct Spot {
    module: usize,
    position: usize,
}

/// A name is a position in the pool of names.
#[derive(Clone, Copy)]
enum Target {
    Named(usize),
    At(Spot),
}

#[derive(Clone, Copy)]
enum Refactoring {
    Rename { old: usize, new: usize },
    SwapParameters { target: Target, pair: [usize; 2] },
    Move { from: Spot, to: Spot },
    Nudge { name: usize, is_up: bool },
}

/// What the log changes of one function.
#[derive(Clone, Copy)]
struct Definition {
    /// Its position among the calls, which never changes.
    id: usize,
    name: usize,
    order: [usize; PARAMETERS],
}

/// The functions of each module.
#[derive(Clone)]
struct Layout(Vec<Vec<Definition>>);

impl Layout {
    fn find(&self, target: Target) -> Option<Spot> {
        let name = match target {
            Target::At(spot) => return (spot.position < self.0[spot.module].len()).then_some(spot),
            Target::Named(name) => name,
        };
        self.0.iter().enumerate().find_map(|(module, functions)| {
            let position = functions
                .iter()
                .position(|function| function.name == name)?;
            Some(Spot { module, position })
        })
    }

    fn at(&mut self, spot: Spot) -> &mut Definition {
        &mut self.0[spot.module][spot.position]
    }

    /// `None` if it cannot be done. A reading that is one place off shifts a step's last place.
    fn carry_out(&mut self, refactoring: Refactoring, reading: Reading) -> Option<()> {
        let shifted = |spot: Spot| {
            Some(Spot {
                position: reading.place(spot.position)?,
                ..spot
            })
        };
        match refactoring {
            Refactoring::Rename { old, new } => {
                let spot = self.find(Target::At(shifted(self.find(Target::Named(old))?)?))?;
                let is_free = self.find(Target::Named(new)).is_none();
                is_free.then(|| self.at(spot).name = new)
            }
            Refactoring::SwapParameters {
                target,
                pair: [a, b],
            } => {
                let spot = self.find(Target::At(shifted(self.find(target)?)?))?;
                self.at(spot).order.swap(a, b);
                Some(())
            }
            Refactoring::Move { from, to } => self.relocate(from, shifted(to)?),
            Refactoring::Nudge { name, is_up } => {
                let from = self.find(Target::Named(name))?;
                let position = from
                    .position
                    .checked_add_signed(if is_up { -1 } else { 1 })?;
                self.relocate(from, shifted(Spot { position, ..from })?)
            }
        }
    }

    fn relocate(&mut self, from: Spot, to: Spot) -> Option<()> {
        let from = self.find(Target::At(from))?;
        let room = self.0[to.module].len() - usize::from(from.module == to.module);
        if to.position > room {
            return None;
        }
        let function = self.0[from.module].remove(from.position);
        self.0[to.module].insert(to.position, function);
        Some(())
    }
}

/// What the log never changes of one function.
struct Body {
    parameters: Vec<&'static str>,
    factor: u32,
    arguments: Vec<Expr>,
}

struct Project {
    printer: Printer,
    modules: Vec<ModulePath>,
    caller: ModulePath,
    inputs: Vec<&'static str>,
    names: Vec<String>,
    bodies: Vec<Body>,
}

impl Project {
    fn draw(brief: &mut Brief, functions: usize) -> Self {
        let module_count = if functions < FUNCTIONS_FOR_THREE_MODULES {
            2
        } else {
            3
        };
        let mut modules = module_paths(brief, module_count + 1);
        let dice = &mut brief.dice;
        let caller = modules.remove(dice.below(modules.len()));
        let names = dice.sample(all_names(brief.domain), functions + SPARE_NAMES);
        let inputs = dice.sample(INPUTS, PARAMETERS);
        let factors = dice.sample(100..=999, functions);
        let bodies = factors
            .into_iter()
            .map(|factor| Body::draw(dice, &inputs, factor))
            .collect();
        Self {
            printer: brief.printer,
            modules,
            caller,
            inputs,
            names,
            bodies,
        }
    }

    fn modules(&self, layout: &Layout) -> Vec<Module> {
        let mut modules = Vec::new();
        let mut calls = vec![Line::Blank; self.bodies.len()];
        for (path, definitions) in self.modules.iter().zip(&layout.0) {
            modules.push(module_of(
                path,
                definitions.iter().map(|one| self.function(one)).collect(),
            ));
            for definition in definitions {
                calls[definition.id] = self.call(path, definition);
            }
        }
        let adder = totalling(
            "add_up_rules",
            "Adds up what every rule gives.",
            &self.inputs,
            calls,
        );
        modules.push(module_of(&self.caller, vec![adder]));
        modules
    }

    fn function(&self, definition: &Definition) -> Function {
        let body = &self.bodies[definition.id];
        let [scaled, added, taken] = [0, 1, 2].map(|at| Expr::var(body.parameters[at]));
        let value = scaled
            .times(Expr::Int(body.factor))
            .plus(added)
            .minus(taken);
        Function::on_integers(
            &self.names[definition.name],
            &format!("Rule {}.", body.factor),
            &definition.order.map(|at| body.parameters[at]),
            vec![Line::Return(value)],
        )
    }

    fn call(&self, module: &ModulePath, definition: &Definition) -> Line {
        let arguments = definition
            .order
            .map(|at| self.bodies[definition.id].arguments[at].clone());
        Line::increase(
            TOTAL,
            Callee::imported(module, &self.names[definition.name]).call(arguments),
        )
    }

    fn sources(&self, layout: &Layout) -> Files {
        let print = |module: Module| {
            (
                self.printer.path(&module.path),
                self.printer.module(&module),
            )
        };
        self.modules(layout).into_iter().map(print).collect()
    }

    fn name(&self, name: usize) -> String {
        self.printer.function_name(&self.names[name])
    }

    fn spot(&self, Spot { module, position }: Spot) -> String {
        let path = self.printer.path(&self.modules[module]);
        format!("{} of {}", position + 1, file_name(&path))
    }

    fn target(&self, target: Target) -> String {
        match target {
            Target::Named(name) => self.name(name),
            Target::At(spot) => format!("function {}", self.spot(spot)),
        }
    }

    fn entry(&self, refactoring: Refactoring) -> LogEntry {
        let symbol = self.target(match refactoring {
            Refactoring::Rename { old: name, .. } | Refactoring::Nudge { name, .. } => {
                Target::Named(name)
            }
            Refactoring::SwapParameters { target, .. } => target,
            Refactoring::Move { from, .. } => Target::At(from),
        });
        let text = match refactoring {
            Refactoring::Rename { new, .. } => format!("Rename {symbol} to {}", self.name(new)),
            Refactoring::SwapParameters { pair: [a, b], .. } => {
                format!("Swap parameters {} and {} of {symbol}", a + 1, b + 1)
            }
            Refactoring::Move { to, .. } => format!("Move {symbol} to position {}", self.spot(to)),
            Refactoring::Nudge { is_up: true, .. } => format!("Move {symbol} up"),
            Refactoring::Nudge { is_up: false, .. } => format!("Move {symbol} down"),
        };
        LogEntry {
            text,
            is_step: true,
            symbol,
        }
    }
}

fn all_names(domain: &Domain) -> Vec<String> {
    let mut names = Vec::new();
    for measure in words(domain.measures) {
        names.extend(
            VERBS
                .iter()
                .map(|verb| format!("{}_{measure}", verb.in_name)),
        );
    }
    names
}

impl Body {
    fn draw(dice: &mut Dice, inputs: &[&str], factor: u32) -> Self {
        let mut arguments =
            dice.sample(inputs.iter().map(|input| Expr::var(input)), PARAMETERS - 1);
        arguments.push(Expr::Int(dice.within(2..=99) as u32));
        dice.shuffle(&mut arguments);
        Self {
            parameters: dice.sample(INPUTS, PARAMETERS),
            factor,
            arguments,
        }
    }
}

struct Refactorer {
    dice: Dice,
    layout: Layout,
    free_names: Vec<usize>,
    /// For each function, the name that it had last. Taking that back would undo a step.
    former_names: Vec<Option<usize>>,
}

impl Refactorer {
    fn next_refactoring(&mut self) -> Refactoring {
        loop {
            if let Some(refactoring) = self.propose()
                && self.layout.carry_out(refactoring, Reading::Right).is_some()
            {
                return refactoring;
            }
        }
    }

    fn propose(&mut self) -> Option<Refactoring> {
        let module = self.dice.below(self.layout.0.len());
        let spot = Spot {
            module,
            position: self.dice.below(self.layout.0[module].len()),
        };
        let function = *self.layout.at(spot);
        match self.dice.below(100) {
            0..22 => self.rename(function),
            22..32 => Some(self.swap(Target::Named(function.name))),
            32..46 => Some(self.swap(Target::At(spot))),
            46..86 => self.move_from(spot),
            _ => Some(Refactoring::Nudge {
                name: function.name,
                is_up: self.dice.chance(50),
            }),
        }
    }

    fn rename(&mut self, function: Definition) -> Option<Refactoring> {
        let free = &mut self.free_names[self.dice.below(SPARE_NAMES)];
        if self.former_names[function.id] == Some(*free) {
            return None;
        }
        self.former_names[function.id] = Some(function.name);
        Some(Refactoring::Rename {
            old: function.name,
            new: std::mem::replace(free, function.name),
        })
    }

    fn swap(&mut self, target: Target) -> Refactoring {
        Refactoring::SwapParameters {
            target,
            pair: self.dice.pick(&[[0, 1], [0, 2], [1, 2]]),
        }
    }

    fn move_from(&mut self, from: Spot) -> Option<Refactoring> {
        let module = self.dice.below(self.layout.0.len());
        let to = Spot {
            module,
            position: self.dice.within(0..=self.layout.0[module].len()),
        };
        let size = |spot: Spot| self.layout.0[spot.module].len();
        // Keeping the modules near one size keeps each long enough to miscount in.
        let may_leave = size(from) > LEAST_IN_MODULE && 3 * size(from) >= 2 * size(to);
        (from != to && (from.module == to.module || may_leave))
            .then_some(Refactoring::Move { from, to })
    }
}

pub struct RefactoringHistory {
    project: Project,
    start: Layout,
    refactorings: Vec<Refactoring>,
    log: Vec<LogEntry>,
}

pub fn draw(mut brief: Brief) -> RefactoringHistory {
    let functions = brief.size().min(MOST_FUNCTIONS);
    let project = Project::draw(&mut brief, functions);
    let mut start = Layout(vec![Vec::new(); project.modules.len()]);
    for (turn, id) in brief.dice.shuffled(0..functions).into_iter().enumerate() {
        start.0[turn % project.modules.len()].push(Definition {
            id,
            name: id,
            order: [0, 1, 2],
        });
    }
    let mut refactorer = Refactorer {
        dice: brief.dice,
        layout: start.clone(),
        free_names: (functions..functions + SPARE_NAMES).collect(),
        former_names: vec![None; functions],
    };
    let refactorings: Vec<_> = (0..brief.steps)
        .map(|_| refactorer.next_refactoring())
        .collect();
    let log = refactorings
        .iter()
        .map(|refactoring| project.entry(*refactoring))
        .collect();
    RefactoringHistory {
        project,
        start,
        refactorings,
        log,
    }
}

impl Script for RefactoringHistory {
    fn log(&self) -> &[LogEntry] {
        &self.log
    }

    fn wording(&self) -> Wording {
        let printer = self.project.printer;
        let sources = self.project.sources(&self.start);
        Wording {
            situation: "A colleague refactored this project on a branch that is lost. The files \
                are as they were before, and the IDE's history of refactorings survived."
                .to_owned(),
            listings: sources
                .iter()
                .map(|(path, text)| file_listing(path, path, text))
                .collect(),
            rules: RULES.to_owned(),
            request: format!(
                "Bring the files from the text shown to the state that they had after the last \
                 refactoring. In {}, the calls keep their order; {}.",
                printer.path(&self.project.caller),
                IMPORT_RULES.of(printer.language)
            ),
        }
    }

    fn files(&self) -> Files {
        let modules = self.project.modules(&self.start);
        let mut sorted: Vec<&Module> = modules.iter().collect();
        sorted.sort_by_key(|module| &module.path);
        let mut files = self.project.sources(&self.start);
        files.extend(self.project.printer.build_files(&sorted));
        files
    }

    fn replay(&self, read: &dyn Fn(usize) -> Reading) -> Files {
        let mut layout = self.start.clone();
        for (at, refactoring) in self.refactorings.iter().enumerate() {
            layout.carry_out(*refactoring, read(at));
        }
        self.project.sources(&layout)
    }
}
