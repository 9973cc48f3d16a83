//! The lines of a function's body.

use super::callee::Callee;
use super::expr::{Closer, Expr};
use super::operator::Assignment;

/// A body is flat, one entry to a source line, so that a family can name a place by an index.
#[derive(Debug, Clone, PartialEq)]
pub enum Line {
    Let {
        name: String,
        value: Expr,
        mutable: bool,
    },
    Assign(String, Assignment, Expr),
    Do(Expr),
    Return(Expr),
    /// Writes two variables to the console.
    Print {
        label: String,
        value: String,
    },
    If(Expr),
    ElseIf(Expr),
    Else,
    ForEach {
        item: String,
        record: String,
        list: String,
    },
    Repeat {
        counter: String,
        times: Expr,
    },
    While(Expr),
    End(Closer),
    Continue,
    Break,
    Comment(String),
    Blank,
}

impl Line {
    pub const END: Self = Self::End(Closer::Present);

    /// Declares a local that never changes.
    pub fn declare(name: &str, value: Expr) -> Self {
        Self::Let {
            name: name.to_owned(),
            value,
            mutable: false,
        }
    }

    pub fn assign(name: &str, assignment: Assignment, value: Expr) -> Self {
        Self::Assign(name.to_owned(), assignment, value)
    }

    pub fn set(name: &str, value: Expr) -> Self {
        Self::assign(name, Assignment::Set, value)
    }

    pub fn increase(name: &str, value: Expr) -> Self {
        Self::assign(name, Assignment::Increase, value)
    }

    pub fn decrease(name: &str, value: Expr) -> Self {
        Self::assign(name, Assignment::Decrease, value)
    }

    pub fn repeat(counter: &str, times: Expr) -> Self {
        Self::Repeat {
            counter: counter.to_owned(),
            times,
        }
    }

    /// Calls `visit` on every expression of the line, outermost first.
    pub fn visit<'a>(&'a self, mut visit: impl FnMut(&'a Expr)) {
        match self {
            Self::Let { value, .. }
            | Self::Assign(_, _, value)
            | Self::Do(value)
            | Self::Return(value)
            | Self::If(value)
            | Self::ElseIf(value)
            | Self::While(value)
            | Self::Repeat { times: value, .. } => value.visit(&mut visit),
            _ => {}
        }
    }

    /// In the same order as [`Self::visit`].
    pub fn visit_mut(&mut self, mut visit: impl FnMut(&mut Expr)) {
        match self {
            Self::Let { value, .. }
            | Self::Assign(_, _, value)
            | Self::Do(value)
            | Self::Return(value)
            | Self::If(value)
            | Self::ElseIf(value)
            | Self::While(value)
            | Self::Repeat { times: value, .. } => value.visit_mut(&mut visit),
            _ => {}
        }
    }

    /// Calls `visit` on the callee and the arguments of every call that is not wrapped.
    pub fn visit_calls_mut(&mut self, mut visit: impl FnMut(&mut Callee, &mut [Expr])) {
        self.visit_mut(|expr| {
            if let Expr::Call(callee, arguments) = expr {
                visit(callee, arguments);
            }
        });
    }

    pub fn count_numbers(&self) -> usize {
        let mut count = 0;
        self.visit(|expr| count += usize::from(matches!(expr, Expr::Int(_))));
        count
    }

    /// Adds `amount` to the line's last number, if it has one.
    pub fn nudge(&mut self, amount: u32) {
        let mut numbers_left = self.count_numbers();
        self.visit_mut(|expr| {
            if let Expr::Int(value) = expr {
                numbers_left -= 1;
                if numbers_left == 0 {
                    *value += amount;
                }
            }
        });
    }
}
