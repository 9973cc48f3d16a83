use heck::{ToLowerCamelCase, ToPascalCase};

use super::{Dialect, Imports, by_module, comma_list};
use crate::program::{Callee, Function, Item, Line, Module, ModulePath, Type, Variable};

pub struct Go;

fn package(module: &ModulePath) -> String {
    module.name.replace('_', "")
}

fn qualifier(module: &ModulePath, callee: &Callee) -> String {
    format!(
        "{}{}",
        if callee.is_aliased() {
            &module.package
        } else {
            ""
        },
        package(module)
    )
}

impl Dialect for Go {
    fn path(&self, _: &str, module: &ModulePath) -> String {
        format!("{}/{}/{}.go", module.package, package(module), module.name)
    }

    fn build_files(&self, project: &str, _: &[&Module]) -> Vec<(String, String)> {
        vec![(
            "go.mod".into(),
            format!("module example.com/{project}\n\ngo 1.19\n"),
        )]
    }

    fn header(&self, project: &str, module: &Module, imports: &Imports) -> String {
        let prints = |item: &Item| matches!(item, Item::Function(function) if function.body.iter().any(|line| matches!(line, Line::Print(..))));
        let import = |(from, callees): (&ModulePath, Vec<&Callee>)| {
            let alias = if callees[0].is_aliased() {
                qualifier(from, callees[0]) + " "
            } else {
                String::new()
            };
            format!(
                "{alias}\"example.com/{project}/{}/{}\"",
                from.package,
                package(from)
            )
        };
        let mut specs: Vec<String> = by_module(imports).map(import).collect();
        specs.extend(
            module
                .items
                .iter()
                .any(prints)
                .then(|| "\"fmt\"".to_owned()),
        );
        specs.sort_by(|a, b| a.split('"').nth(1).cmp(&b.split('"').nth(1)));
        let imports = match &specs[..] {
            [] => String::new(),
            [only] => format!("import {only}\n\n"),
            several => format!("import (\n\t{}\n)\n\n", several.join("\n\t")),
        };
        format!(
            "// {}\npackage {}\n\n{imports}",
            module.doc,
            package(&module.path)
        )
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

    fn imported(&self, _: &str, module: &ModulePath, callee: &Callee) -> String {
        format!(
            "{}.{}",
            qualifier(module, callee),
            self.function_name(&callee.name)
        )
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
        let width = fields
            .iter()
            .map(|field| self.field(&field.name).len())
            .max()
            .unwrap_or(0);
        let fields: String = fields
            .iter()
            .map(|field| {
                format!(
                    "\t{:width$} {}\n",
                    self.field(&field.name),
                    self.type_name(&field.kind)
                )
            })
            .collect();
        format!("{}\ntype {name} struct {{\n{fields}}}", self.doc(doc))
    }

    fn reexport(&self, project: &str, module: &ModulePath, callee: &Callee) -> String {
        format!(
            "var {} = {}",
            self.function_name(&callee.name),
            self.imported(project, module, callee)
        )
    }

    fn signature(&self, function: &Function) -> String {
        let parameters = comma_list(&function.parameters, |p| {
            format!("{} {}", self.local_name(&p.name), self.type_name(&p.kind))
        });
        let returns = function
            .returns
            .as_ref()
            .map_or(String::new(), |kind| format!(" {}", self.type_name(kind)));
        format!(
            "func {}({parameters}){returns}",
            self.function_name(&function.name)
        )
    }

    fn declaration(&self, name: &str, value: &str, _: bool) -> String {
        format!("{name} := {value}")
    }

    fn condition(&self, keyword: &str, condition: &str) -> String {
        format!(
            "{} {condition}",
            if keyword == "while" { "for" } else { keyword }
        )
    }

    fn for_each(&self, item: &str, _: &str, list: &str) -> String {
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
