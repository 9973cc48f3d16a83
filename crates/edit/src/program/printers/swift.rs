use heck::{ToLowerCamelCase, ToPascalCase};

use super::{Dialect, Imports, by_module, comma_list, paragraph};
use crate::program::{Callee, Function, Module, ModulePath, Reach, Type, Variable};

pub struct Swift;

fn target(module: &ModulePath) -> String {
    format!("{}_{}", module.package, module.name).to_pascal_case()
}

impl Dialect for Swift {
    fn path(&self, _: &str, module: &ModulePath) -> String {
        format!(
            "Sources/{}/{}.swift",
            target(module),
            module.name.to_pascal_case()
        )
    }

    fn build_files(&self, project: &str, modules: &[&Module]) -> Vec<(String, String)> {
        let declare = |module: &&Module| {
            let needs: Vec<String> = by_module(&module.imports())
                .map(|(from, _)| format!("\"{}\"", target(from)))
                .collect();
            let needs = if needs.is_empty() {
                String::new()
            } else {
                format!(", dependencies: [{}]", needs.join(", "))
            };
            format!(
                "        .target(name: \"{}\"{needs}),\n",
                target(&module.path)
            )
        };
        let (name, targets): (_, String) = (
            project.to_pascal_case(),
            modules.iter().map(declare).collect(),
        );
        let manifest = format!(
            "// swift-tools-version:5.9\nimport PackageDescription\n\nlet package = Package(\n    name: \"{name}\",\n    targets: [\n{targets}    ]\n)\n"
        );
        vec![("Package.swift".into(), manifest)]
    }

    fn header(&self, _: &str, module: &Module, imports: &Imports) -> String {
        format!(
            "// {}\n\n{}",
            module.doc,
            paragraph(by_module(imports).map(|(from, _)| format!("import {}", target(from))))
        )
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

    fn imported(&self, _: &str, module: &ModulePath, callee: &Callee) -> String {
        let name = self.function_name(&callee.name);
        // An import brings in all of a module's names, so both sides of a clash need their module.
        if callee.reach == Reach::Plain {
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
        let fields: String = fields
            .iter()
            .map(|field| {
                format!(
                    "    public let {}: {}\n",
                    self.field(&field.name),
                    self.type_name(&field.kind)
                )
            })
            .collect();
        format!("{}\npublic struct {name} {{\n{fields}}}", self.doc(doc))
    }

    fn reexport(&self, _: &str, module: &ModulePath, callee: &Callee) -> String {
        format!(
            "public let {0} = {1}.{0}",
            self.function_name(&callee.name),
            target(module)
        )
    }

    fn signature(&self, function: &Function) -> String {
        let parameters = comma_list(&function.parameters, |p| {
            format!(
                "_ {}: {}",
                self.local_name(&p.name),
                self.type_name(&p.kind)
            )
        });
        let returns = function.returns.as_ref().map_or(String::new(), |kind| {
            format!(" -> {}", self.type_name(kind))
        });
        format!(
            "public func {}({parameters}){returns}",
            self.function_name(&function.name)
        )
    }

    fn declaration(&self, name: &str, value: &str, mutable: bool) -> String {
        format!("{} {name} = {value}", if mutable { "var" } else { "let" })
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
