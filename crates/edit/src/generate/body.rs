//! Writes function bodies that compile in all six languages: every local is used and no line is unreachable.

use repobench_common::Dice;

use crate::generate::support::Support;
use crate::program::vocabulary::words;
use crate::program::{Callee, Expr, Line, Reach, Type, Variable, vocabulary as vocab};

/// What the bodies of one module can refer to.
pub struct Surroundings<'a> {
    pub entity: &'static str,
    pub amounts: Vec<&'static str>,
    pub flags: Vec<&'static str>,
    pub statuses: Vec<&'static str>,
    pub constants: Vec<String>,
    /// Functions of the module that take one record and give an integer.
    pub siblings: Vec<String>,
    pub support: &'a Support,
}

/// A signature stays on one line with this many.
const MOST_PARAMETERS: usize = 3;

pub struct BodyWriter<'a> {
    pub dice: &'a mut Dice,
    around: &'a Surroundings<'a>,
    pub parameters: Vec<Variable>,
    /// The body replaces another, so it may add no parameter and no import.
    is_replacement: bool,
    /// The variable that the function builds its result in.
    pub total: String,
    spare_locals: Vec<&'static str>,
    /// The record that the innermost loop is at.
    item: Option<&'static str>,
    pub lines: Vec<Line>,
}

impl<'a> BodyWriter<'a> {
    pub fn new(dice: &'a mut Dice, around: &'a Surroundings<'a>, total: &str) -> Self {
        let spare_locals = dice.shuffled(words(vocab::LOCALS));
        Self {
            dice,
            around,
            parameters: Vec::new(),
            is_replacement: false,
            total: total.to_owned(),
            spare_locals,
            item: None,
            lines: Vec::new(),
        }
    }

    pub fn replacing(self, parameters: &[Variable]) -> Self {
        Self {
            parameters: parameters.to_vec(),
            is_replacement: true,
            ..self
        }
    }

