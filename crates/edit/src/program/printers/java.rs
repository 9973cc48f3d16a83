use heck::ToPascalCase;

use super::{Dialect, Imports, comma_list, paragraph};
use crate::program::{Callee, Function, Item, Module, ModulePath, Type, Variable};

pub struct Java;

fn class(project: &str, module: &ModulePath) -> String {
    format!(
        "com.{project}.{}.{}",
        module.package,
        module.name.to_pascal_case()
    )
}

impl Dialect for Java {
    fn path(&self, project: &str, module: &ModulePath) -> String {
        format!(
            "src/main/java/{}.java",
            class(project, module).replace('.', "/")
        )
    }

    fn header(&self, project: &str, module: &Module, imports: &Imports) -> String {
        let plain = imports
            .iter()
            .filter(|(_, callee)| !callee.is_aliased() && !module.reexports(callee));
        let mut statics: Vec<String> = plain
            .map(|(from, callee)| {
                format!(
                    "import static {}.{};",
                    class(project, from),
                    self.function_name(&callee.name)
                )
            })
            .collect();
        statics.sort_by(|a, b| a.trim_end_matches(';').cmp(b.trim_end_matches(';')));
        let takes_list = |item: &Item| matches!(item, Item::Function(function) if function.parameters.iter().any(|p| matches!(p.kind, Type::List(_))));
        let list = paragraph(
            module
                .items
                .iter()
                .any(takes_list)
                .then(|| "import java.util.List;".to_owned()),
        );
        let (package, name) = (&module.path.package, module.path.name.to_pascal_case());
        format!(
            "package com.{project}.{package};\n\n{}{list}{}\npublic final class {name} {{\n",
            paragraph(statics),
            self.doc(&module.doc)
        )
    }

    fn wraps_items_in_class(&self) -> bool {
        true
    }

    fn doc(&self, text: &str) -> String {
        format!("/** {text} */")
    }

    fn field(&self, name: &str) -> String {
        format!("{}()", self.local_name(name))
    }

    fn imported(&self, project: &str, module: &ModulePath, callee: &Callee) -> String {
        let name = self.function_name(&callee.name);
        if callee.is_aliased() {
            format!("{}.{name}", class(project, module))
        } else {
            name
        }
    }

    fn type_name(&self, kind: &Type) -> String {
        match kind {
            Type::Int => "int".into(),
            Type::Bool => "boolean".into(),
            Type::Text => "String".into(),
            Type::Record(name) => name.to_pascal_case(),
            Type::List(name) => format!("List<{}>", name.to_pascal_case()),
        }
    }

    fn constant(&self, name: &str, value: u32) -> String {
        format!("static final int {name} = {value};")
    }

    fn record(&self, name: &str, doc: &str, fields: &[Variable]) -> String {
        let fields: Vec<String> = fields
            .iter()
            .map(|field| {
                format!(
                    "\n        {} {}",
                    self.type_name(&field.kind),
                    self.local_name(&field.name)
                )
            })
            .collect();
        format!(
            "{}\npublic record {name}({}) {{}}",
            self.doc(doc),
            fields.join(",")
        )
    }

    fn reexport(&self, project: &str, module: &ModulePath, callee: &Callee) -> String {
        let (name, class) = (self.function_name(&callee.name), class(project, module));
        format!(
            "public static int {name}(int value, int factor) {{\n    return {class}.{name}(value, factor);\n}}"
        )
    }

    fn signature(&self, function: &Function) -> String {
        let parameters = comma_list(&function.parameters, |p| {
            format!("{} {}", self.type_name(&p.kind), self.local_name(&p.name))
        });
        let returns = function
            .returns
            .as_ref()
            .map_or("void".into(), |kind| self.type_name(kind));
        format!(
            "public static {returns} {}({parameters})",
            self.function_name(&function.name)
        )
    }

    fn declaration(&self, name: &str, value: &str, _: bool) -> String {
        format!("int {name} = {value}")
    }

    fn condition(&self, keyword: &str, condition: &str) -> String {
        format!("{keyword} ({condition})")
    }

    fn for_each(&self, item: &str, record: &str, list: &str) -> String {
        format!("for ({} {item} : {list})", record.to_pascal_case())
    }

    fn repeat(&self, counter: &str, times: &str) -> String {
        format!("for (int {counter} = 0; {counter} < {times}; {counter}++)")
    }

    fn print(&self, label: &str, value: &str) -> String {
        format!("System.err.println({label} + \"=\" + {value})")
    }

    fn count(&self, list: &str) -> String {
        format!("{list}.size()")
    }

    fn text_is(&self, text: &str, literal: &str) -> String {
        format!("{literal}.equals({text})")
    }
}
