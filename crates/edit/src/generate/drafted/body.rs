//! A function's body in the making: its parameters, and random expressions over them.

use repobench_common::Dice;

use super::support::Support;
use crate::program::Operator::{And, AtLeast, AtMost, Greater, Less, Minus, Or, Plus};
use crate::program::vocabulary::{
    FLAG_PARAMETERS, INT_PARAMETERS, LIST_PARAMETERS, LOCALS, TEXT_PARAMETERS, TEXT_VALUES, words,
};
use crate::program::{Expr, Line, Type, Variable};

/// A signature stays on one line with this many.
const MOST_PARAMETERS: usize = 3;

/// What the bodies of one module can refer to.
pub struct Surroundings<'a> {
    /// The name of the module's record.
    pub entity: &'static str,
    /// The record's integer fields.
    pub amounts: Vec<&'static str>,
    /// The record's boolean fields.
    pub flags: Vec<&'static str>,
    /// The values of the record's `status`.
    pub statuses: Vec<&'static str>,
    pub constants: Vec<String>,
    /// Functions of the module that take one record and give an integer.
    pub siblings: Vec<String>,
    pub support: &'a Support,
}

pub struct BodyWriter<'a> {
    pub dice: &'a mut Dice,
    pub(super) surroundings: &'a Surroundings<'a>,
    pub parameters: Vec<Variable>,
    /// The body replaces another, so it may add no parameter and no import.
    pub(super) is_replacement: bool,
    /// The variable that the function builds its result in.
    pub total_name: &'static str,
    pub(super) spare_locals: Vec<&'static str>,
    /// The record that the innermost loop is at.
    pub(super) loop_item: Option<&'static str>,
    pub lines: Vec<Line>,
}

impl<'a> BodyWriter<'a> {
    pub fn new(
        dice: &'a mut Dice,
        surroundings: &'a Surroundings<'a>,
        total_name: &'static str,
    ) -> Self {
        let spare_locals = dice.shuffled(words(LOCALS));
        Self {
            dice,
            surroundings,
            parameters: Vec::new(),
            is_replacement: false,
            total_name,
            spare_locals,
            loop_item: None,
            lines: Vec::new(),
        }
    }

    /// Makes it a new body for a function that has these parameters.
    pub fn replacing(self, parameters: &[Variable]) -> Self {
        Self {
            parameters: parameters.to_vec(),
            is_replacement: true,
            ..self
        }
    }

