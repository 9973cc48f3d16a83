//! Builds one module: its record and constants, sets of twins, and ordinary functions round them.

use repobench_common::Dice;

use super::body::{BodyWriter, Surroundings};
use super::ordinary::ordinary_function;
use super::support::Support;
use super::titles::{Title, Titles};
use super::twins::{Likeness, Twins, Variation};
use crate::program::vocabulary::{CONSTANT_ROLES, REMARKS, words};
use crate::program::{Domain, Function, Item, Line, Module, ModulePath, Printer, Type, Variable};

const AMOUNT_FIELDS: usize = 4;
const FLAG_FIELDS: usize = 2;
const CONSTANTS: usize = 3;
const SMALLEST_FUNCTION: usize = 2;
const LARGEST_FUNCTION: usize = 14;

/// What a module is about.
#[derive(Clone, Copy)]
pub struct Subject {
    pub entity: &'static str,
    pub role: &'static str,
}

impl Subject {
    pub fn module_name(self) -> String {
        format!("{}_{}", self.entity, self.role)
    }
}

pub struct Sketch<'a> {
    dice: Dice,
    surroundings: Surroundings<'a>,
    titles: Titles,
    pub name: String,
    /// The constants and the record, which come first.
    declarations: Vec<Item>,
    /// Functions and banners, in order.
    pub items: Vec<Item>,
    /// The functions that a copy of the module may change.
    ordinary_names: Vec<String>,
    variations: Vec<Variation>,
}

impl<'a> Sketch<'a> {
    pub fn new(
        mut dice: Dice,
        domain: &'static Domain,
        support: &'a Support,
        subject: Subject,
    ) -> Self {
        let surroundings = Surroundings {
            entity: subject.entity,
            amounts: dice.sample(words(domain.amounts), AMOUNT_FIELDS),
            flags: dice.sample(words(domain.flags), FLAG_FIELDS),
            statuses: words(domain.statuses),
            constants: constant_names(&mut dice, domain),
            siblings: Vec::new(),
            support,
        };
        let declarations = declarations(&mut dice, &surroundings);
        Self {
            dice,
            surroundings,
            titles: Titles::new(domain),
            name: subject.module_name(),
            declarations,
            items: Vec::new(),
            ordinary_names: Vec::new(),
            variations: Vec::new(),
        }
    }

    /// A name and a doc comment that no function has yet.
    pub fn new_title(&mut self) -> Title {
        self.titles.take(&mut self.dice, 1, &[""])[0]
    }

