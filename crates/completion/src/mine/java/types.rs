//! A repository's Java types and static members, by name.

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{NameKind, QualifiedName};
use crate::mine::source::{Names, Source};
use crate::mine::usage::Target;

#[derive(Default)]
pub struct Types {
    targets: FxHashMap<QualifiedName, Vec<Target>>,
    simple_type_names: FxHashSet<String>,
}

impl Types {
    pub fn of(sources: &[Source]) -> Self {
        let mut types = Self::default();
        for (file, source) in sources.iter().enumerate() {
            let Names::Java(names) = &source.names else {
                continue;
            };
            for (definition, qualified) in names.defined.iter().enumerate() {
                let targets = types.targets.entry(qualified.clone()).or_default();
                targets.push(Target { file, definition });
                if qualified.kind == NameKind::Type {
                    let simple_name = source.definitions[definition].name.clone();
                    types.simple_type_names.insert(simple_name);
                }
            }
        }
        types
    }

    /// Several source roots may each have a definition of one name.
    pub fn named(&self, name: &QualifiedName) -> &[Target] {
        self.targets.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn has_type_called(&self, simple_name: &str) -> bool {
        self.simple_type_names.contains(simple_name)
    }
}
