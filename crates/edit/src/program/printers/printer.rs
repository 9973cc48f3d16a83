//! Prints the modules of one project in one language.

use std::collections::BTreeMap;

use repobench_syntax::{ByLanguage, Language};

use super::dialect::Dialect;
use super::go::Go;
use super::java::Java;
use super::python::Python;
use super::rust::Rust;
use super::swift::Swift;
use super::typescript::TypeScript;
use super::writer::Writer;
use crate::program::callee::ModulePath;
use crate::program::function::Function;
use crate::program::line::Line;
use crate::program::module::Module;

const DIALECTS: ByLanguage<&dyn Dialect> = ByLanguage {
    typescript: &TypeScript,
    go: &Go,
    swift: &Swift,
    python: &Python,
    java: &Java,
    rust: &Rust,
};

#[derive(Clone, Copy)]
pub struct Printer {
    pub language: Language,
    project: &'static str,
    dialect: &'static dyn Dialect,
}

impl Printer {
    pub fn new(language: Language, project: &'static str) -> Self {
        Self {
            language,
            project,
            dialect: DIALECTS.of(language),
        }
    }

    pub fn has_braces(self) -> bool {
        self.dialect.has_braces()
    }

    pub fn blank_lines_between_items(self) -> usize {
        self.dialect.blank_lines_between_items()
    }

    pub fn path(self, module: &ModulePath) -> String {
        self.dialect.path(self.project, module)
    }

    pub fn function_name(self, name: &str) -> String {
        self.dialect.function_name(name)
    }

    pub fn local_name(self, name: &str) -> String {
        self.dialect.local_name(name)
    }

    /// The first line of the function's declaration, without its brace or colon.
    pub fn signature(self, function: &Function) -> String {
        self.dialect.signature(function)
    }

    /// The modules must be in order of path.
    pub fn build_files(self, modules: &[&Module]) -> BTreeMap<String, String> {
        self.dialect.build_files(self.project, modules)
    }

    /// The text of each module, by path.
    pub fn files<'a>(
        self,
        modules: impl IntoIterator<Item = &'a Module>,
    ) -> BTreeMap<String, String> {
        modules
            .into_iter()
            .map(|module| (self.path(&module.path), self.module(module)))
            .collect()
    }

    pub fn module(self, module: &Module) -> String {
        self.written(|writer| writer.module(module))
    }

    pub fn function(self, function: &Function) -> String {
        self.written(|writer| writer.function(function))
    }

    /// A function's whole body, at the margin.
    pub fn body(self, lines: &[Line]) -> String {
        self.written(|writer| writer.body(lines))
    }

    /// Statements from inside a body, at the margin.
    pub fn statements(self, lines: &[Line]) -> String {
        self.written(|writer| writer.statements(lines))
    }

    fn written(self, write: impl FnOnce(&mut Writer)) -> String {
        let mut writer = Writer::new(self.dialect, self.project, self.language.line_comment());
        write(&mut writer);
        writer.into_text()
    }
}
