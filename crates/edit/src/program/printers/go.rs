//! Prints Go.

use std::collections::BTreeMap;

use heck::{ToLowerCamelCase, ToPascalCase};

use super::dialect::{Dialect, comma_list};
use crate::program::callee::{Callee, ModulePath};
use crate::program::function::{Function, Type, Variable};
use crate::program::line::Line;
use crate::program::module::{Import, Module};

pub struct Go;

impl Dialect for Go {
    fn path(&self, _project: &str, module: &ModulePath) -> String {
        format!("{}/{}/{}.go", module.package, package(module), module.name)
    }

    fn build_files(&self, project: &str, _modules: &[&Module]) -> BTreeMap<String, String> {
        let manifest = format!("module example.com/{project}\n\ngo 1.19\n");
        BTreeMap::from([("go.mod".into(), manifest)])
    }

    fn header(&self, project: &str, module: &Module) -> String {
        let package = package(&module.path);
        let imports = import_block(project, module);
        format!("// {}\npackage {package}\n\n{imports}", module.doc)
    }

    fn indent(&self) -> &'static str {
        "\t"
    }

    fn terminator(&self) -> &'static str {
        ""
    }

    fn doc(&self, text: &str) -> String {
        format!("// {text}")
    }

    fn function_name(&self, name: &str) -> String {
        name.to_pascal_case()
    }

    fn constant_name(&self, name: &str) -> String {
        name.to_lower_camel_case()
    }

    fn field(&self, name: &str) -> String {
        name.to_pascal_case()
    }

    fn imported(&self, _project: &str, module: &ModulePath, callee: &Callee) -> String {
        let name = self.function_name(&callee.name);
        format!("{}.{name}", qualifier(module, callee))
    }

    fn type_name(&self, kind: &Type) -> String {
        match kind {
            Type::Int => "int".into(),
            Type::Bool => "bool".into(),
            Type::Text => "string".into(),
            Type::Record(name) => name.to_pascal_case(),
            Type::List(name) => format!("[]{}", name.to_pascal_case()),
        }
    }

    fn constant(&self, name: &str, value: u32) -> String {
        format!("const {name} = {value}")
    }

    fn record(&self, name: &str, doc: &str, fields: &[Variable]) -> String {
        let widths = fields.iter().map(|field| self.field(&field.name).len());
        let width = widths.max().unwrap_or(0);
        let mut text = format!("{}\ntype {name} struct {{\n", self.doc(doc));
        for field in fields {
            let name = self.field(&field.name);
            text += &format!("\t{name:width$} {}\n", self.type_name(&field.kind));
        }
        text + "}"
    }

    fn reexport(&self, project: &str, module: &ModulePath, callee: &Callee) -> String {
        let name = self.function_name(&callee.name);
        format!("var {name} = {}", self.imported(project, module, callee))
    }

    fn signature(&self, function: &Function) -> String {
        let name = self.function_name(&function.name);
        let parameters = comma_list(&function.parameters, parameter);
        match &function.returns {
            Some(kind) => format!("func {name}({parameters}) {}", self.type_name(kind)),
            None => format!("func {name}({parameters})"),
        }
    }

    fn declaration(&self, name: &str, value: &str, _mutable: bool) -> String {
        format!("{name} := {value}")
    }

    fn while_keyword(&self) -> &'static str {
        "for"
    }

    fn for_each(&self, item: &str, _record: &str, list: &str) -> String {
        format!("for _, {item} := range {list}")
    }

    fn repeat(&self, counter: &str, times: &str) -> String {
        format!("for {counter} := 0; {counter} < {times}; {counter}++")
    }

    fn print(&self, label: &str, value: &str) -> String {
        format!("fmt.Println({label}, {value})")
    }

    fn count(&self, list: &str) -> String {
        format!("len({list})")
    }
}

fn package(module: &ModulePath) -> String {
    module.name.replace('_', "")
}

/// What stands before the dot in a call.
fn qualifier(module: &ModulePath, callee: &Callee) -> String {
    if callee.is_aliased() {
        format!("{}{}", module.package, package(module))
    } else {
        package(module)
    }
}

fn parameter(variable: &Variable) -> String {
    let name = Go.local_name(&variable.name);
    format!("{name} {}", Go.type_name(&variable.kind))
}

fn import_block(project: &str, module: &Module) -> String {
    let mut specs = Vec::new();
    for import in module.imports() {
        specs.push(import_spec(project, &import));
    }
    let mut lines = module.functions().flat_map(|function| &function.body);
    if lines.any(|line| matches!(line, Line::Print { .. })) {
        specs.push("\"fmt\"".to_owned());
    }
    specs.sort_by(|a, b| quoted_path(a).cmp(&quoted_path(b)));
    match &specs[..] {
        [] => String::new(),
        [only] => format!("import {only}\n\n"),
        several => format!("import (\n\t{}\n)\n\n", several.join("\n\t")),
    }
}

fn import_spec(project: &str, import: &Import) -> String {
    let from = import.from;
    let folder = format!("{}/{}", from.package, package(from));
    let path = format!("\"example.com/{project}/{folder}\"");
    let callee = import.callees[0];
    if callee.is_aliased() {
        format!("{} {path}", qualifier(from, callee))
    } else {
        path
    }
}

fn quoted_path(spec: &str) -> Option<&str> {
    spec.split('"').nth(1)
}
