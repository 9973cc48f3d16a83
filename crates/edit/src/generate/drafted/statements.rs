//! Random statements that compile in every language: each local is used, no line is unreachable.

use super::body::BodyWriter;
use crate::program::Assignment::{Decrease, Increase};
use crate::program::Operator::{Divide, Plus, Times};
use crate::program::vocabulary::{COUNTERS, REMARKS, words};
use crate::program::{Callee, Expr, Line, Type};

#[derive(Clone, Copy)]
enum Statement {
    Update,
    Temporary,
    HelperCall,
    Trace,
    If,
    IfElse,
    EarlyReturn,
    CountedLoop,
    ListLoop,
    WhileLoop,
}

/// Each is as likely as it is frequent. The short ones come first.
const STATEMENTS: [Statement; 14] = [
    Statement::If,
    Statement::If,
    Statement::Temporary,
    Statement::HelperCall,
    Statement::Trace,
    Statement::EarlyReturn,
    Statement::CountedLoop,
    Statement::Update,
    Statement::IfElse,
    Statement::IfElse,
    Statement::ListLoop,
    Statement::ListLoop,
    Statement::ListLoop,
    Statement::WhileLoop,
];
const SHORT_STATEMENTS: usize = 8;
/// With room for no more lines than this, a body gets only short statements, and no remark.
const LITTLE_ROOM: usize = 2;
/// The room that a loop over a list needs to skip some items, and to hold an `if` as well.
const ROOM_FOR_A_SKIP: usize = 4;
const ROOM_FOR_AN_INNER_IF: usize = 6;

const SKIPS: [Line; 3] = [Line::Continue, Line::Continue, Line::Break];
const TRACE_LABELS: [&str; 5] = ["start", "adjusted", "checked", "interim", "rounded"];

