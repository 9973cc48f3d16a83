//! A small, language-neutral model of a program. Names are snake_case; a printer respells them.

use std::collections::BTreeSet;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ModulePath {
    pub package: String,
    pub name: String,
}

#[derive(Debug, Clone)]
pub struct Module {
    pub path: ModulePath,
    pub doc: String,
    pub items: Vec<Item>,
}

#[derive(Debug, Clone)]
pub enum Item {
    Constant {
        name: String,
        value: u32,
    },
    Record {
        name: String,
        doc: String,
        fields: Vec<Variable>,
    },
    Function(Function),
    /// Offers another module's function of two integers under the same name.
    Reexport(Callee),
    /// Comment lines that belong to no declaration.
    Banner(Vec<String>),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Type {
    Int,
    Bool,
    Text,
    Record(String),
    List(String),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Variable {
    pub name: String,
    pub kind: Type,
}

#[derive(Debug, Clone)]
pub struct Function {
    pub name: String,
    pub doc: String,
    pub parameters: Vec<Variable>,
    pub returns: Option<Type>,
    pub body: Vec<Line>,
}

/// A body is flat, one entry to a source line, so that a family can name a place by an index.
#[derive(Debug, Clone, PartialEq)]
pub enum Line {
    Let {
        name: String,
        value: Expr,
        mutable: bool,
    },
    /// The operator is `=`, `+=`, `-=` or `*=`.
    Assign(String, &'static str, Expr),
    Do(Expr),
    Return(Expr),
    /// Writes two variables to the console.
    Print(String, String),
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

/// A closing brace or bracket, which `fix-braces` damages.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Closer {
    Present,
    Missing,
    Doubled,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Expr {
    Int(u32),
    Text(String),
    Var(String),
    Constant(String),
    Field(String, String),
    /// The length of a list. Only a `Let` may hold it, for Rust needs a cast.
    Count(String),
    Not(Box<Expr>),
    /// The operator is spelled as in C.
    Binary(Box<Expr>, &'static str, Box<Expr>),
    TextIs(Box<Expr>, String),
    Call(Callee, Vec<Expr>),
    /// A call with one argument to a line.
    Wrapped(Callee, Vec<Expr>, Closer),
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Callee {
    /// `None` for a function of the calling module.
    pub module: Option<ModulePath>,
    pub name: String,
    pub reach: Reach,
}

/// How a module reaches an imported function.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Plain,
    /// By its own name, although another import has that name too.
    Contested,
    /// By a qualified name or by this alias, which a rename leaves alone.
    Aliased(String),
}

impl Callee {
    pub fn is_aliased(&self) -> bool {
        matches!(self.reach, Reach::Aliased(_))
    }

    /// The name that the importing module knows it by.
    pub fn binding(&self) -> &str {
        if let Reach::Aliased(alias) = &self.reach {
            alias
        } else {
            &self.name
        }
    }

    pub fn of(module: &ModulePath, name: &str) -> Self {
        Self {
            module: Some(module.clone()),
            name: name.to_owned(),
            reach: Reach::Plain,
        }
    }

    pub fn call(&self, arguments: impl Into<Vec<Expr>>) -> Expr {
        Expr::Call(self.clone(), arguments.into())
    }
}

impl Variable {
    pub fn new(name: &str, kind: Type) -> Self {
        Self {
            name: name.to_owned(),
            kind,
        }
    }
}

impl Expr {
    pub fn var(name: &str) -> Self {
        Self::Var(name.to_owned())
    }

    pub fn op(self, operator: &'static str, right: Expr) -> Self {
        Self::Binary(Box::new(self), operator, Box::new(right))
    }

    /// Calls `visit` on this expression and all inside it, outermost first.
    pub fn visit_mut(&mut self, visit: &mut impl FnMut(&mut Expr)) {
        visit(self);
        match self {
            Self::Not(inner) | Self::TextIs(inner, _) => inner.visit_mut(visit),
            Self::Binary(left, _, right) => [left, right]
                .into_iter()
                .for_each(|side| side.visit_mut(visit)),
            Self::Call(_, arguments) | Self::Wrapped(_, arguments, _) => arguments
                .iter_mut()
                .for_each(|argument| argument.visit_mut(visit)),
            _ => {}
        }
    }

    fn collect_callees<'a>(&'a self, callees: &mut BTreeSet<&'a Callee>) {
        match self {
            Self::Not(inner) | Self::TextIs(inner, _) => inner.collect_callees(callees),
            Self::Binary(left, _, right) => [left, right]
                .into_iter()
                .for_each(|side| side.collect_callees(callees)),
            Self::Call(callee, arguments) | Self::Wrapped(callee, arguments, _) => {
                callees.insert(callee);
                arguments
                    .iter()
                    .for_each(|argument| argument.collect_callees(callees));
            }
            _ => {}
        }
    }
}

impl Line {
    pub const END: Self = Self::End(Closer::Present);

    pub fn constant(name: &str, value: Expr) -> Self {
        Self::Let {
            name: name.to_owned(),
            value,
            mutable: false,
        }
    }

    pub fn assign(name: &str, operator: &'static str, value: Expr) -> Self {
        Self::Assign(name.to_owned(), operator, value)
    }

    fn expression(&self) -> Option<&Expr> {
        match self {
            Self::Let { value, .. }
            | Self::Assign(_, _, value)
            | Self::Do(value)
            | Self::Return(value) => Some(value),
            Self::If(value)
            | Self::ElseIf(value)
            | Self::While(value)
            | Self::Repeat { times: value, .. } => Some(value),
            _ => None,
        }
    }

    pub fn visit_mut(&mut self, visit: &mut impl FnMut(&mut Expr)) {
        match self {
            Self::Let { value, .. }
            | Self::Assign(_, _, value)
            | Self::Do(value)
            | Self::Return(value) => value.visit_mut(visit),
            Self::If(value)
            | Self::ElseIf(value)
            | Self::While(value)
            | Self::Repeat { times: value, .. } => value.visit_mut(visit),
            _ => {}
        }
    }

    /// Adds `amount` to the line's last number, and says whether it has one.
    pub fn nudge(&mut self, amount: u32) -> bool {
        let mut numbers = 0;
        self.visit_mut(&mut |expr| numbers += usize::from(matches!(expr, Expr::Int(_))));
        let mut left = numbers;
        self.visit_mut(&mut |expr| {
            if let Expr::Int(value) = expr {
                left -= 1;
                *value += if left == 0 { amount } else { 0 };
            }
        });
        numbers > 0
    }
}

impl Module {
    pub fn reexports(&self, callee: &Callee) -> bool {
        self.items
            .iter()
            .any(|item| matches!(item, Item::Reexport(offered) if offered == callee))
    }

    pub fn functions_mut(&mut self) -> impl Iterator<Item = &mut Function> {
        self.items.iter_mut().filter_map(|item| {
            if let Item::Function(function) = item {
                Some(function)
            } else {
                None
            }
        })
    }

    pub fn position(&self, name: &str) -> usize {
        let is_named =
            |item: &Item| matches!(item, Item::Function(function) if function.name == name);
        self.items
            .iter()
            .position(is_named)
            .expect("a family names only functions that it made")
    }

    pub fn function_mut(&mut self, name: &str) -> &mut Function {
        self.functions_mut()
            .find(|function| function.name == name)
            .expect("a family names only functions that it made")
    }

    /// The functions of other modules that this one uses, in order of module and name.
    pub fn imports(&self) -> Vec<(&ModulePath, &Callee)> {
        let mut callees = BTreeSet::new();
        for item in &self.items {
            match item {
                Item::Function(function) => function
                    .body
                    .iter()
                    .filter_map(Line::expression)
                    .for_each(|expr| expr.collect_callees(&mut callees)),
                Item::Reexport(callee) => drop(callees.insert(callee)),
                _ => {}
            }
        }
        callees
            .into_iter()
            .filter_map(|callee| Some((callee.module.as_ref()?, callee)))
            .collect()
    }
}
