//! How code names a module, and a function that it calls.

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ModulePath {
    pub package: String,
    pub name: String,
}

impl ModulePath {
    pub fn new(package: &str, name: &str) -> Self {
        Self {
            package: package.to_owned(),
            name: name.to_owned(),
        }
    }
}

/// Imports are sorted by these fields, in this order.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Callee {
    /// `None` for a function of the calling module.
    pub module: Option<ModulePath>,
    pub name: String,
    pub access: Access,
}

/// How a module reaches an imported function.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Plain,
    /// By its own name, although another import has that name too.
    Contested,
    /// By a qualified name or by this alias, which a rename leaves alone.
    Aliased(String),
}

impl Callee {
    pub fn local(name: String) -> Self {
        Self {
            module: None,
            name,
            access: Access::Plain,
        }
    }

    pub fn imported(module: &ModulePath, name: &str) -> Self {
        Self {
            module: Some(module.clone()),
            name: name.to_owned(),
            access: Access::Plain,
        }
    }

    pub fn is_aliased(&self) -> bool {
        matches!(self.access, Access::Aliased(_))
    }

    /// The name that the importing module knows it by.
    pub fn binding(&self) -> &str {
        match &self.access {
            Access::Aliased(alias) => alias,
            Access::Plain | Access::Contested => &self.name,
        }
    }
}
