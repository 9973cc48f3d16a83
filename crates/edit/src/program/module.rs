//! Modules: one source file each, with its items and the imports that they need.

use std::collections::BTreeSet;

use super::callee::{Callee, ModulePath};
use super::expr::Expr;
use super::function::{Function, Variable};
use super::line::Line;

#[derive(Debug, Clone)]
pub struct Module {
    pub path: ModulePath,
    pub doc: String,
    pub items: Vec<Item>,
}

#[derive(Debug, Clone)]
pub enum Item {
    Constant {
        name: String,
        value: u32,
    },
    Record {
        name: String,
        doc: String,
        fields: Vec<Variable>,
    },
    Function(Function),
    /// Offers another module's function of two integers under the same name.
    Reexport(Callee),
    /// Comment lines that belong to no declaration.
    Banner(Vec<String>),
}

/// The functions that a module uses of one other module.
#[derive(PartialEq)]
pub struct Import<'a> {
    pub from: &'a ModulePath,
    /// In order of name, and never empty.
    pub callees: Vec<&'a Callee>,
}

impl Item {
    pub fn as_function(&self) -> Option<&Function> {
        match self {
            Self::Function(function) => Some(function),
            _ => None,
        }
    }

    fn as_function_mut(&mut self) -> Option<&mut Function> {
        match self {
            Self::Function(function) => Some(function),
            _ => None,
        }
    }
}

impl Module {
    pub fn functions(&self) -> impl Iterator<Item = &Function> {
        self.items.iter().filter_map(Item::as_function)
    }

    /// The index, among the items, of the function with this name.
    pub fn index_of(&self, name: &str) -> usize {
        self.items
            .iter()
            .position(|item| matches!(item, Item::Function(function) if function.name == name))
            .expect("a family names only functions that it made")
    }

    pub fn function_mut(&mut self, name: &str) -> &mut Function {
        self.items
            .iter_mut()
            .filter_map(Item::as_function_mut)
            .find(|function| function.name == name)
            .expect("a family names only functions that it made")
    }

    pub fn body_mut(&mut self, function: &str) -> &mut Vec<Line> {
        &mut self.function_mut(function).body
    }

    pub fn reexports(&self, callee: &Callee) -> bool {
        self.items
            .iter()
            .any(|item| matches!(item, Item::Reexport(offered) if offered == callee))
    }

    /// In order of module.
    pub fn imports(&self) -> Vec<Import<'_>> {
        let mut imports: Vec<Import> = Vec::new();
        for callee in self.callees() {
            let Some(from) = &callee.module else { continue };
            match imports.last_mut() {
                Some(import) if import.from == from => import.callees.push(callee),
                _ => imports.push(Import {
                    from,
                    callees: vec![callee],
                }),
            }
        }
        imports
    }

    fn callees(&self) -> BTreeSet<&Callee> {
        let mut callees = BTreeSet::new();
        for item in &self.items {
            if let Item::Reexport(callee) = item {
                callees.insert(callee);
            }
        }
        for line in self.functions().flat_map(|function| &function.body) {
            line.visit(|expr| {
                if let Expr::Call(callee, _) | Expr::WrappedCall(callee, ..) = expr {
                    callees.insert(callee);
                }
            });
        }
        callees
    }
}
