//! Prints Java.

use heck::ToPascalCase;

use super::dialect::{Dialect, comma_list, paragraph};
use crate::program::callee::{Callee, ModulePath};
use crate::program::function::{Function, Type, Variable};
use crate::program::module::Module;

pub struct Java;

impl Dialect for Java {
    fn path(&self, project: &str, module: &ModulePath) -> String {
        let path = qualified_class(project, module).replace('.', "/");
        format!("src/main/java/{path}.java")
    }

    fn header(&self, project: &str, module: &Module) -> String {
        let mut text = format!("package com.{project}.{};\n\n", module.path.package);
        text += &static_imports(project, module);
        if takes_a_list(module) {
            text += "import java.util.List;\n\n";
        }
        let doc = self.doc(&module.doc);
        let class = module.path.name.to_pascal_case();
        text + &format!("{doc}\npublic final class {class} {{\n")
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
            format!("{}.{name}", qualified_class(project, module))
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
            .map(|field| format!("\n        {}", typed(field)))
            .collect();
        let fields = fields.join(",");
        format!("{}\npublic record {name}({fields}) {{}}", self.doc(doc))
    }

    fn reexport(&self, project: &str, module: &ModulePath, callee: &Callee) -> String {
        let name = self.function_name(&callee.name);
        let class = qualified_class(project, module);
        let signature = format!("public static int {name}(int value, int factor)");
        format!("{signature} {{\n    return {class}.{name}(value, factor);\n}}")
    }

    fn signature(&self, function: &Function) -> String {
        let name = self.function_name(&function.name);
        let parameters = comma_list(&function.parameters, typed);
        let returns = match &function.returns {
            Some(kind) => self.type_name(kind),
            None => "void".into(),
        };
        format!("public static {returns} {name}({parameters})")
    }

    fn declaration(&self, name: &str, value: &str, _mutable: bool) -> String {
        format!("int {name} = {value}")
    }

    fn conditional(&self, keyword: &str, condition: &str) -> String {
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

fn qualified_class(project: &str, module: &ModulePath) -> String {
    let class = module.name.to_pascal_case();
    format!("com.{project}.{}.{class}", module.package)
}

fn typed(variable: &Variable) -> String {
    let name = Java.local_name(&variable.name);
    format!("{} {name}", Java.type_name(&variable.kind))
}

fn static_imports(project: &str, module: &Module) -> String {
    let mut members = Vec::new();
    for import in module.imports() {
        let class = qualified_class(project, import.from);
        for callee in import.callees {
            if !callee.is_aliased() && !module.reexports(callee) {
                members.push(format!("{class}.{}", Java.function_name(&callee.name)));
            }
        }
    }
    members.sort();
    paragraph(members.iter().map(|name| format!("import static {name};")))
}

fn takes_a_list(module: &Module) -> bool {
    module
        .functions()
        .flat_map(|function| &function.parameters)
        .any(|parameter| matches!(parameter.kind, Type::List(_)))
}
