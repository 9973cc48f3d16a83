//! The scopes of a Rust file, the names that each binds, and where the file mentions them.

use rustc_hash::FxHashMap;

use crate::mine::mentions::Mentions;

/// The scope of the file's own module.
pub const FILE_SCOPE: usize = 0;

pub struct RustNames {
    pub scopes: Vec<Scope>,
    pub mentions: Mentions<(usize, Space)>,
}

/// A module, or a block that declares or imports something.
#[derive(Default)]
pub struct Scope {
    pub outer: Option<usize>,
    pub is_block: bool,
    /// Where the files of its modules lie, below the folder of the file's own.
    pub folder: String,
    pub bindings: FxHashMap<String, Vec<Binding>>,
    pub globs: Vec<Glob>,
}

/// Rust keeps types, values and macros of one name apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Space {
    Type,
    Value,
    Macro,
    /// Among a macro's arguments, a name may be a type or a value.
    TypeOrValue,
}

pub struct Binding {
    pub item: Item,
    pub visibility: Visibility,
}

pub enum Item {
    Defined {
        definition: usize,
        spaces: &'static [Space],
        /// Of an enum.
        variants: Vec<String>,
    },
    Macro {
        definition: usize,
        is_exported: bool,
    },
    InlineModule(usize),
    FileModule {
        /// What `#[path]` says.
        path: Option<String>,
        shares_macros: bool,
    },
    Use(Vec<String>),
    ExternCrate(String),
    /// A macro's arguments seem to declare it.
    Unclear,
}

pub struct Glob {
    pub path: Vec<String>,
    pub visibility: Visibility,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    Private,
    Super,
    Crate,
    Public,
}

impl Default for RustNames {
    fn default() -> Self {
        Self {
            scopes: vec![Scope::default()],
            mentions: Mentions::default(),
        }
    }
}

impl Scope {
    pub fn bind(&mut self, name: &str, item: Item, visibility: Visibility) {
        let name = plain(name).to_owned();
        self.bindings
            .entry(name)
            .or_default()
            .push(Binding { item, visibility });
    }
}

/// `r#type` is `type`.
pub fn plain(name: &str) -> &str {
    name.trim_start_matches("r#")
}
