//! The walk over the program model that all languages share.

use heck::ToPascalCase;

use super::dialect::{Dialect, comma_list};
use crate::program::callee::Callee;
use crate::program::expr::{Closer, Expr};
use crate::program::function::Function;
use crate::program::line::Line;
use crate::program::module::{Item, Module};
use crate::program::operator::{Operator, Precedence};

pub struct Writer {
    dialect: &'static dyn Dialect,
    project: &'static str,
    comment_marker: &'static str,
    depth: usize,
    text: String,
}

impl Writer {
    pub fn new(
        dialect: &'static dyn Dialect,
        project: &'static str,
        comment_marker: &'static str,
    ) -> Self {
        Self {
            dialect,
            project,
            comment_marker,
            depth: 0,
            text: String::new(),
        }
    }

    pub fn into_text(self) -> String {
        self.text
    }

    pub fn module(&mut self, module: &Module) {
        self.text = self.dialect.header(self.project, module);
        self.depth = usize::from(self.dialect.wraps_items_in_class());
        let mut previous = None;
        for item in &module.items {
            for _ in 0..self.blank_lines_above(item, previous) {
                self.text.push('\n');
            }
            self.item(item);
            previous = Some(item);
        }
        if self.dialect.wraps_items_in_class() {
            self.text.push_str("}\n");
        }
    }

    fn blank_lines_above(&self, item: &Item, previous: Option<&Item>) -> usize {
        let usual = self.dialect.blank_lines_between_items();
        match (previous, item) {
            (None, Item::Constant { .. } | Item::Reexport(_)) => 0,
            (None, _) => usual - 1,
            (Some(Item::Constant { .. }), Item::Constant { .. }) => 0,
            (Some(_), _) => usual,
        }
    }

    fn item(&mut self, item: &Item) {
        let dialect = self.dialect;
        match item {
            Item::Constant { name, value } => {
                self.write(&dialect.constant(&dialect.constant_name(name), *value));
            }
            Item::Record { name, doc, fields } => {
                self.write(&dialect.record(&name.to_pascal_case(), doc, fields));
            }
            Item::Function(function) => self.function(function),
            Item::Reexport(callee) => {
                if let Some(from) = &callee.module {
                    self.write(&dialect.reexport(self.project, from, callee));
                }
            }
            Item::Banner(lines) => {
                for line in lines {
                    self.comment(line);
                }
            }
        }
    }

    pub fn function(&mut self, function: &Function) {
        let doc = self.dialect.doc(&function.doc);
        let signature = self.dialect.signature(function);
        if self.dialect.has_braces() {
            self.write(&doc);
            self.open(&signature);
        } else {
            self.open(&signature);
            self.write(&doc);
        }
        self.body(&function.body);
        self.close(Closer::Present);
    }

    pub fn body(&mut self, lines: &[Line]) {
        if let [statements @ .., Line::Return(value)] = lines {
            self.statements(statements);
            self.write(&self.dialect.last_return(&self.expr(value)));
        } else {
            self.statements(lines);
        }
    }

    pub fn statements(&mut self, lines: &[Line]) {
        for line in lines {
            self.line(line);
        }
    }

    fn line(&mut self, line: &Line) {
        let dialect = self.dialect;
        match line {
            Line::Let {
                name,
                value,
                mutable,
            } => {
                let name = dialect.local_name(name);
                self.terminated(&dialect.declaration(&name, &self.expr(value), *mutable));
            }
            Line::Assign(name, assignment, value) => {
                let name = dialect.local_name(name);
                let symbol = assignment.symbol();
                self.terminated(&format!("{name} {symbol} {}", self.expr(value)));
            }
            Line::Do(call) => self.terminated(&self.expr(call)),
            Line::Return(value) => self.terminated(&format!("return {}", self.expr(value))),
            Line::Print { label, value } => self.terminated(&dialect.print(label, value)),
            Line::If(condition) => self.open(&self.conditional("if", condition)),
            Line::ElseIf(condition) => {
                self.reopen(&self.conditional(dialect.else_if_keyword(), condition));
            }
            Line::Else => self.reopen("else"),
            Line::ForEach { item, record, list } => {
                let item = dialect.local_name(item);
                self.open(&dialect.for_each(&item, record, &dialect.local_name(list)));
            }
            Line::Repeat { counter, times } => {
                self.open(&dialect.repeat(&dialect.local_name(counter), &self.expr(times)));
            }
            Line::While(condition) => {
                self.open(&self.conditional(dialect.while_keyword(), condition));
            }
            Line::End(closer) => self.close(*closer),
            Line::Continue => self.terminated("continue"),
            Line::Break => self.terminated("break"),
            Line::Comment(text) => self.comment(text),
            Line::Blank => self.write(""),
        }
    }

