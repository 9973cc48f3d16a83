//! The walk over the program model that all languages share.

use super::{Dialect, Printer, comma_list};
use crate::program::{Callee, Closer, Expr, Function, Item, Line, Module};

pub struct Writer {
    printer: Printer,
    dialect: &'static dyn Dialect,
    depth: usize,
    pub text: String,
}

fn precedence(expr: &Expr) -> u8 {
    match expr {
        Expr::Binary(_, "||", _) => 1,
        Expr::Binary(_, "&&", _) => 2,
        Expr::Binary(_, "+" | "-", _) => 4,
        Expr::Binary(_, "*" | "/" | "%", _) => 5,
        Expr::Binary(..) | Expr::TextIs(..) => 3,
        _ => 6,
    }
}

impl Closer {
    fn times(self) -> usize {
        match self {
            Self::Missing => 0,
            Self::Present => 1,
            Self::Doubled => 2,
        }
    }
}

impl Writer {
    pub fn new(printer: Printer) -> Self {
        Self {
            printer,
            dialect: printer.dialect,
            depth: 0,
            text: String::new(),
        }
    }

    fn write(&mut self, lines: &str) {
        for line in lines.split('\n') {
            if !line.is_empty() {
                self.text
                    .extend(std::iter::repeat_n(self.dialect.indent(), self.depth));
                self.text.push_str(line);
            }
            self.text.push('\n');
        }
    }

    pub fn module(&mut self, module: &Module) {
        let (dialect, project) = (self.dialect, self.printer.project);
        self.text = dialect.header(project, module, &module.imports());
        self.depth = usize::from(dialect.wraps_items_in_class());
        let mut previous: Option<&Item> = None;
        for item in &module.items {
            let gap = match (previous.replace(item), item) {
                (None, Item::Constant { .. } | Item::Reexport(_))
                | (Some(Item::Constant { .. }), Item::Constant { .. }) => 0,
                (None, _) => self.printer.blank_lines_between_items() - 1,
                _ => self.printer.blank_lines_between_items(),
            };
            self.text.push_str(&"\n".repeat(gap));
            match item {
                Item::Constant { name, value } => {
                    self.write(&dialect.constant(&dialect.constant_name(name), *value))
                }
                Item::Record { name, doc, fields } => {
                    self.write(&dialect.record(&heck::AsPascalCase(name).to_string(), doc, fields))
                }
                Item::Function(function) => self.function(function),
                Item::Reexport(callee) => callee
                    .module
                    .iter()
                    .for_each(|from| self.write(&dialect.reexport(project, from, callee))),
                Item::Banner(lines) => lines.iter().for_each(|line| self.comment(line)),
            }
        }
        if dialect.wraps_items_in_class() {
            self.text.push_str("}\n");
        }
    }

    pub fn function(&mut self, function: &Function) {
        let (doc, signature) = (
            self.dialect.doc(&function.doc),
            self.dialect.signature(function),
        );
        if self.dialect.has_braces() {
            self.write(&doc);
            self.open(&signature);
        } else {
            self.open(&signature);
            self.write(&doc);
        }
        self.statements(&function.body, true);
        self.close(Closer::Present);
    }

    fn open(&mut self, head: &str) {
        self.write(&format!(
            "{head}{}",
            if self.dialect.has_braces() { " {" } else { ":" }
        ));
        self.depth += 1;
    }

    fn reopen(&mut self, head: &str) {
        self.depth -= 1;
        self.open(&if self.dialect.has_braces() {
            format!("}} {head}")
        } else {
            head.replacen("else if", "elif", 1)
        });
    }

    fn close(&mut self, closer: Closer) {
        self.depth -= 1;
        if self.dialect.has_braces() {
            (0..closer.times()).for_each(|_| self.write("}"));
        }
    }

    fn comment(&mut self, text: &str) {
        self.write(&format!("{} {text}", self.printer.language.line_comment()));
    }

    fn simple(&mut self, statement: &str) {
        self.write(&format!("{statement}{}", self.dialect.terminator()));
    }

