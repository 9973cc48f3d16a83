//! The names that a Java file imports, declares and mentions.

use std::ops::Range;

use rustc_hash::FxHashSet;

#[derive(Default)]
pub struct JavaNames {
    pub package: String,
    pub imports: Vec<Import>,
    /// One for each of the file's definitions, in their order.
    pub defined: Vec<QualifiedName>,
    /// Every name that the file declares itself.
    pub declared: FxHashSet<String>,
    pub mentions: Vec<Mention>,
    /// Names that are not looked up among the imports, such as those after a dot.
    pub member_mentions: Vec<Occurrence>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum NameKind {
    Type,
    Method,
    /// A field, or a type before a dot.
    Value,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct QualifiedName {
    pub kind: NameKind,
    pub name: String,
}

pub struct Import {
    pub name: String,
    pub is_static: bool,
    pub is_wildcard: bool,
}

/// Where a name is written.
pub struct Occurrence {
    pub line: usize,
    pub bytes: Range<usize>,
}

/// A simple name that may come from another file.
pub struct Mention {
    pub at: Occurrence,
    pub kind: NameKind,
}
