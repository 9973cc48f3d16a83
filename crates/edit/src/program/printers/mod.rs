//! Turns the program model into source. The walk is shared; each language supplies a `Dialect`.

mod go;
mod java;
mod python;
mod rust;
mod swift;
mod typescript;
mod writer;

use heck::{ToLowerCamelCase, ToShoutySnakeCase};
use repobench_syntax::Language;
use writer::Writer;

use crate::program::{Callee, Function, Line, Module, ModulePath, Type, Variable};

type Imports<'a> = [(&'a ModulePath, &'a Callee)];

/// How one language spells things. The defaults are those of the curly-brace family.
trait Dialect: Sync {
    fn path(&self, project: &str, module: &ModulePath) -> String;
    /// Files that the build needs to reach every module.
    fn build_files(&self, _project: &str, _modules: &[&Module]) -> Vec<(String, String)> {
        Vec::new()
    }
    /// Everything above the first item.
    fn header(&self, project: &str, module: &Module, imports: &Imports) -> String;
    /// Items stand inside a class, which the header opens.
    fn wraps_items_in_class(&self) -> bool {
        false
    }
    fn has_braces(&self) -> bool {
        true
    }
    fn indent(&self) -> &'static str {
        "    "
    }
    fn terminator(&self) -> &'static str {
        ";"
    }
    fn doc(&self, text: &str) -> String;
    fn local_name(&self, name: &str) -> String {
        name.to_lower_camel_case()
    }
    fn function_name(&self, name: &str) -> String {
        self.local_name(name)
    }
    fn constant_name(&self, name: &str) -> String {
        name.to_shouty_snake_case()
    }
    fn field(&self, name: &str) -> String {
        self.local_name(name)
    }
    /// How a call names a function of another module.
    fn imported(&self, _project: &str, _module: &ModulePath, callee: &Callee) -> String {
        self.function_name(callee.binding())
    }
    fn type_name(&self, kind: &Type) -> String;
    fn constant(&self, name: &str, value: u32) -> String;
    fn record(&self, name: &str, doc: &str, fields: &[Variable]) -> String;
    fn reexport(&self, project: &str, module: &ModulePath, callee: &Callee) -> String;
    fn signature(&self, function: &Function) -> String;
    fn declaration(&self, name: &str, value: &str, mutable: bool) -> String;
    fn condition(&self, keyword: &str, condition: &str) -> String {
        format!("{keyword} {condition}")
    }
    fn for_each(&self, item: &str, _record: &str, list: &str) -> String {
        format!("for {item} in {list}")
    }
    fn repeat(&self, counter: &str, times: &str) -> String;
    fn last_return(&self, value: &str) -> String {
        format!("return {value}{}", self.terminator())
    }
    fn print(&self, label: &str, value: &str) -> String;
    fn count(&self, list: &str) -> String;
    fn text_is(&self, text: &str, literal: &str) -> String {
        format!("{text} == {literal}")
    }
    fn operator(&self, operator: &'static str) -> &'static str {
        operator
    }
}

/// The imports of each module in turn.
fn by_module<'a, 'b>(
    imports: &'a Imports<'b>,
) -> impl Iterator<Item = (&'b ModulePath, Vec<&'b Callee>)> + 'a {
    imports
        .chunk_by(|a, b| a.0 == b.0)
        .map(|run| (run[0].0, run.iter().map(|(_, callee)| *callee).collect()))
}

fn comma_list<T>(items: &[T], print: impl Fn(&T) -> String) -> String {
    items.iter().map(print).collect::<Vec<_>>().join(", ")
}

/// Lines, then a blank one; or nothing.
fn paragraph(lines: impl IntoIterator<Item = String>) -> String {
    let text = repobench_patch::internal::join_lines(lines);
    if text.is_empty() { text } else { text + "\n" }
}

#[derive(Clone, Copy)]
pub struct Printer {
    pub language: Language,
    project: &'static str,
    dialect: &'static dyn Dialect,
}

impl Printer {
    pub fn new(language: Language, project: &'static str) -> Self {
        let dialect: &dyn Dialect = repobench_syntax::ByLanguage::<&dyn Dialect> {
            typescript: &typescript::TypeScript,
            go: &go::Go,
            swift: &swift::Swift,
            python: &python::Python,
            java: &java::Java,
            rust: &rust::Rust,
        }
        .of(language);
        Self {
            language,
            project,
            dialect,
        }
    }

    pub fn has_braces(self) -> bool {
        self.dialect.has_braces()
    }

    pub fn blank_lines_between_items(self) -> usize {
        if self.has_braces() { 1 } else { 2 }
    }

    pub fn path(self, module: &ModulePath) -> String {
        self.dialect.path(self.project, module)
    }

    pub fn build_files(self, modules: &[&Module]) -> Vec<(String, String)> {
        self.dialect.build_files(self.project, modules)
    }

    pub fn function_name(self, name: &str) -> String {
        self.dialect.function_name(name)
    }

    pub fn local_name(self, name: &str) -> String {
        self.dialect.local_name(name)
    }

    pub fn module(self, module: &Module) -> String {
        let mut writer = Writer::new(self);
        writer.module(module);
        writer.text
    }

    pub fn function(self, function: &Function) -> String {
        let mut writer = Writer::new(self);
        writer.function(function);
        writer.text
    }

    /// Statements at the margin. `end_function` says that the last is the function's last.
    pub fn statements(self, lines: &[Line], end_function: bool) -> String {
        let mut writer = Writer::new(self);
        writer.statements(lines, end_function);
        writer.text
    }

    /// The first line of the function's declaration, without its brace or colon.
    pub fn signature(self, function: &Function) -> String {
        self.dialect.signature(function)
    }
}
