//! A file with one function of one-line rules, which compile in any order.

use repobench_common::Dice;

use super::script::{Brief, Files};
use crate::program::vocabulary::{MODULE_ROLES, PACKAGES, words};
use crate::program::{Expr, Function, Item, Line, Module, ModulePath, Printer};

/// None is part of another, so that a search for one finds no other.
pub const INPUTS: [&str; 7] = [
    "days", "quantity", "level", "tier", "period", "window", "horizon",
];
pub const TOTAL: &str = "total";
const MOST_INPUTS: usize = 4;
const LEAST_RULES_FOR_AN_INPUT: usize = 3;
const RULES_GO_HERE: &str = "RULES";

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rule {
    /// Stays when the number changes.
    pub id: u32,
    /// A position among the function's parameters.
    pub input: usize,
    pub number: u32,
    pub subtracts: bool,
}

/// Hands out rules, each with a number that no rule beside it has.
pub struct RuleMaker {
    numbers: Vec<u32>,
    made: usize,
}

impl RuleMaker {
    pub fn new(dice: &mut Dice) -> Self {
        Self {
            numbers: dice.shuffled(100..=999),
            made: 0,
        }
    }

    pub fn number(&mut self, beside: &[Rule]) -> u32 {
        loop {
            self.made += 1;
            let number = self.numbers[self.made % self.numbers.len()];
            if beside.iter().all(|rule| rule.number != number) {
                return number;
            }
        }
    }

    pub fn rule(&mut self, dice: &mut Dice, input: usize, beside: &[Rule]) -> Rule {
        let number = self.number(beside);
        Rule {
            id: self.made as u32,
            input,
            number,
            subtracts: dice.chance(40),
        }
    }
}

pub struct RuleFile {
    pub path: String,
    pub inputs: Vec<&'static str>,
    /// As the file is first shown.
    pub rules: Vec<Rule>,
    module: Module,
    printer: Printer,
    head: String,
    indent: String,
    tail: String,
}

/// Paths of modules in one package, in order, whose file names differ.
pub fn module_paths(brief: &mut Brief, count: usize) -> Vec<ModulePath> {
    let dice = &mut brief.dice;
    let package = dice.pick(&words(PACKAGES));
    let mut entities = dice.sample(words(brief.domain.entities), count);
    entities.sort_unstable();
    let path = |entity| ModulePath {
        package: package.to_owned(),
        name: format!("{entity}_{}", dice.pick(&words(MODULE_ROLES))),
    };
    entities.into_iter().map(path).collect()
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A function of integers that adds up a total in `body`.
pub fn totalling(name: &str, doc: &str, inputs: &[&str], body: Vec<Line>) -> Function {
    let start = Line::Let {
        name: TOTAL.to_owned(),
        value: Expr::Int(0),
        mutable: true,
    };
    let body = [vec![start], body, vec![Line::Return(Expr::var(TOTAL))]].concat();
    Function::on_integers(name, doc, inputs, body)
}

pub fn module_of(path: &ModulePath, functions: Vec<Function>) -> Module {
    Module {
        path: path.clone(),
        doc: format!(
            "The {} of the {} service.",
            path.name.replace('_', " "),
            path.package
        ),
        items: functions.into_iter().map(Item::Function).collect(),
    }
}

impl RuleFile {
    pub fn new(brief: &mut Brief, maker: &mut RuleMaker, path: &ModulePath, size: usize) -> Self {
        let dice = &mut brief.dice;
        let inputs = dice.sample(
            INPUTS,
            (size / LEAST_RULES_FOR_AN_INPUT).clamp(1, MOST_INPUTS),
        );
        let mut rules = Vec::new();
        for input in dice.shuffled((0..size).map(|at| at % inputs.len())) {
            rules.push(maker.rule(dice, input, &rules));
        }
        let measure = dice.pick(&words(brief.domain.measures));
        let function = totalling(
            &format!("compute_{measure}"),
            &format!("Applies each {measure} rule in turn."),
            &inputs,
            vec![Line::Comment(RULES_GO_HERE.to_owned())],
        );
        let module = module_of(path, vec![function]);
        let printer = brief.printer;
        let text = printer.module(&module);
        let marker = format!("{} {RULES_GO_HERE}\n", printer.language.line_comment());
        let (above, tail) = text.split_once(&marker).expect("the marker was printed");
        let head = above.trim_end_matches([' ', '\t']);
        Self {
            path: printer.path(path),
            inputs,
            rules,
            module,
            printer,
            head: head.to_owned(),
            indent: above[head.len()..].to_owned(),
            tail: tail.to_owned(),
        }
    }

    pub fn name(&self) -> &str {
        file_name(&self.path)
    }

    /// The number of the line above the rule at this position.
    pub fn line_above(&self, position: usize) -> usize {
        self.head.matches('\n').count() + position
    }

    pub fn line(&self, position: usize) -> usize {
        self.line_above(position) + 1
    }

    pub fn statement(&self, rule: &Rule) -> String {
        let product = Expr::var(self.inputs[rule.input]).times(Expr::Int(rule.number));
        let line = if rule.subtracts {
            Line::decrease(TOTAL, product)
        } else {
            Line::increase(TOTAL, product)
        };
        self.printer.statements(&[line]).trim_end().to_owned()
    }

    pub fn text(&self, rules: &[Rule]) -> String {
        self.text_round(rules.iter().map(|rule| self.statement(rule)))
    }

    pub fn text_round(&self, statements: impl Iterator<Item = String>) -> String {
        let body: String = statements
            .map(|line| format!("{}{line}\n", self.indent))
            .collect();
        format!("{}{body}{}", self.head, self.tail)
    }

    /// What a compiler needs beside these files.
    pub fn build_files(files: &[Self]) -> Files {
        let modules: Vec<&Module> = files.iter().map(|file| &file.module).collect();
        files[0].printer.build_files(&modules).into_iter().collect()
    }
}
