//! The top-level names of a TypeScript file, and where it mentions them.

use rustc_hash::FxHashMap;

use crate::mine::mentions::Mentions;

pub const DEFAULT: &str = "default";

#[derive(Default)]
pub struct TypeScriptNames {
    pub bindings: FxHashMap<String, Binding>,
    pub exports: FxHashMap<String, Binding>,
    /// The modules of `export * from`.
    pub stars: Vec<String>,
    /// A file with no import or export declares its names for all files.
    pub is_module: bool,
    pub mentions: Mentions<Space>,
    pub doubtful_lines: Vec<usize>,
}

/// A parameter hides a value of its name, and a type parameter a type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Space {
    Value,
    Type,
}

#[derive(PartialEq)]
pub enum Binding {
    /// The index of a definition in the file.
    Defined(usize),
    /// Another top-level name of the file.
    Local(String),
    /// Without a `name`, the module itself is bound.
    Imported {
        module: String,
        name: Option<String>,
    },
    Unclear,
}

/// Binding a name again, to something else, makes it unclear.
pub fn bind(table: &mut FxHashMap<String, Binding>, name: &str, binding: Binding) {
    match table.get_mut(name) {
        None => _ = table.insert(name.to_owned(), binding),
        Some(known) if *known != binding => *known = Binding::Unclear,
        Some(_) => {}
    }
}
