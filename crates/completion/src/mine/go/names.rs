//! The names that a Go file imports, declares and mentions.

use crate::mine::mentions::Mentions;

#[derive(Default)]
pub struct GoNames {
    pub package: String,
    /// Whether `//go:build ignore` keeps it out of its package.
    pub stands_alone: bool,
    pub imports: Vec<Import>,
    /// The names at package level. One that shares its declaration has no definition to show.
    pub declared: Vec<(String, Option<usize>)>,
    pub mentions: Mentions<Position>,
}

pub struct Import {
    pub path: String,
    pub alias: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Position {
    Operand,
    /// Before the colon in a literal, where it is most often a field.
    Key,
}
