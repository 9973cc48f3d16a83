//! The module-level names of a Python file, and where it mentions them.

use std::ops::Range;

use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct PythonNames {
    pub bindings: FxHashMap<String, Binding>,
    pub star_imports: Vec<String>,
    pub imports_relatively: bool,
    /// The strings in `__all__`, if there is one.
    pub exported: Option<Vec<String>>,
    /// Only of names that may come from another file.
    pub mentions: Vec<Mention>,
    pub doubtful_lines: Vec<usize>,
}

/// What a module-level name stands for.
#[derive(PartialEq)]
pub enum Binding {
    /// The index of a definition in the file.
    Defined(usize),
    /// `module` keeps its leading dots. Without a `name`, the module itself is bound.
    Imported {
        module: String,
        name: Option<String>,
    },
    /// Bound in several ways, or in one that has no definition to show.
    Unclear,
}

/// A name in an expression, with the attributes read from it.
pub struct Mention {
    pub line: usize,
    /// The bytes of the name, then of each attribute.
    pub chain: Vec<Range<usize>>,
}

impl PythonNames {
    /// Binding a name again, to something else, makes it unclear.
    pub fn bind(&mut self, name: &str, binding: Binding) {
        match self.bindings.get_mut(name) {
            None => _ = self.bindings.insert(name.to_owned(), binding),
            Some(known) if *known != binding => *known = Binding::Unclear,
            Some(_) => {}
        }
    }

    /// The last unconditional definition wins over earlier ones, as with `@overload`.
    pub fn define_unconditionally(&mut self, name: &str, definition: usize) {
        match self.bindings.get_mut(name) {
            Some(Binding::Defined(earlier)) => *earlier = definition,
            _ => self.bind(name, Binding::Defined(definition)),
        }
    }

    /// Whether `import *` from this file brings the name.
    pub fn offers(&self, name: &str) -> bool {
        match &self.exported {
            Some(exported) => exported.iter().any(|offered| offered == name),
            None => !name.starts_with('_'),
        }
    }
}
