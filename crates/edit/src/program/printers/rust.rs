use heck::ToPascalCase;

use super::{Dialect, Imports, by_module, comma_list, paragraph};
use crate::program::{Callee, Function, Module, ModulePath, Type, Variable};

pub struct Rust;

impl Dialect for Rust {
    fn path(&self, _: &str, module: &ModulePath) -> String {
        format!("src/{}/{}.rs", module.package, module.name)
    }

    fn build_files(&self, project: &str, modules: &[&Module]) -> Vec<(String, String)> {
        let declare = |package: &[&Module]| {
            let inner: String = package
                .iter()
                .map(|module| format!("    pub mod {};\n", module.path.name))
                .collect();
            format!("pub mod {} {{\n{inner}}}\n", package[0].path.package)
        };
        let root = modules
            .chunk_by(|a, b| a.path.package == b.path.package)
            .map(declare)
            .collect::<Vec<_>>()
            .join("\n");
        let manifest =
            format!("[package]\nname = \"{project}\"\nversion = \"0.4.0\"\nedition = \"2021\"\n");
        vec![("Cargo.toml".into(), manifest), ("src/lib.rs".into(), root)]
    }

    fn header(&self, _: &str, module: &Module, imports: &Imports) -> String {
        let import = |(from, callees): (&ModulePath, Vec<&Callee>)| {
            let binding = |callee: &&Callee| {
                if callee.is_aliased() {
                    format!("{} as {}", callee.name, callee.binding())
                } else {
                    callee.name.clone()
                }
            };
            let names = if callees.len() == 1 {
                binding(&callees[0])
            } else {
                format!("{{{}}}", comma_list(&callees, binding))
            };
            (!module.reexports(callees[0]))
                .then(|| format!("use crate::{}::{}::{names};", from.package, from.name))
        };
        format!(
            "//! {}\n\n{}",
            module.doc,
            paragraph(by_module(imports).filter_map(import))
        )
    }

    fn doc(&self, text: &str) -> String {
        format!("/// {text}")
    }

    fn local_name(&self, name: &str) -> String {
        name.to_owned()
    }

    fn type_name(&self, kind: &Type) -> String {
        match kind {
            Type::Int => "i64".into(),
            Type::Bool => "bool".into(),
            Type::Text => "&str".into(),
            Type::Record(name) => format!("&{}", name.to_pascal_case()),
            Type::List(name) => format!("&[{}]", name.to_pascal_case()),
        }
    }

    fn constant(&self, name: &str, value: u32) -> String {
        format!("pub const {name}: i64 = {value};")
    }

    fn record(&self, name: &str, doc: &str, fields: &[Variable]) -> String {
        let owned = |kind: &Type| {
            if *kind == Type::Text {
                "String".into()
            } else {
                self.type_name(kind)
            }
        };
        let fields: String = fields
            .iter()
            .map(|field| format!("    pub {}: {},\n", field.name, owned(&field.kind)))
            .collect();
        format!(
            "{}\n#[derive(Debug, Clone)]\npub struct {name} {{\n{fields}}}",
            self.doc(doc)
        )
    }

    fn reexport(&self, _: &str, module: &ModulePath, callee: &Callee) -> String {
        format!(
            "pub use crate::{}::{}::{};",
            module.package, module.name, callee.name
        )
    }

    fn signature(&self, function: &Function) -> String {
        let parameters = comma_list(&function.parameters, |p| {
            format!("{}: {}", p.name, self.type_name(&p.kind))
        });
        let returns = match &function.returns {
            None => String::new(),
            Some(Type::Text) => " -> &'static str".into(),
            Some(kind) => format!(" -> {}", self.type_name(kind)),
        };
        format!("pub fn {}({parameters}){returns}", function.name)
    }

    fn declaration(&self, name: &str, value: &str, mutable: bool) -> String {
        format!("let {}{name} = {value}", if mutable { "mut " } else { "" })
    }

    fn repeat(&self, counter: &str, times: &str) -> String {
        format!("for {counter} in 0..{times}")
    }

    fn last_return(&self, value: &str) -> String {
        value.to_owned()
    }

    fn print(&self, label: &str, value: &str) -> String {
        format!("eprintln!(\"{{{label}}}={{{value}}}\")")
    }

    fn count(&self, list: &str) -> String {
        format!("{list}.len() as i64")
    }
}