    pub fn support(&self) -> &'a Support {
        self.surroundings.support
    }

    // Parameters.

    /// A parameter of this type. If there is room, one is added, named by a word of `names`.
    fn parameter(&mut self, kind: Type, names: &'static str) -> Option<String> {
        if let Some(known) = self.parameters.iter().find(|known| known.kind == kind) {
            return Some(known.name.clone());
        }
        if self.is_replacement || self.parameters.len() >= MOST_PARAMETERS {
            return None;
        }
        let name = self.dice.pick(&words(names));
        self.parameters.push(Variable::new(name, kind));
        Some(name.to_owned())
    }

    /// The name of a record to read: the loop's, or else a parameter.
    pub(super) fn record(&mut self) -> Option<String> {
        let entity = self.surroundings.entity;
        match self.loop_item {
            Some(item) => Some(item.to_owned()),
            None => self.parameter(Type::Record(entity.to_owned()), entity),
        }
    }

    pub(super) fn list(&mut self) -> Option<String> {
        let kind = Type::List(self.surroundings.entity.to_owned());
        self.parameter(kind, LIST_PARAMETERS)
    }

    /// Whether to read a record rather than a plain parameter: always in a loop, else by chance.
    fn prefers_record(&mut self, percent: usize) -> bool {
        self.loop_item.is_some() || self.dice.chance(percent)
    }

    // Integers.

    pub fn total(&self) -> Expr {
        Expr::var(self.total_name)
    }

    pub fn number(&mut self) -> Expr {
        let number = match self.dice.below(3) {
            0 => self.dice.within(2..=9),
            1 => self.dice.within(2..=19) * 5,
            _ => self.dice.within(10..=365),
        };
        Expr::Int(number as u32)
    }

    pub fn small_number(&mut self) -> Expr {
        Expr::Int(self.dice.within(2..=12) as u32)
    }

    /// A value known at compile time.
    pub fn fixed_value(&mut self) -> Expr {
        if self.dice.chance(35) {
            Expr::Constant(self.dice.pick(&self.surroundings.constants))
        } else {
            self.number()
        }
    }

    /// An integer that the caller passed in, or else the running total.
    pub fn input(&mut self) -> Expr {
        let amount = self.dice.pick(&self.surroundings.amounts);
        let input = if self.prefers_record(70) {
            self.field(amount).or_else(|| self.integer_parameter())
        } else {
            self.integer_parameter().or_else(|| self.field(amount))
        };
        input.unwrap_or_else(|| self.total())
    }

    fn field(&mut self, name: &str) -> Option<Expr> {
        Some(Expr::field(self.record()?, name))
    }

    fn integer_parameter(&mut self) -> Option<Expr> {
        self.parameter(Type::Int, INT_PARAMETERS).map(Expr::Var)
    }

    pub(super) fn calculation(&mut self) -> Expr {
        let input = self.input();
        match self.dice.below(8) {
            0 => input.times(self.small_number()),
            1 => input.divided_by(self.small_number()),
            2 => input.binary(self.dice.pick(&[Plus, Minus]), self.fixed_value()),
            3 => input.plus(self.number()).divided_by(self.small_number()),
            4 => input.times(self.small_number()).minus(self.fixed_value()),
            5 if !self.is_replacement => self.support().percent.call([input, self.number()]),
            6 => self.fixed_value(),
            _ => input.modulo(self.small_number()).plus(Expr::Int(1)),
        }
    }

    // Conditions.

    pub fn comparison(&mut self) -> Expr {
        let left = if self.dice.chance(30) && !self.lines.is_empty() {
            self.total()
        } else {
            self.input()
        };
        let operator = self.dice.pick(&[Greater, Less, AtLeast, AtMost]);
        left.binary(operator, self.fixed_value())
    }

    pub(super) fn condition(&mut self) -> Expr {
        let special = match self.dice.below(7) {
            0 | 1 => self.flag(),
            2 => self.text_test(),
            3 => self.flag_with_comparison(),
            _ => None,
        };
        special.unwrap_or_else(|| self.comparison())
    }

    fn flag(&mut self) -> Option<Expr> {
        let flag = if self.prefers_record(70) {
            let record = self.record()?;
            Expr::field(record, self.dice.pick(&self.surroundings.flags))
        } else {
            Expr::Var(self.parameter(Type::Bool, FLAG_PARAMETERS)?)
        };
        if self.dice.chance(30) {
            return Some(Expr::Not(Box::new(flag)));
        }
        Some(flag)
    }

    fn flag_with_comparison(&mut self) -> Option<Expr> {
        let flag = self.flag()?;
        let operator = self.dice.pick(&[And, Or]);
        Some(flag.binary(operator, self.comparison()))
    }

    /// Only for a block with no `if` inside: TypeScript would narrow the string and reject a
    /// second test.
    fn text_test(&mut self) -> Option<Expr> {
        if self.prefers_record(75) {
            let status = self.field("status")?;
            let value = self.dice.pick(&self.surroundings.statuses);
            Some(Expr::TextIs(Box::new(status), value.to_owned()))
        } else {
            let text = Expr::Var(self.parameter(Type::Text, TEXT_PARAMETERS)?);
            let value = self.dice.pick(&words(TEXT_VALUES));
            Some(Expr::TextIs(Box::new(text), value.to_owned()))
        }
    }
}
