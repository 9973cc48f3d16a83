//! Prints Python.

use heck::ToPascalCase;

use super::dialect::{Dialect, annotated, comma_list, imported_names, paragraph};
use crate::program::callee::{Callee, ModulePath};
use crate::program::function::{Function, Type, Variable};
use crate::program::module::{Import, Item, Module};
use crate::program::operator::Operator;

pub struct Python;

impl Dialect for Python {
    fn path(&self, project: &str, module: &ModulePath) -> String {
        format!("{project}/{}/{}.py", module.package, module.name)
    }

    fn header(&self, project: &str, module: &Module) -> String {
        let mut text = format!("{}\n\n", self.doc(&module.doc));
        if has_a_record(module) {
            text += "from dataclasses import dataclass\n\n";
        }
        let imports = module.imports();
        text + &paragraph(imports.iter().map(|import| import_line(project, import)))
    }

    fn has_braces(&self) -> bool {
        false
    }

    fn blank_lines_between_items(&self) -> usize {
        2
    }

    fn terminator(&self) -> &'static str {
        ""
    }

    fn doc(&self, text: &str) -> String {
        format!("\"\"\"{text}\"\"\"")
    }

    fn local_name(&self, name: &str) -> String {
        name.to_owned()
    }

    fn type_name(&self, kind: &Type) -> String {
        match kind {
            Type::Int => "int".into(),
            Type::Bool => "bool".into(),
            Type::Text => "str".into(),
            Type::Record(name) => name.to_pascal_case(),
            Type::List(name) => format!("list[{}]", name.to_pascal_case()),
        }
    }

    fn constant(&self, name: &str, value: u32) -> String {
        format!("{name} = {value}")
    }

    fn record(&self, name: &str, doc: &str, fields: &[Variable]) -> String {
        let doc = self.doc(doc);
        let mut text = format!("@dataclass(frozen=True)\nclass {name}:\n    {doc}\n");
        for field in fields {
            text += &format!("\n    {}", annotated(self, field));
        }
        text
    }

    fn reexport(&self, _project: &str, _module: &ModulePath, callee: &Callee) -> String {
        format!("__all__ = [\"{}\"]", callee.name)
    }

    fn signature(&self, function: &Function) -> String {
        let parameters = comma_list(&function.parameters, |variable| annotated(self, variable));
        let returns = match &function.returns {
            Some(kind) => self.type_name(kind),
            None => "None".into(),
        };
        format!("def {}({parameters}) -> {returns}", function.name)
    }

    fn declaration(&self, name: &str, value: &str, _mutable: bool) -> String {
        format!("{name} = {value}")
    }

    fn else_if_keyword(&self) -> &'static str {
        "elif"
    }

    fn repeat(&self, counter: &str, times: &str) -> String {
        format!("for {counter} in range({times})")
    }

    fn print(&self, label: &str, value: &str) -> String {
        format!("print({label}, {value})")
    }

    fn count(&self, list: &str) -> String {
        format!("len({list})")
    }

    fn negation(&self) -> &'static str {
        "not "
    }

    fn operator(&self, operator: Operator) -> &'static str {
        match operator {
            Operator::And => "and",
            Operator::Or => "or",
            Operator::Divide => "//",
            other => other.symbol(),
        }
    }
}

fn has_a_record(module: &Module) -> bool {
    let mut items = module.items.iter();
    items.any(|item| matches!(item, Item::Record { .. }))
}

fn import_line(project: &str, import: &Import) -> String {
    let ModulePath { package, name } = import.from;
    let names = imported_names(&Python, &import.callees);
    format!("from {project}.{package}.{name} import {names}")
}
