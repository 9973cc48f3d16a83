//! Prints TypeScript.

use heck::{ToKebabCase, ToPascalCase};

use super::dialect::{Dialect, annotated, comma_list, imported_names, paragraph};
use crate::program::callee::{Callee, ModulePath};
use crate::program::function::{Function, Type, Variable};
use crate::program::module::{Import, Module};

pub struct TypeScript;

impl Dialect for TypeScript {
    fn path(&self, _project: &str, module: &ModulePath) -> String {
        format!("src/{}/{}.ts", module.package, module.name.to_kebab_case())
    }

    fn header(&self, _project: &str, module: &Module) -> String {
        let mut imports = module.imports();
        imports.retain(|import| !module.reexports(import.callees[0]));
        let imports = paragraph(imports.iter().map(import_line));
        format!("// {}\n\n{imports}", module.doc)
    }

    fn indent(&self) -> &'static str {
        "  "
    }

    fn doc(&self, text: &str) -> String {
        format!("/** {text} */")
    }

    fn type_name(&self, kind: &Type) -> String {
        match kind {
            Type::Int => "number".into(),
            Type::Bool => "boolean".into(),
            Type::Text => "string".into(),
            Type::Record(name) => name.to_pascal_case(),
            Type::List(name) => format!("{}[]", name.to_pascal_case()),
        }
    }

    fn constant(&self, name: &str, value: u32) -> String {
        format!("export const {name} = {value};")
    }

    fn record(&self, name: &str, doc: &str, fields: &[Variable]) -> String {
        let mut text = format!("{}\nexport interface {name} {{\n", self.doc(doc));
        for field in fields {
            text += &format!("  {};\n", annotated(self, field));
        }
        text + "}"
    }

    fn reexport(&self, _project: &str, module: &ModulePath, callee: &Callee) -> String {
        let name = self.function_name(&callee.name);
        format!("export {{ {name} }} from {};", specifier(module))
    }

    fn signature(&self, function: &Function) -> String {
        let name = self.function_name(&function.name);
        let parameters = comma_list(&function.parameters, |variable| annotated(self, variable));
        let returns = match &function.returns {
            Some(kind) => self.type_name(kind),
            None => "void".into(),
        };
        format!("export function {name}({parameters}): {returns}")
    }

    fn declaration(&self, name: &str, value: &str, mutable: bool) -> String {
        let keyword = if mutable { "let" } else { "const" };
        format!("{keyword} {name} = {value}")
    }

    fn conditional(&self, keyword: &str, condition: &str) -> String {
        format!("{keyword} ({condition})")
    }

    fn for_each(&self, item: &str, _record: &str, list: &str) -> String {
        format!("for (const {item} of {list})")
    }

    fn repeat(&self, counter: &str, times: &str) -> String {
        format!("for (let {counter} = 0; {counter} < {times}; {counter}++)")
    }

    fn print(&self, label: &str, value: &str) -> String {
        format!("console.debug({label}, {value})")
    }

    fn count(&self, list: &str) -> String {
        format!("{list}.length")
    }

    fn text_is(&self, text: &str, literal: &str) -> String {
        format!("{text} === {literal}")
    }
}

fn specifier(module: &ModulePath) -> String {
    format!("\"../{}/{}\"", module.package, module.name.to_kebab_case())
}

fn import_line(import: &Import) -> String {
    let names = imported_names(&TypeScript, &import.callees);
    format!("import {{ {names} }} from {};", specifier(import.from))
}
