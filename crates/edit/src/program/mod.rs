//! A small, language-neutral model of a program, its words, and a printer for each language.
//!
//! Names in the model are snake_case; a printer respells them.

mod callee;
mod domains;
mod expr;
mod function;
mod line;
mod module;
mod operator;
mod printers;
pub mod vocabulary;

pub use callee::{Access, Callee, ModulePath};
pub use domains::{DOMAINS, Domain};
pub use expr::{Closer, Expr};
pub use function::{Function, Type, Variable};
pub use line::Line;
pub use module::{Item, Module};
pub use operator::{Assignment, Operator};
pub use printers::Printer;