    pub fn support(&self) -> &'a Support {
        self.around.support
    }

    /// The lines so far that every language prints.
    pub fn height(&self) -> usize {
        self.lines
            .iter()
            .filter(|line| !matches!(line, Line::End(_)))
            .count()
    }

    /// A parameter of this type, which is added if there is room.
    fn parameter(&mut self, kind: Type, names: &[&str]) -> Option<String> {
        let known = self
            .parameters
            .iter()
            .find(|parameter| parameter.kind == kind)
            .map(|parameter| parameter.name.clone());
        if known.is_some() || self.is_replacement || self.parameters.len() >= MOST_PARAMETERS {
            return known;
        }
        let name = self.dice.pick(names);
        self.parameters.push(Variable::new(name, kind));
        Some(name.to_owned())
    }

    fn record(&mut self) -> Option<String> {
        let entity = self.around.entity;
        self.item
            .map(str::to_owned)
            .or_else(|| self.parameter(Type::Record(entity.to_owned()), &[entity]))
    }

    pub fn total(&self) -> Expr {
        Expr::var(&self.total)
    }

    pub fn number(&mut self) -> Expr {
        Expr::Int(match self.dice.below(3) {
            0 => self.dice.within(2..=9),
            1 => self.dice.within(2..=19) * 5,
            _ => self.dice.within(10..=365),
        } as u32)
    }

    pub fn small_number(&mut self) -> Expr {
        Expr::Int(self.dice.within(2..=12) as u32)
    }

    /// A value known at compile time.
    pub fn fixed(&mut self) -> Expr {
        if self.dice.chance(35) {
            Expr::Constant(self.dice.pick(&self.around.constants))
        } else {
            self.number()
        }
    }

    /// An integer that the caller passed in, or else the running total.
    pub fn input(&mut self) -> Expr {
        let amount = self.dice.pick(&self.around.amounts).to_owned();
        let from_record =
            |writer: &mut Self| writer.record().map(|record| Expr::Field(record, amount));
        let plain = |writer: &mut Self| {
            writer
                .parameter(Type::Int, &words(vocab::INT_PARAMETERS))
                .map(Expr::Var)
        };
        let prefers_record = self.item.is_some() || self.dice.chance(70);
        let input = if prefers_record {
            from_record(self).or_else(|| plain(self))
        } else {
            plain(self).or_else(|| from_record(self))
        };
        input.unwrap_or_else(|| self.total())
    }

    pub fn value(&mut self) -> Expr {
        let input = self.input();
        match self.dice.below(8) {
            0 => input.op("*", self.small_number()),
            1 => input.op("/", self.small_number()),
            2 => input.op(self.dice.pick(&["+", "-"]), self.fixed()),
            3 => input.op("+", self.number()).op("/", self.small_number()),
            4 => input.op("*", self.small_number()).op("-", self.fixed()),
            5 if !self.is_replacement => self.support().percent.call([input, self.number()]),
            6 => self.fixed(),
            _ => input.op("%", self.small_number()).op("+", Expr::Int(1)),
        }
    }

    pub fn comparison(&mut self) -> Expr {
        let left = if self.dice.chance(30) && !self.lines.is_empty() {
            self.total()
        } else {
            self.input()
        };
        left.op(self.dice.pick(&[">", "<", ">=", "<="]), self.fixed())
    }

    fn flag(&mut self) -> Option<Expr> {
        let flag = if self.item.is_some() || self.dice.chance(70) {
            Expr::Field(
                self.record()?,
                self.dice.pick(&self.around.flags).to_owned(),
            )
        } else {
            Expr::Var(self.parameter(Type::Bool, &words(vocab::FLAG_PARAMETERS))?)
        };
        Some(if self.dice.chance(30) {
            Expr::Not(Box::new(flag))
        } else {
            flag
        })
    }

    /// Only for a block with no `if` inside: TypeScript would narrow the string and reject a second test.
    fn text_test(&mut self) -> Option<Expr> {
        let (text, value) = if self.item.is_some() || self.dice.chance(75) {
            (
                Expr::Field(self.record()?, "status".to_owned()),
                self.dice.pick(&self.around.statuses),
            )
        } else {
            (
                Expr::Var(self.parameter(Type::Text, &words(vocab::TEXT_PARAMETERS))?),
                self.dice.pick(&words(vocab::TEXT_VALUES)),
            )
        };
        Some(Expr::TextIs(Box::new(text), value.to_owned()))
    }

    fn condition(&mut self) -> Expr {
        let special = match self.dice.below(7) {
            0 | 1 => self.flag(),
            2 => self.text_test(),
            3 => self
                .flag()
                .map(|flag| flag.op(self.dice.pick(&["&&", "||"]), self.comparison())),
            _ => None,
        };
        special.unwrap_or_else(|| self.comparison())
    }

    pub fn update(&mut self) -> Line {
        let value = self.value();
        Line::assign(&self.total, self.dice.pick(&["+=", "+=", "-="]), value)
    }

    pub fn push_update(&mut self) {
        let update = self.update();
        self.lines.push(update);
    }

    pub fn trace(&mut self, callee: &Callee) -> Line {
        let label = format!(
            "{}.{}",
            self.around.entity,
            self.dice
                .pick(&["start", "adjusted", "checked", "interim", "rounded"])
        );
        Line::Do(callee.call([Expr::Text(label), self.total()]))
    }

    pub fn local(&mut self) -> Option<&'static str> {
        self.spare_locals.pop()
    }

    /// Declares the running total.
    pub fn open(&mut self) {
        if self.parameters.is_empty() && self.dice.chance(30) {
            self.list();
        }
        // With no parameter to read, `value` would read the total before it exists.
        let can_read = self
            .parameters
            .iter()
            .any(|parameter| matches!(parameter.kind, Type::Int | Type::Record(_)));
        let value = if (can_read || !self.is_replacement) && self.dice.chance(75) {
            self.value()
        } else {
            self.fixed()
        };
        self.lines.push(Line::Let {
            name: self.total.clone(),
            value,
            mutable: true,
        });
    }

    fn list(&mut self) -> Option<String> {
        let entity = self.around.entity;
        self.parameter(
            Type::List(entity.to_owned()),
            &["history", "recent", "peers", "related"],
        )
    }

    /// Adds statements until the body has `more` further lines.
    pub fn extend(&mut self, more: usize) {
        let goal = self.height() + more;
        while self.height() < goal {
            let room = goal - self.height();
            if room > 2 && self.dice.chance(14) {
                let remark = if self.dice.chance(50) {
                    Line::Blank
                } else {
                    Line::Comment(self.dice.pick(&vocab::REMARKS).to_owned())
                };
                self.lines.push(remark);
            }
            self.statement(room);
        }
    }

    fn statement(&mut self, room: usize) {
        let before = self.lines.len();
        match self.dice.below(if room > 2 { 14 } else { 8 }) {
            0 | 1 => self.branch(false),
            2 => self.temporary(),
            3 if !self.is_replacement => self.helper_call(),
            4 if !self.is_replacement => {
                let support = self.support();
                let callee = self.dice.pick(&[
                    &support.trace,
                    &support.near_traces[0],
                    &support.near_traces[1],
                ]);
                let trace = self.trace(callee);
                self.lines.push(trace);
            }
            5 if self.item.is_none() => {
                let (condition, result) = (
                    self.comparison(),
                    if self.dice.chance(50) {
                        self.total()
                    } else {
                        self.fixed()
                    },
                );
                self.lines
                    .extend([Line::If(condition), Line::Return(result), Line::END]);
            }
            6 => self.counted_loop(),
            8 | 9 => self.branch(true),
            10..=12 if self.item.is_none() => self.list_loop(room),
            13 => {
                let (limit, step) = (self.fixed(), self.number());
                self.lines.extend([
                    Line::While(self.total().op(">", limit)),
                    Line::assign(&self.total, "-=", step),
                    Line::END,
                ]);
            }
            _ => {}
        }
        if self.lines.len() == before {
            self.push_update();
        }
    }

    fn branch(&mut self, has_else: bool) {
        let condition = self.condition();
        self.lines.push(Line::If(condition));
        self.push_update();
        if has_else {
            let alternative = if self.dice.chance(50) {
                Line::Else
            } else {
                Line::ElseIf(self.comparison())
            };
            self.lines.push(alternative);
            self.push_update();
        }
        self.lines.push(Line::END);
    }

    fn temporary(&mut self) {
        let Some(name) = self.local() else { return };
        let counted = if self.dice.chance(20) {
            self.list().map(Expr::Count)
        } else {
            None
        };
        let value = counted.unwrap_or_else(|| self.value());
        let used = Expr::var(name).op(self.dice.pick(&["*", "/", "+"]), self.small_number());
        let update = Line::assign(&self.total, self.dice.pick(&["+=", "-="]), used);
        self.lines.extend([Line::constant(name, value), update]);
    }

    fn helper_call(&mut self) {
        let (support, total) = (self.support(), self.total());
        let record = if self.around.siblings.is_empty() || self.dice.chance(50) {
            None
        } else {
            self.record()
        };
        let line = match record {
            Some(record) => {
                let sibling = Callee {
                    module: None,
                    name: self.dice.pick(&self.around.siblings),
                    reach: Reach::Plain,
                };
                Line::assign(&self.total, "+=", sibling.call([Expr::Var(record)]))
            }
            None if self.dice.chance(50) => Line::Assign(
                self.total.clone(),
                "=",
                support.clamp.call([total, Expr::Int(0), self.fixed()]),
            ),
            None => Line::Assign(
                self.total.clone(),
                "=",
                support
                    .blend
                    .call([total, self.fixed(), self.small_number()]),
            ),
        };
        self.lines.push(line);
    }

    fn counted_loop(&mut self) {
        let counter = self.dice.pick(&words(vocab::COUNTERS));
        let (times, step) = (
            self.small_number(),
            Expr::var(counter).op("*", self.number()),
        );
        self.lines.extend([
            Line::Repeat {
                counter: counter.to_owned(),
                times,
            },
            Line::assign(&self.total, "+=", step),
            Line::END,
        ]);
    }

    fn list_loop(&mut self, room: usize) {
        let Some(list) = self.list() else { return };
        let item = self.dice.pick(&["entry", "item", "other"]);
        self.item = Some(item);
        self.lines.push(Line::ForEach {
            item: item.to_owned(),
            record: self.around.entity.to_owned(),
            list,
        });
        if room > 3 && self.dice.chance(50) {
            let (condition, leave) = (
                self.condition(),
                self.dice
                    .pick(&[Line::Continue, Line::Continue, Line::Break]),
            );
            self.lines.extend([Line::If(condition), leave, Line::END]);
        }
        let share = self
            .input()
            .op(self.dice.pick(&["*", "/"]), self.small_number());
        self.lines.push(Line::assign(&self.total, "+=", share));
        if room > 5 && self.dice.chance(40) {
            self.branch(false);
        }
        self.lines.push(Line::END);
        self.item = None;
    }

    /// Returns the total.
    pub fn close(&mut self) {
        let total = self.total();
        let result = match self.dice.below(4) {
            0 if !self.is_replacement => {
                self.support()
                    .clamp
                    .call([total, Expr::Int(0), self.number()])
            }
            1 => total.op("/", self.small_number()),
            _ => total,
        };
        self.lines.push(Line::Return(result));
    }
}
