use heck::ToPascalCase;

use super::{Dialect, Imports, by_module, comma_list, paragraph};
use crate::program::{Callee, Function, Item, Module, ModulePath, Type, Variable};

pub struct Python;

impl Dialect for Python {
    fn path(&self, project: &str, module: &ModulePath) -> String {
        format!("{project}/{}/{}.py", module.package, module.name)
    }

    fn header(&self, project: &str, module: &Module, imports: &Imports) -> String {
        let has_record = module
            .items
            .iter()
            .any(|item| matches!(item, Item::Record { .. }));
        let standard =
            paragraph(has_record.then(|| "from dataclasses import dataclass".to_owned()));
        let import = |(from, callees): (&ModulePath, Vec<&Callee>)| {
            let binding = |callee: &&Callee| {
                if callee.is_aliased() {
                    format!("{} as {}", callee.name, callee.binding())
                } else {
                    callee.name.clone()
                }
            };
            format!(
                "from {project}.{}.{} import {}",
                from.package,
                from.name,
                comma_list(&callees, binding)
            )
        };
        format!(
            "{}\n\n{standard}{}",
            self.doc(&module.doc),
            paragraph(by_module(imports).map(import))
        )
    }

    fn has_braces(&self) -> bool {
        false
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
        let fields: String = fields
            .iter()
            .map(|field| format!("\n    {}: {}", field.name, self.type_name(&field.kind)))
            .collect();
        format!(
            "@dataclass(frozen=True)\nclass {name}:\n    {}\n{fields}",
            self.doc(doc)
        )
    }

    fn reexport(&self, _: &str, _: &ModulePath, callee: &Callee) -> String {
        format!("__all__ = [\"{}\"]", callee.name)
    }

    fn signature(&self, function: &Function) -> String {
        let parameters = comma_list(&function.parameters, |p| {
            format!("{}: {}", p.name, self.type_name(&p.kind))
        });
        let returns = function
            .returns
            .as_ref()
            .map_or("None".into(), |kind| self.type_name(kind));
        format!("def {}({parameters}) -> {returns}", function.name)
    }

    fn declaration(&self, name: &str, value: &str, _: bool) -> String {
        format!("{name} = {value}")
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

    fn operator(&self, operator: &'static str) -> &'static str {
        match operator {
            "&&" => "and",
            "||" => "or",
            "!" => "not ",
            "/" => "//",
            other => other,
        }
    }
}
