//! Builds one module: its record and constants, sets of twin functions, and ordinary functions round them.

use std::collections::BTreeSet;

use repobench_common::Dice;

use crate::generate::body::{BodyWriter, Surroundings};
use crate::generate::support::Support;
use crate::generate::twins::{Likeness, Twins, Variation};
use crate::program::printers::Printer;
use crate::program::vocabulary::{Domain, words};
use crate::program::{
    Expr, Function, Item, Line, Module, ModulePath, Type, Variable, vocabulary as vocab,
};

pub struct Sketch<'a> {
    pub dice: Dice,
    domain: &'static Domain,
    pub around: Surroundings<'a>,
    pub name: String,
    declarations: Vec<Item>,
    /// Functions and banners, in order.
    pub items: Vec<Item>,
    /// The functions that a copy of the module may change.
    ordinary: Vec<String>,
    variations: Vec<Variation>,
    taken: BTreeSet<String>,
}

/// The parts of a function's name and doc comment.
#[derive(Clone, Copy)]
struct Title {
    verb: (&'static str, &'static str),
    qualifier: &'static str,
    measure: &'static str,
    ending: &'static str,
    /// Tells apart names that are otherwise the same.
    suffix: &'static str,
}

impl Title {
    fn name(self) -> String {
        format!(
            "{}_{}_{}{}",
            self.verb.0, self.qualifier, self.measure, self.suffix
        )
    }

    fn doc(self) -> String {
        format!(
            "{} the {} {}{}.",
            self.verb.1, self.qualifier, self.measure, self.ending
        )
    }
}

impl<'a> Sketch<'a> {
    pub fn new(
        mut dice: Dice,
        domain: &'static Domain,
        support: &'a Support,
        entity: &'static str,
        role: &str,
    ) -> Self {
        let (amounts, flags) = (
            dice.sample(words(domain.amounts), 4),
            dice.sample(words(domain.flags), 2),
        );
        let mut fields = vec![Variable::new("status", Type::Text)];
        fields.extend(amounts.iter().map(|name| Variable::new(name, Type::Int)));
        fields.extend(flags.iter().map(|name| Variable::new(name, Type::Bool)));
        let measures = dice.sample(words(domain.measures), 3);
        let constants: Vec<String> = measures
            .iter()
            .map(|measure| format!("{}_{measure}", dice.pick(&words(vocab::CONSTANT_ROLES))))
            .collect();
        let constant = |name: &String| Item::Constant {
            name: name.clone(),
            value: dice.within(2..=90) as u32 * 10,
        };
        let mut declarations: Vec<Item> = constants.iter().map(constant).collect();
        declarations.push(Item::Record {
            name: entity.to_owned(),
            doc: format!("One {entity}, as this module sees it."),
            fields,
        });
        let around = Surroundings {
            entity,
            amounts,
            flags,
            statuses: words(domain.statuses),
            constants,
            siblings: Vec::new(),
            support,
        };
        Self {
            dice,
            domain,
            around,
            name: format!("{entity}_{role}"),
            declarations,
            items: Vec::new(),
            ordinary: Vec::new(),
            variations: Vec::new(),
            taken: BTreeSet::new(),
        }
    }

    /// Titles that differ in the qualifier and the suffix alone, in random order.
    fn titles(&mut self, count: usize, suffixes: &[&'static str]) -> Vec<Title> {
        loop {
            let (verb, ending) = (
                self.dice.pick(&vocab::VERBS),
                self.dice.pick(&vocab::DOC_ENDINGS),
            );
            let measure = self.dice.pick(&words(self.domain.measures));
            let qualifiers = self.dice.shuffled(words(self.domain.qualifiers));
            let titles = qualifiers.into_iter().flat_map(|qualifier| {
                suffixes.iter().map(move |suffix| Title {
                    verb,
                    qualifier,
                    measure,
                    ending,
                    suffix,
                })
            });
            let free: Vec<Title> = titles
                .filter(|title| !self.taken.contains(&title.name()))
                .take(count)
                .collect();
            if free.len() == count {
                self.taken.extend(free.iter().map(|title| title.name()));
                return self.dice.shuffled(free);
            }
        }
    }

    /// A name and a doc comment that no function has yet.
    pub fn title(&mut self) -> (String, String) {
        let title = self.titles(1, &[""])[0];
        (title.name(), title.doc())
    }

    pub fn writer(&mut self, total: &str) -> BodyWriter<'_> {
        BodyWriter::new(&mut self.dice, &self.around, total)
    }

