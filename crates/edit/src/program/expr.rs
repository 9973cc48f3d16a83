//! Expressions.

use super::callee::Callee;
use super::operator::{Operator, Precedence};

#[derive(Debug, Clone, PartialEq)]
pub enum Expr {
    Int(u32),
    Text(String),
    Var(String),
    Constant(String),
    Field {
        record: String,
        field: String,
    },
    /// The length of a list. Only a `Let` may hold it, for Rust needs a cast.
    Count(String),
    Not(Box<Expr>),
    Binary(Box<Expr>, Operator, Box<Expr>),
    /// Compares a string with a literal.
    TextIs(Box<Expr>, String),
    Call(Callee, Vec<Expr>),
    /// A call with one argument to a line.
    WrappedCall(Callee, Vec<Expr>, Closer),
}

/// A closing brace or bracket, which a task may damage.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Closer {
    Present,
    Missing,
    Doubled,
}

impl Closer {
    pub fn times_written(self) -> usize {
        match self {
            Self::Missing => 0,
            Self::Present => 1,
            Self::Doubled => 2,
        }
    }
}

impl Callee {
    pub fn call(&self, arguments: impl Into<Vec<Expr>>) -> Expr {
        Expr::Call(self.clone(), arguments.into())
    }
}

impl Expr {
    pub fn var(name: &str) -> Self {
        Self::Var(name.to_owned())
    }

    pub fn text(text: &str) -> Self {
        Self::Text(text.to_owned())
    }

    pub fn field(record: String, field: &str) -> Self {
        Self::Field {
            record,
            field: field.to_owned(),
        }
    }

    pub fn binary(self, operator: Operator, right: Self) -> Self {
        Self::Binary(Box::new(self), operator, Box::new(right))
    }

    pub fn plus(self, right: Self) -> Self {
        self.binary(Operator::Plus, right)
    }

    pub fn minus(self, right: Self) -> Self {
        self.binary(Operator::Minus, right)
    }

    pub fn times(self, right: Self) -> Self {
        self.binary(Operator::Times, right)
    }

    pub fn divided_by(self, right: Self) -> Self {
        self.binary(Operator::Divide, right)
    }

    pub fn modulo(self, right: Self) -> Self {
        self.binary(Operator::Modulo, right)
    }

    pub fn exceeds(self, right: Self) -> Self {
        self.binary(Operator::Greater, right)
    }

    pub fn precedence(&self) -> Precedence {
        match self {
            Self::Binary(_, operator, _) => operator.precedence(),
            Self::TextIs(..) => Precedence::Comparison,
            _ => Precedence::Atom,
        }
    }

    /// Calls `visit` on this expression and all inside it, outermost first.
    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match self {
            Self::Not(inner) | Self::TextIs(inner, _) => inner.visit(visit),
            Self::Binary(left, _, right) => {
                left.visit(visit);
                right.visit(visit);
            }
            Self::Call(_, arguments) | Self::WrappedCall(_, arguments, _) => {
                for argument in arguments {
                    argument.visit(visit);
                }
            }
            _ => {}
        }
    }

    /// In the same order as [`Self::visit`].
    pub fn visit_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        match self {
            Self::Not(inner) | Self::TextIs(inner, _) => inner.visit_mut(visit),
            Self::Binary(left, _, right) => {
                left.visit_mut(visit);
                right.visit_mut(visit);
            }
            Self::Call(_, arguments) | Self::WrappedCall(_, arguments, _) => {
                for argument in arguments {
                    argument.visit_mut(visit);
                }
            }
            _ => {}
        }
    }
}