    /// Writes each of the lines at the current depth.
    fn write(&mut self, lines: &str) {
        for line in lines.split('\n') {
            if !line.is_empty() {
                for _ in 0..self.depth {
                    self.text.push_str(self.dialect.indent());
                }
                self.text.push_str(line);
            }
            self.text.push('\n');
        }
    }

    fn open(&mut self, head: &str) {
        let opener = if self.dialect.has_braces() { " {" } else { ":" };
        self.write(&format!("{head}{opener}"));
        self.depth += 1;
    }

    /// Closes a block and opens the next on the same line.
    fn reopen(&mut self, head: &str) {
        let closer = if self.dialect.has_braces() { "} " } else { "" };
        self.depth -= 1;
        self.open(&format!("{closer}{head}"));
    }

    fn close(&mut self, closer: Closer) {
        self.depth -= 1;
        if self.dialect.has_braces() {
            for _ in 0..closer.times_written() {
                self.write("}");
            }
        }
    }

    fn comment(&mut self, text: &str) {
        self.write(&format!("{} {text}", self.comment_marker));
    }

    fn terminated(&mut self, statement: &str) {
        self.write(&format!("{statement}{}", self.dialect.terminator()));
    }

    fn conditional(&self, keyword: &str, condition: &Expr) -> String {
        self.dialect.conditional(keyword, &self.expr(condition))
    }

    fn expr(&self, expr: &Expr) -> String {
        let dialect = self.dialect;
        match expr {
            Expr::Int(value) => value.to_string(),
            Expr::Text(text) => format!("\"{text}\""),
            Expr::Var(name) => dialect.local_name(name),
            Expr::Constant(name) => dialect.constant_name(name),
            Expr::Field { record, field } => {
                format!("{}.{}", dialect.local_name(record), dialect.field(field))
            }
            Expr::Count(list) => dialect.count(&dialect.local_name(list)),
            Expr::Not(inner) => {
                let operand = self.operand(inner, inner.precedence() < Precedence::Atom);
                format!("{}{operand}", dialect.negation())
            }
            Expr::Binary(left, operator, right) => self.binary(left, *operator, right),
            Expr::TextIs(text, literal) => {
                dialect.text_is(&self.expr(text), &format!("\"{literal}\""))
            }
            Expr::Call(callee, arguments) => {
                let arguments = comma_list(arguments, |argument| self.expr(argument));
                format!("{}({arguments})", self.callee(callee))
            }
            Expr::WrappedCall(..) => self.with_comma(expr, ""),
        }
    }

    fn binary(&self, left: &Expr, operator: Operator, right: &Expr) -> String {
        let left = self.operand(left, left.precedence() < operator.precedence());
        let right = self.operand(right, right.precedence() <= operator.precedence());
        format!("{left} {} {right}", self.dialect.operator(operator))
    }

    fn operand(&self, expr: &Expr, needs_parentheses: bool) -> String {
        let text = self.expr(expr);
        if needs_parentheses {
            format!("({text})")
        } else {
            text
        }
    }

    fn callee(&self, callee: &Callee) -> String {
        match &callee.module {
            Some(module) => self.dialect.imported(self.project, module, callee),
            None => self.dialect.function_name(&callee.name),
        }
    }

    /// An expression and its `comma`, which goes with the closing bracket if that is damaged.
    fn with_comma(&self, expr: &Expr, comma: &str) -> String {
        let Expr::WrappedCall(callee, arguments, closer) = expr else {
            return format!("{}{comma}", self.expr(expr));
        };
        let mut text = format!("{}(", self.callee(callee));
        for argument in arguments {
            for line in self.with_comma(argument, ",").lines() {
                text += &format!("\n{}{line}", self.dialect.indent());
            }
        }
        text + &format!("\n){comma}").repeat(closer.times_written())
    }
}
