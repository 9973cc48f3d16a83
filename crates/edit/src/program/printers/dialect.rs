//! What a language must say about its spelling, and the helpers for saying it.

use std::collections::BTreeMap;

use heck::{ToLowerCamelCase, ToShoutySnakeCase};
use repobench_patch::internal::join_lines;

use crate::program::callee::{Callee, ModulePath};
use crate::program::function::{Function, Type, Variable};
use crate::program::module::Module;
use crate::program::operator::Operator;

/// How one language spells things. The defaults are those of the curly-brace languages.
pub trait Dialect: Sync {
    // Files.

    fn path(&self, project: &str, module: &ModulePath) -> String;

    /// Files that the build needs to reach every module, by path.
    fn build_files(&self, _project: &str, _modules: &[&Module]) -> BTreeMap<String, String> {
        BTreeMap::new()
    }

    /// Everything above the first item.
    fn header(&self, project: &str, module: &Module) -> String;

    // Layout.

    /// Items stand inside a class, which the header opens.
    fn wraps_items_in_class(&self) -> bool {
        false
    }

    fn has_braces(&self) -> bool {
        true
    }

    fn blank_lines_between_items(&self) -> usize {
        1
    }

    fn indent(&self) -> &'static str {
        "    "
    }

    fn terminator(&self) -> &'static str {
        ";"
    }

    // Names.

    fn local_name(&self, name: &str) -> String {
        name.to_lower_camel_case()
    }

    fn function_name(&self, name: &str) -> String {
        self.local_name(name)
    }

    fn constant_name(&self, name: &str) -> String {
        name.to_shouty_snake_case()
    }

    /// What follows the dot when a field is read.
    fn field(&self, name: &str) -> String {
        self.local_name(name)
    }

    /// How a call names a function of another module.
    fn imported(&self, _project: &str, _module: &ModulePath, callee: &Callee) -> String {
        self.function_name(callee.binding())
    }

    fn type_name(&self, kind: &Type) -> String;

    // Items.

    fn doc(&self, text: &str) -> String;

    fn constant(&self, name: &str, value: u32) -> String;

    fn record(&self, name: &str, doc: &str, fields: &[Variable]) -> String;

    fn reexport(&self, project: &str, module: &ModulePath, callee: &Callee) -> String;

    fn signature(&self, function: &Function) -> String;

    // Statements.

    fn declaration(&self, name: &str, value: &str, mutable: bool) -> String;

    fn else_if_keyword(&self) -> &'static str {
        "else if"
    }

    fn while_keyword(&self) -> &'static str {
        "while"
    }

    /// The head of an `if`, an `else if` or a `while`.
    fn conditional(&self, keyword: &str, condition: &str) -> String {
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

    // Expressions.

    fn count(&self, list: &str) -> String;

    fn text_is(&self, text: &str, literal: &str) -> String {
        format!("{text} == {literal}")
    }

    fn negation(&self) -> &'static str {
        "!"
    }

    fn operator(&self, operator: Operator) -> &'static str {
        operator.symbol()
    }
}

pub fn comma_list<T>(items: &[T], print: impl Fn(&T) -> String) -> String {
    items.iter().map(print).collect::<Vec<_>>().join(", ")
}

/// Lines, then a blank one; or nothing.
pub fn paragraph(lines: impl IntoIterator<Item = String>) -> String {
    let text = join_lines(lines);
    if text.is_empty() { text } else { text + "\n" }
}

/// The names in an import, for the languages that write an alias as `name as alias`.
pub fn imported_names(dialect: &impl Dialect, callees: &[&Callee]) -> String {
    comma_list(callees, |callee| imported_name(dialect, callee))
}

fn imported_name(dialect: &impl Dialect, callee: &Callee) -> String {
    let name = dialect.function_name(&callee.name);
    if callee.is_aliased() {
        format!("{name} as {}", dialect.function_name(callee.binding()))
    } else {
        name
    }
}

/// A variable, for the languages that write it as `name: Type`.
pub fn annotated(dialect: &impl Dialect, variable: &Variable) -> String {
    let name = dialect.local_name(&variable.name);
    format!("{name}: {}", dialect.type_name(&variable.kind))
}