    pub fn statements(&mut self, lines: &[Line], end_function: bool) {
        let dialect = self.dialect;
        let name = |name: &str| dialect.local_name(name);
        for (at, line) in lines.iter().enumerate() {
            match line {
                Line::Let {
                    name: local,
                    value,
                    mutable,
                } => self.simple(&dialect.declaration(&name(local), &self.expr(value), *mutable)),
                Line::Assign(local, operator, value) => {
                    self.simple(&format!("{} {operator} {}", name(local), self.expr(value)))
                }
                Line::Do(call) => self.simple(&self.expr(call)),
                Line::Return(value) if end_function && at + 1 == lines.len() => {
                    self.write(&dialect.last_return(&self.expr(value)))
                }
                Line::Return(value) => self.simple(&format!("return {}", self.expr(value))),
                Line::Print(label, value) => self.simple(&dialect.print(label, value)),
                Line::If(condition) => self.open(&dialect.condition("if", &self.expr(condition))),
                Line::ElseIf(condition) => {
                    self.reopen(&dialect.condition("else if", &self.expr(condition)))
                }
                Line::Else => self.reopen("else"),
                Line::ForEach { item, record, list } => {
                    self.open(&dialect.for_each(&name(item), record, &name(list)))
                }
                Line::Repeat { counter, times } => {
                    self.open(&dialect.repeat(&name(counter), &self.expr(times)))
                }
                Line::While(condition) => {
                    self.open(&dialect.condition("while", &self.expr(condition)))
                }
                Line::End(closer) => self.close(*closer),
                Line::Continue => self.simple("continue"),
                Line::Break => self.simple("break"),
                Line::Comment(text) => self.comment(text),
                Line::Blank => self.write(""),
            }
        }
    }

    fn callee(&self, callee: &Callee) -> String {
        match &callee.module {
            Some(module) => self.dialect.imported(self.printer.project, module, callee),
            None => self.dialect.function_name(&callee.name),
        }
    }

    fn expr(&self, expr: &Expr) -> String {
        let dialect = self.dialect;
        let operand = |inner: &Expr, least: u8| {
            if precedence(inner) < least {
                format!("({})", self.expr(inner))
            } else {
                self.expr(inner)
            }
        };
        match expr {
            Expr::Int(value) => value.to_string(),
            Expr::Text(text) => format!("\"{text}\""),
            Expr::Var(name) => dialect.local_name(name),
            Expr::Constant(name) => dialect.constant_name(name),
            Expr::Field(record, field) => {
                format!("{}.{}", dialect.local_name(record), dialect.field(field))
            }
            Expr::Count(list) => dialect.count(&dialect.local_name(list)),
            Expr::Not(inner) => format!("{}{}", dialect.operator("!"), operand(inner, 6)),
            Expr::Binary(left, operator, right) => {
                let own = precedence(expr);
                format!(
                    "{} {} {}",
                    operand(left, own),
                    dialect.operator(operator),
                    operand(right, own + 1)
                )
            }
            Expr::TextIs(text, literal) => {
                dialect.text_is(&self.expr(text), &format!("\"{literal}\""))
            }
            Expr::Call(callee, arguments) => {
                format!(
                    "{}({})",
                    self.callee(callee),
                    comma_list(arguments, |argument| self.expr(argument))
                )
            }
            Expr::Wrapped(..) => self.wrapped(expr, ""),
        }
    }

    /// An argument with its `comma`, which goes with the closing bracket if that is damaged.
    fn wrapped(&self, expr: &Expr, comma: &str) -> String {
        let Expr::Wrapped(callee, arguments, closer) = expr else {
            return format!("{}{comma}", self.expr(expr));
        };
        let mut text = format!("{}(", self.callee(callee));
        for line in arguments.iter().map(|argument| self.wrapped(argument, ",")) {
            text.extend(
                line.lines()
                    .map(|line| format!("\n{}{line}", self.dialect.indent())),
            );
        }
        text + &format!("\n){comma}").repeat(closer.times())
    }
}
