//! Prints Rust.

use std::collections::BTreeMap;

use heck::ToPascalCase;

use super::dialect::{Dialect, annotated, comma_list, imported_names, paragraph};
use crate::program::callee::{Callee, ModulePath};
use crate::program::function::{Function, Type, Variable};
use crate::program::module::{Import, Module};

pub struct Rust;

impl Dialect for Rust {
    fn path(&self, _project: &str, module: &ModulePath) -> String {
        format!("src/{}/{}.rs", module.package, module.name)
    }

    fn build_files(&self, project: &str, modules: &[&Module]) -> BTreeMap<String, String> {
        let manifest =
            format!("[package]\nname = \"{project}\"\nversion = \"0.4.0\"\nedition = \"2021\"\n");
        let packages: Vec<String> = modules
            .chunk_by(|a, b| a.path.package == b.path.package)
            .map(package_declaration)
            .collect();
        BTreeMap::from([
            ("Cargo.toml".into(), manifest),
            ("src/lib.rs".into(), packages.join("\n")),
        ])
    }

    fn header(&self, _project: &str, module: &Module) -> String {
        let mut imports = module.imports();
        imports.retain(|import| !module.reexports(import.callees[0]));
        let imports = paragraph(imports.iter().map(use_line));
        format!("//! {}\n\n{imports}", module.doc)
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
        let doc = self.doc(doc);
        let mut text = format!("{doc}\n#[derive(Debug, Clone)]\npub struct {name} {{\n");
        for field in fields {
            let kind = match &field.kind {
                Type::Text => "String".into(),
                other => self.type_name(other),
            };
            text += &format!("    pub {}: {kind},\n", field.name);
        }
        text + "}"
    }

    fn reexport(&self, _project: &str, module: &ModulePath, callee: &Callee) -> String {
        format!("pub use {}::{};", crate_path(module), callee.name)
    }

    fn signature(&self, function: &Function) -> String {
        let parameters = comma_list(&function.parameters, |variable| annotated(self, variable));
        let returns = match &function.returns {
            None => String::new(),
            Some(Type::Text) => " -> &'static str".into(),
            Some(kind) => format!(" -> {}", self.type_name(kind)),
        };
        format!("pub fn {}({parameters}){returns}", function.name)
    }

    fn declaration(&self, name: &str, value: &str, mutable: bool) -> String {
        let keyword = if mutable { "let mut" } else { "let" };
        format!("{keyword} {name} = {value}")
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

fn crate_path(module: &ModulePath) -> String {
    format!("crate::{}::{}", module.package, module.name)
}

/// The modules are those of one package.
fn package_declaration(modules: &[&Module]) -> String {
    let mut text = format!("pub mod {} {{\n", modules[0].path.package);
    for module in modules {
        text += &format!("    pub mod {};\n", module.path.name);
    }
    text + "}\n"
}

fn use_line(import: &Import) -> String {
    let path = crate_path(import.from);
    let names = imported_names(&Rust, &import.callees);
    if import.callees.len() == 1 {
        format!("use {path}::{names};")
    } else {
        format!("use {path}::{{{names}}};")
    }
}
