//! Functions, and the types of their parameters and results.

use super::line::Line;

#[derive(Debug, Clone, PartialEq)]
pub enum Type {
    Int,
    Bool,
    Text,
    Record(String),
    /// Of records with this name.
    List(String),
}

/// A parameter, or a field of a record.
#[derive(Debug, Clone, PartialEq)]
pub struct Variable {
    pub name: String,
    pub kind: Type,
}

impl Variable {
    pub fn new(name: &str, kind: Type) -> Self {
        Self {
            name: name.to_owned(),
            kind,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Function {
    pub name: String,
    pub doc: String,
    pub parameters: Vec<Variable>,
    pub returns: Option<Type>,
    pub body: Vec<Line>,
}

impl Function {
    /// A function that takes integers and gives one.
    pub fn on_integers(name: &str, doc: &str, parameters: &[&str], body: Vec<Line>) -> Self {
        let parameters = parameters.iter().map(|name| Variable::new(name, Type::Int));
        Self {
            name: name.to_owned(),
            doc: doc.to_owned(),
            parameters: parameters.collect(),
            returns: Some(Type::Int),
            body,
        }
    }
}
