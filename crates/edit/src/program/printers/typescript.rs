use heck::{ToKebabCase, ToPascalCase};

use super::{Dialect, Imports, by_module, comma_list, paragraph};
use crate::program::{Callee, Function, Module, ModulePath, Type, Variable};

pub struct TypeScript;

fn specifier(module: &ModulePath) -> String {
    format!("\"../{}/{}\"", module.package, module.name.to_kebab_case())
}

impl Dialect for TypeScript {
    fn path(&self, _: &str, module: &ModulePath) -> String {
        format!("src/{}/{}.ts", module.package, module.name.to_kebab_case())
    }

    fn header(&self, _: &str, module: &Module, imports: &Imports) -> String {
        let import = |(from, callees): (&ModulePath, Vec<&Callee>)| {
            let binding = |callee: &&Callee| match callee.is_aliased() {
                true => format!(
                    "{} as {}",
                    self.function_name(&callee.name),
                    self.function_name(callee.binding())
                ),
                false => self.function_name(&callee.name),
            };
            (!module.reexports(callees[0])).then(|| {
                format!(
                    "import {{ {} }} from {};",
                    comma_list(&callees, binding),
                    specifier(from)
                )
            })
        };
        format!(
            "// {}\n\n{}",
            module.doc,
            paragraph(by_module(imports).filter_map(import))
        )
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
        let fields: String = fields
            .iter()
            .map(|field| {
                format!(
                    "  {}: {};\n",
                    self.field(&field.name),
                    self.type_name(&field.kind)
                )
            })
            .collect();
        format!("{}\nexport interface {name} {{\n{fields}}}", self.doc(doc))
    }

    fn reexport(&self, _: &str, module: &ModulePath, callee: &Callee) -> String {
        format!(
            "export {{ {} }} from {};",
            self.function_name(&callee.name),
            specifier(module)
        )
    }

    fn signature(&self, function: &Function) -> String {
        let parameters = comma_list(&function.parameters, |p| {
            format!("{}: {}", self.local_name(&p.name), self.type_name(&p.kind))
        });
        let returns = function
            .returns
            .as_ref()
            .map_or("void".into(), |kind| self.type_name(kind));
        format!(
            "export function {}({parameters}): {returns}",
            self.function_name(&function.name)
        )
    }

    fn declaration(&self, name: &str, value: &str, mutable: bool) -> String {
        format!("{} {name} = {value}", if mutable { "let" } else { "const" })
    }

    fn condition(&self, keyword: &str, condition: &str) -> String {
        format!("{keyword} ({condition})")
    }

    fn for_each(&self, item: &str, _: &str, list: &str) -> String {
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