    /// Adds `targets + look_alikes` twins, each with the lines that `plant` writes.
    pub fn twins(
        &mut self,
        targets: usize,
        look_alikes: usize,
        likeness: Likeness,
        plant: impl FnOnce(&mut BodyWriter),
    ) -> Twins {
        let titles = self.titles(targets + look_alikes, likeness.suffixes);
        let total = self.dice.pick(&[titles[0].measure, "total", "result"]);
        let mut writer = self.writer(total);
        writer.open();
        writer.extend(likeness.above_site.saturating_sub(1));
        let start = writer.lines.len();
        plant(&mut writer);
        let site = start..writer.lines.len();
        writer.extend(likeness.below_site.max(1));
        // The number that tells the twins apart comes last, then lines that they share again.
        let telling = writer.lines.len();
        let step = writer.number();
        writer.lines.push(Line::assign(total, "+=", step));
        writer.extend(likeness.at_end);
        writer.close();
        let (parameters, body) = (writer.parameters, writer.lines);
        for title in &titles {
            let (name, doc, parameters, body) =
                (title.name(), title.doc(), parameters.clone(), body.clone());
            self.items.push(Item::Function(Function {
                name,
                doc,
                parameters,
                returns: Some(Type::Int),
                body,
            }));
        }
        let names: Vec<String> = titles.iter().map(|title| title.name()).collect();
        let twins = Twins {
            targets: names[..targets].to_vec(),
            names,
            site,
            total: total.to_owned(),
        };
        self.variations.push(Variation::draw(
            &mut self.dice,
            &twins,
            &body,
            telling,
            likeness.wavering_lines,
        ));
        twins
    }

    /// A function like no other, of about `size` lines. It is not yet part of the module.
    fn function(&mut self, size: usize) -> Function {
        let title = self.titles(1, &[""])[0];
        let total = if self.dice.chance(50) {
            title.measure
        } else {
            self.dice.pick(&words(vocab::ACCUMULATORS))
        };
        let mut writer = self.writer(total);
        writer.open();
        writer.extend(size);
        let (mut name, mut doc, mut returns) = (title.name(), title.doc(), Type::Int);
        // The other kinds of result suit only a body that has not returned an integer.
        let kind = if writer
            .lines
            .iter()
            .any(|line| matches!(line, Line::Return(_)))
        {
            0
        } else {
            writer.dice.below(6)
        };
        let Title {
            qualifier,
            measure,
            verb,
            ..
        } = title;
        let above_limit = writer.total().op(">", writer.fixed());
        match kind {
            1 => {
                writer.lines.push(Line::Return(above_limit));
                (name, returns) = (
                    format!("should_{}_{qualifier}_{measure}", verb.0),
                    Type::Bool,
                );
                doc = format!(
                    "Tells whether the {qualifier} {measure} is large enough to {}.",
                    verb.0
                );
            }
            2 => {
                let grades = writer.dice.sample(words(vocab::GRADES), 2);
                let grade = |index: usize| Line::Return(Expr::Text(grades[index].to_owned()));
                writer
                    .lines
                    .extend([Line::If(above_limit), grade(0), Line::END, grade(1)]);
                (name, returns) = (format!("{name}_band"), Type::Text);
                doc = format!("{} which band the {qualifier} {measure} falls in.", verb.1);
            }
            _ => writer.close(),
        }
        Function {
            name,
            doc,
            parameters: writer.parameters,
            returns: Some(returns),
            body: writer.lines,
        }
    }

    /// Adds ordinary functions until the module prints as `lines` lines or more, and shuffles all functions.
    pub fn fill(&mut self, lines: usize, printer: Printer) {
        let mut height = printer.module(&self.module("any")).lines().count();
        while height < lines {
            let size = self.dice.within(2..=14.min(2 + (lines - height) / 2));
            let function = self.function(size);
            if function.returns == Some(Type::Int)
                && matches!(
                    &function.parameters[..],
                    [Variable {
                        kind: Type::Record(_),
                        ..
                    }]
                )
            {
                self.around.siblings.push(function.name.clone());
            }
            height +=
                printer.function(&function).lines().count() + printer.blank_lines_between_items();
            self.ordinary.push(function.name.clone());
            self.items.push(Item::Function(function));
        }
        self.dice.shuffle(&mut self.items);
    }

    fn module(&self, package: &str) -> Module {
        let subject = self.name.replace('_', " ");
        Module {
            path: ModulePath {
                package: package.to_owned(),
                name: self.name.clone(),
            },
            doc: format!("The {subject} of the {package} service."),
            items: [&self.declarations[..], &self.items].concat(),
        }
    }

    /// A copy that has drifted as forked code does. Targets and decoys are all made this way, so none stands out.
    pub fn copy(&mut self, package: &str) -> Module {
        let mut module = self.module(package);
        self.variations
            .iter()
            .for_each(|variation| variation.deal(&mut self.dice, &mut module));
        for item in &mut module.items {
            match item {
                Item::Constant { value, .. } => *value += 5 * self.dice.below(4) as u32,
                Item::Function(function)
                    if self.ordinary.contains(&function.name) && self.dice.chance(40) =>
                {
                    let at = self.dice.below(function.body.len());
                    function.body[at].nudge(self.dice.within(1..=9) as u32);
                    if self.dice.chance(30) {
                        function
                            .body
                            .insert(1, Line::Comment(self.dice.pick(&vocab::REMARKS).to_owned()));
                    }
                }
                _ => {}
            }
        }
        module
    }
}