impl BodyWriter<'_> {
    pub fn declare_total(&mut self) {
        if self.parameters.is_empty() && self.dice.chance(30) {
            self.list();
        }
        // With no parameter to read, a calculation would read the total before it exists.
        let can_read = !self.is_replacement || self.has_integer_input();
        let value = if can_read && self.dice.chance(75) {
            self.calculation()
        } else {
            self.fixed_value()
        };
        self.lines.push(Line::Let {
            name: self.total_name.to_owned(),
            value,
            mutable: true,
        });
    }

    fn has_integer_input(&self) -> bool {
        self.parameters
            .iter()
            .any(|parameter| matches!(parameter.kind, Type::Int | Type::Record(_)))
    }

    pub fn return_total(&mut self) {
        let total = self.total();
        let result = match self.dice.below(4) {
            0 if !self.is_replacement => {
                let clamp = &self.support().clamp;
                clamp.call([total, Expr::Int(0), self.number()])
            }
            1 => total.divided_by(self.small_number()),
            _ => total,
        };
        self.lines.push(Line::Return(result));
    }

    /// Adds statements until the body has at least this many further lines.
    pub fn add_statements(&mut self, lines: usize) {
        let full_height = self.height() + lines;
        while self.height() < full_height {
            let room = full_height - self.height();
            if room > LITTLE_ROOM && self.dice.chance(14) {
                self.add_remark();
            }
            self.add_statement(room);
        }
    }

    /// The lines so far that every language prints.
    fn height(&self) -> usize {
        let lines = self.lines.iter();
        lines.filter(|line| !matches!(line, Line::End(_))).count()
    }

    fn add_remark(&mut self) {
        let remark = if self.dice.chance(50) {
            Line::Blank
        } else {
            Line::Comment(self.dice.pick(&REMARKS).to_owned())
        };
        self.lines.push(remark);
    }

    fn add_statement(&mut self, room: usize) {
        let choices = if room > LITTLE_ROOM {
            &STATEMENTS[..]
        } else {
            &STATEMENTS[..SHORT_STATEMENTS]
        };
        let lines_before = self.lines.len();
        match self.dice.pick(choices) {
            Statement::HelperCall | Statement::Trace if self.is_replacement => {}
            Statement::EarlyReturn | Statement::ListLoop if self.loop_item.is_some() => {}
            Statement::Update => self.add_update(),
            Statement::Temporary => self.add_temporary(),
            Statement::HelperCall => self.add_helper_call(),
            Statement::Trace => self.add_trace(),
            Statement::If => self.add_if(),
            Statement::IfElse => self.add_if_else(),
            Statement::EarlyReturn => self.add_early_return(),
            Statement::CountedLoop => self.add_counted_loop(),
            Statement::ListLoop => self.add_list_loop(room),
            Statement::WhileLoop => self.add_while_loop(),
        }
        // An update can stand anywhere that the drawn statement cannot.
        if self.lines.len() == lines_before {
            self.add_update();
        }
    }

    /// Adds to the total, or takes from it.
    pub fn add_update(&mut self) {
        let value = self.calculation();
        let assignment = self.dice.pick(&[Increase, Increase, Decrease]);
        let update = Line::assign(self.total_name, assignment, value);
        self.lines.push(update);
    }

    fn add_temporary(&mut self) {
        let Some(name) = self.spare_locals.pop() else {
            return;
        };
        let value = if self.dice.chance(20)
            && let Some(list) = self.list()
        {
            Expr::Count(list)
        } else {
            self.calculation()
        };
        let operator = self.dice.pick(&[Times, Divide, Plus]);
        let used = Expr::var(name).binary(operator, self.small_number());
        let assignment = self.dice.pick(&[Increase, Decrease]);
        self.lines.extend([
            Line::declare(name, value),
            Line::assign(self.total_name, assignment, used),
        ]);
    }

    fn add_helper_call(&mut self) {
        if let Some(call) = self.maybe_sibling_call() {
            self.lines.push(Line::increase(self.total_name, call));
            return;
        }
        let support = self.support();
        let call = if self.dice.chance(50) {
            let arguments = [self.total(), Expr::Int(0), self.fixed_value()];
            support.clamp.call(arguments)
        } else {
            let arguments = [self.total(), self.fixed_value(), self.small_number()];
            support.blend.call(arguments)
        };
        self.lines.push(Line::set(self.total_name, call));
    }

    fn maybe_sibling_call(&mut self) -> Option<Expr> {
        let siblings = &self.surroundings.siblings;
        if siblings.is_empty() || self.dice.chance(50) {
            return None;
        }
        let record = self.record()?;
        let sibling = Callee::local(self.dice.pick(siblings));
        Some(sibling.call([Expr::Var(record)]))
    }

    fn add_trace(&mut self) {
        let callee = self.dice.pick(&self.support().all_traces());
        let trace = self.trace(callee);
        self.lines.push(trace);
    }

    /// A line that reports the total.
    pub fn trace(&mut self, callee: &Callee) -> Line {
        let entity = self.surroundings.entity;
        let label = format!("{entity}.{}", self.dice.pick(&TRACE_LABELS));
        Line::Do(callee.call([Expr::Text(label), self.total()]))
    }

    fn add_if(&mut self) {
        self.open_if();
        self.lines.push(Line::END);
    }

    fn add_if_else(&mut self) {
        self.open_if();
        let alternative = if self.dice.chance(50) {
            Line::Else
        } else {
            Line::ElseIf(self.comparison())
        };
        self.lines.push(alternative);
        self.add_update();
        self.lines.push(Line::END);
    }

    fn open_if(&mut self) {
        let condition = self.condition();
        self.lines.push(Line::If(condition));
        self.add_update();
    }

    fn add_early_return(&mut self) {
        let condition = self.comparison();
        let result = if self.dice.chance(50) {
            self.total()
        } else {
            self.fixed_value()
        };
        self.lines
            .extend([Line::If(condition), Line::Return(result), Line::END]);
    }

    fn add_counted_loop(&mut self) {
        let counter = self.dice.pick(&words(COUNTERS));
        let times = self.small_number();
        let step = Expr::var(counter).times(self.number());
        self.lines.extend([
            Line::repeat(counter, times),
            Line::increase(self.total_name, step),
            Line::END,
        ]);
    }

    fn add_while_loop(&mut self) {
        let limit = self.fixed_value();
        let step = self.number();
        self.lines.extend([
            Line::While(self.total().exceeds(limit)),
            Line::decrease(self.total_name, step),
            Line::END,
        ]);
    }

    fn add_list_loop(&mut self, room: usize) {
        let Some(list) = self.list() else { return };
        let item = self.dice.pick(&["entry", "item", "other"]);
        self.loop_item = Some(item);
        self.lines.push(Line::ForEach {
            item: item.to_owned(),
            record: self.surroundings.entity.to_owned(),
            list,
        });
        if room >= ROOM_FOR_A_SKIP && self.dice.chance(50) {
            let condition = self.condition();
            let skip = self.dice.pick(&SKIPS);
            self.lines.extend([Line::If(condition), skip, Line::END]);
        }
        let input = self.input();
        let operator = self.dice.pick(&[Times, Divide]);
        let share = input.binary(operator, self.small_number());
        self.lines.push(Line::increase(self.total_name, share));
        if room >= ROOM_FOR_AN_INNER_IF && self.dice.chance(40) {
            self.add_if();
        }
        self.lines.push(Line::END);
        self.loop_item = None;
    }
}
