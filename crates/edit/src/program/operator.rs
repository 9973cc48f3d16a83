//! The operators of expressions and assignments.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Operator {
    Or,
    And,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Plus,
    Minus,
    Times,
    Divide,
    Modulo,
}

/// How tightly an expression binds, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Precedence {
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Atom,
}

impl Operator {
    /// As C spells it.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Or => "||",
            Self::And => "&&",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
            Self::Plus => "+",
            Self::Minus => "-",
            Self::Times => "*",
            Self::Divide => "/",
            Self::Modulo => "%",
        }
    }

    pub fn precedence(self) -> Precedence {
        match self {
            Self::Or => Precedence::Or,
            Self::And => Precedence::And,
            Self::Less | Self::AtMost | Self::Greater | Self::AtLeast => Precedence::Comparison,
            Self::Plus | Self::Minus => Precedence::Sum,
            Self::Times | Self::Divide | Self::Modulo => Precedence::Product,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Assignment {
    Set,
    Increase,
    Decrease,
    Multiply,
}

impl Assignment {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Set => "=",
            Self::Increase => "+=",
            Self::Decrease => "-=",
            Self::Multiply => "*=",
        }
    }
}