    pub fn body_writer(&mut self, total_name: &'static str) -> BodyWriter<'_> {
        BodyWriter::new(&mut self.dice, &self.surroundings, total_name)
    }

    /// Adds `targets + look_alikes` twins, each with the lines that `write_site` writes.
    pub fn add_twins(
        &mut self,
        targets: usize,
        look_alikes: usize,
        likeness: Likeness,
        write_site: impl FnOnce(&mut BodyWriter),
    ) -> Twins {
        let count = targets + look_alikes;
        let titles = self.titles.take(&mut self.dice, count, likeness.suffixes);
        let total_name = self.dice.pick(&[titles[0].measure, "total", "result"]);

        let mut body = self.body_writer(total_name);
        body.declare_total();
        body.add_statements(likeness.above_site.saturating_sub(1));
        let site_start = body.lines.len();
        write_site(&mut body);
        let site = site_start..body.lines.len();
        body.add_statements(likeness.below_site.max(1));
        // The number that tells the twins apart comes last, then lines that they share again.
        let telling_line = body.lines.len();
        let step = body.number();
        body.lines.push(Line::increase(total_name, step));
        body.add_statements(likeness.at_end);
        body.return_total();
        let parameters = body.parameters;
        let lines = body.lines;

        for title in &titles {
            self.items.push(Item::Function(Function {
                name: title.name(),
                doc: title.doc(),
                parameters: parameters.clone(),
                returns: Some(Type::Int),
                body: lines.clone(),
            }));
        }
        let names: Vec<String> = titles.iter().map(|title| title.name()).collect();
        let twins = Twins {
            targets: names[..targets].to_vec(),
            names,
            site,
            total_name,
        };
        let variation = Variation::draw(&mut self.dice, &twins, &lines, telling_line, likeness);
        self.variations.push(variation);
        twins
    }

    /// Adds ordinary functions until the module prints as `lines` lines or more, and shuffles all
    /// functions.
    pub fn fill(&mut self, lines: usize, printer: Printer) {
        let mut height = printer.module(&self.module("any")).lines().count();
        while height < lines {
            let largest = LARGEST_FUNCTION.min(SMALLEST_FUNCTION + (lines - height) / 2);
            let size = self.dice.within(SMALLEST_FUNCTION..=largest);
            let title = self.new_title();
            let function = ordinary_function(&mut self.dice, &self.surroundings, title, size);
            height += printer.function(&function).lines().count();
            height += printer.blank_lines_between_items();
            if is_sibling(&function) {
                self.surroundings.siblings.push(function.name.clone());
            }
            self.ordinary_names.push(function.name.clone());
            self.items.push(Item::Function(function));
        }
        self.dice.shuffle(&mut self.items);
    }

    fn module(&self, package: &str) -> Module {
        let subject = self.name.replace('_', " ");
        Module {
            path: ModulePath::new(package, &self.name),
            doc: format!("The {subject} of the {package} service."),
            items: [&self.declarations[..], &self.items].concat(),
        }
    }

    /// A copy that has drifted as forked code does. Targets and decoys are all made this way, so
    /// none stands out.
    pub fn drifted_copy(&mut self, package: &str) -> Module {
        let mut module = self.module(package);
        for variation in &self.variations {
            variation.deal(&mut self.dice, &mut module);
        }
        for item in &mut module.items {
            match item {
                Item::Constant { value, .. } => *value += 5 * self.dice.below(4) as u32,
                Item::Function(function) if self.ordinary_names.contains(&function.name) => {
                    maybe_drift(&mut self.dice, &mut function.body);
                }
                _ => {}
            }
        }
        module
    }
}

fn constant_names(dice: &mut Dice, domain: &Domain) -> Vec<String> {
    let mut names = Vec::new();
    for measure in dice.sample(words(domain.measures), CONSTANTS) {
        names.push(format!("{}_{measure}", dice.pick(&words(CONSTANT_ROLES))));
    }
    names
}

fn declarations(dice: &mut Dice, surroundings: &Surroundings) -> Vec<Item> {
    let mut items = Vec::new();
    for name in &surroundings.constants {
        items.push(Item::Constant {
            name: name.clone(),
            value: dice.within(2..=90) as u32 * 10,
        });
    }
    let mut fields = vec![Variable::new("status", Type::Text)];
    for name in &surroundings.amounts {
        fields.push(Variable::new(name, Type::Int));
    }
    for name in &surroundings.flags {
        fields.push(Variable::new(name, Type::Bool));
    }
    let entity = surroundings.entity;
    items.push(Item::Record {
        name: entity.to_owned(),
        doc: format!("One {entity}, as this module sees it."),
        fields,
    });
    items
}

/// Whether the function takes one record and gives an integer, so that others can call it.
fn is_sibling(function: &Function) -> bool {
    let [parameter] = &function.parameters[..] else {
        return false;
    };
    matches!(parameter.kind, Type::Record(_)) && function.returns == Some(Type::Int)
}

fn maybe_drift(dice: &mut Dice, body: &mut Vec<Line>) {
    if !dice.chance(40) {
        return;
    }
    let line = dice.below(body.len());
    body[line].nudge(dice.within(1..=9) as u32);
    if dice.chance(30) {
        body.insert(1, Line::Comment(dice.pick(&REMARKS).to_owned()));
    }
}
