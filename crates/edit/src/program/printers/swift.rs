//! Prints Swift.

use std::collections::BTreeMap;

use heck::{ToLowerCamelCase, ToPascalCase};

use super::dialect::{Dialect, annotated, comma_list, paragraph};
use crate::program::callee::{Access, Callee, ModulePath};
use crate::program::function::{Function, Type, Variable};
use crate::program::module::{Import, Module};

pub struct Swift;

impl Dialect for Swift {
    fn path(&self, _project: &str, module: &ModulePath) -> String {
        let file = module.name.to_pascal_case();
        format!("Sources/{}/{file}.swift", target(module))
    }

    fn build_files(&self, project: &str, modules: &[&Module]) -> BTreeMap<String, String> {
        let mut manifest = String::from("// swift-tools-version:5.9\n");
        manifest += "import PackageDescription\n\n";
        manifest += "let package = Package(\n";
        manifest += &format!("    name: \"{}\",\n", project.to_pascal_case());
        manifest += "    targets: [\n";
        for module in modules {
            manifest += &format!("        {},\n", target_declaration(module));
        }
        manifest += "    ]\n)\n";
        BTreeMap::from([("Package.swift".into(), manifest)])
    }

    fn header(&self, _project: &str, module: &Module) -> String {
        let imports = paragraph(module.imports().iter().map(import_line));
        format!("// {}\n\n{imports}", module.doc)
    }

    fn terminator(&self) -> &'static str {
        ""
    }

    fn doc(&self, text: &str) -> String {
        format!("/// {text}")
    }

    fn constant_name(&self, name: &str) -> String {
        name.to_lower_camel_case()
    }

    fn imported(&self, _project: &str, module: &ModulePath, callee: &Callee) -> String {
        let name = self.function_name(&callee.name);
        // An import brings in all of a module's names, so both sides of a clash need their module.
        if callee.access == Access::Plain {
            name
        } else {
            format!("{}.{name}", target(module))
        }
    }

    fn type_name(&self, kind: &Type) -> String {
        match kind {
            Type::Int => "Int".into(),
            Type::Bool => "Bool".into(),
            Type::Text => "String".into(),
            Type::Record(name) => name.to_pascal_case(),
            Type::List(name) => format!("[{}]", name.to_pascal_case()),
        }
    }

    fn constant(&self, name: &str, value: u32) -> String {
        format!("let {name} = {value}")
    }

    fn record(&self, name: &str, doc: &str, fields: &[Variable]) -> String {
        let mut text = format!("{}\npublic struct {name} {{\n", self.doc(doc));
        for field in fields {
            text += &format!("    public let {}\n", annotated(self, field));
        }
        text + "}"
    }

    fn reexport(&self, _project: &str, module: &ModulePath, callee: &Callee) -> String {
        let name = self.function_name(&callee.name);
        format!("public let {name} = {}.{name}", target(module))
    }

    fn signature(&self, function: &Function) -> String {
        let name = self.function_name(&function.name);
        let parameters = comma_list(&function.parameters, unlabelled);
        let returns = match &function.returns {
            Some(kind) => format!(" -> {}", self.type_name(kind)),
            None => String::new(),
        };
        format!("public func {name}({parameters}){returns}")
    }

    fn declaration(&self, name: &str, value: &str, mutable: bool) -> String {
        let keyword = if mutable { "var" } else { "let" };
        format!("{keyword} {name} = {value}")
    }

    fn repeat(&self, counter: &str, times: &str) -> String {
        format!("for {counter} in 0..<{times}")
    }

    fn print(&self, label: &str, value: &str) -> String {
        format!("print({label}, {value})")
    }

    fn count(&self, list: &str) -> String {
        format!("{list}.count")
    }
}

/// Each module is a build target of its own.
fn target(module: &ModulePath) -> String {
    format!("{}_{}", module.package, module.name).to_pascal_case()
}

fn target_declaration(module: &Module) -> String {
    let name = target(&module.path);
    let imports = module.imports();
    if imports.is_empty() {
        return format!(".target(name: \"{name}\")");
    }
    let dependencies = comma_list(&imports, |import| format!("\"{}\"", target(import.from)));
    format!(".target(name: \"{name}\", dependencies: [{dependencies}])")
}

fn import_line(import: &Import) -> String {
    format!("import {}", target(import.from))
}

fn unlabelled(parameter: &Variable) -> String {
    format!("_ {}", annotated(&Swift, parameter))
}
