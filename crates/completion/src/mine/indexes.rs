//! Hands each file to the resolver of its language.

use std::collections::BTreeSet;
use std::path::Path;

use repobench_syntax::identifiers;
use rustc_hash::FxHashMap;

use super::source::{Names, Source};
use super::usage::{Target, Usage, Use};
use super::{go, java, python, rust, typescript};

/// What resolves the names of each language.
pub struct Indexes {
    python: python::modules::Modules,
    java: java::types::Types,
    typescript: typescript::modules::Modules,
    go: go::packages::Packages,
    rust: rust::crates::Crates,
}

impl Indexes {
    pub fn of(root: &Path, name: &str, sources: &[Source], skipped: &[String]) -> Self {
        Self {
            python: python::modules::Modules::of(sources, name),
            java: java::types::Types::of(sources),
            typescript: typescript::modules::Modules::of(root, sources, skipped),
            go: go::packages::Packages::of(root, sources),
            rust: rust::resolver::index(root, sources),
        }
    }

    /// The files that should have said how imports resolve, and did not.
    pub fn unreadable_manifests(&self) -> BTreeSet<String> {
        let others = self
            .go
            .modules
            .unreadable
            .iter()
            .chain(&self.rust.unreadable);
        self.typescript
            .unreadable()
            .chain(others.cloned())
            .collect()
    }

    pub fn usage(&self, sources: &[Source], file: usize) -> Usage {
        let usage = match &sources[file].names {
            Names::Python(names) => {
                return python::resolver::usage(&self.python, sources, file, names);
            }
            Names::Java(names) => return java::resolver::usage(&self.java, sources, file, names),
            Names::TypeScript(names) => {
                typescript::resolver::usage(&self.typescript, sources, file, names)
            }
            Names::Go(names) => go::resolver::usage(&self.go, &sources[file], file, names),
            Names::Rust(names) => rust::resolver::usage(&self.rust, sources, file, names),
        };
        with_uses_on_doubtful_lines(usage, sources, file)
    }
}

/// A doubtful line that spells the name of something used may be its first use.
fn with_uses_on_doubtful_lines(mut usage: Usage, sources: &[Source], file: usize) -> Usage {
    let name_of = |target: Target| {
        sources[target.file].definitions[target.definition]
            .name
            .as_str()
    };
    let used: FxHashMap<&str, Target> = usage
        .uses
        .iter()
        .map(|one| (name_of(one.target), one.target))
        .collect();
    let texts = Vec::from_iter(sources[file].text.lines());
    for &line in &usage.doubtful_lines {
        let targets = identifiers(texts[line]).filter_map(|word| used.get(word));
        usage
            .possible_uses
            .extend(targets.map(|&target| Use { line, target }));
    }
    usage
}
