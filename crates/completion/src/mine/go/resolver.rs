//! Resolves a Go file's names through its imports and its own package.

use rustc_hash::FxHashSet;

use super::names::{GoNames, Import, Position};
use super::packages::{Imported, Package, Packages, is_test};
use crate::mine::mentions::Meaning;
use crate::mine::source::Source;
use crate::mine::usage::Usage;
use crate::paths::parent;

/// The universe block of the language's specification.
const PREDECLARED: &str = "any bool byte comparable complex64 complex128 error float32 float64 int \
    int8 int16 int32 int64 rune string uint uint8 uint16 uint32 uint64 uintptr true false iota nil \
    append cap clear close complex copy delete imag len make max min new panic print println real \
    recover";

pub fn usage(packages: &Packages, source: &Source, file: usize, names: &GoNames) -> Usage {
    let folder = parent(&source.path);
    let resolver = Resolver {
        own_names: names
            .declared
            .iter()
            .map(|(name, _)| name.as_str())
            .collect(),
        own_package: packages
            .named(folder, &names.package)
            .filter(|_| !names.stands_alone),
        neighbours: packages.named(folder, names.package.trim_end_matches("_test")),
        imports: Vec::from_iter(
            names
                .imports
                .iter()
                .map(|import| (import, packages.imported(folder, &import.path))),
        ),
        is_test: is_test(&source.path),
    };
    names.mentions.usage(file, &source.text, |path, position| {
        resolver.resolve(path, position)
    })
}

struct Resolver<'a> {
    own_names: FxHashSet<&'a str>,
    own_package: Option<&'a Package>,
    /// The package that the file tests, whose test files it sees too.
    neighbours: Option<&'a Package>,
    imports: Vec<(&'a Import, Imported<'a>)>,
    is_test: bool,
}

impl Resolver<'_> {
    fn resolve(&self, path: &[&str], position: Position) -> Meaning {
        let name = path[0];
        if self.own_names.contains(name) {
            return Meaning::Library;
        }
        if let [_, member] = path
            && let Some(imported) = self.import_called(name)
        {
            return match imported {
                Imported::Package(package) => {
                    self.member(package, member, 1).unwrap_or(Meaning::Unclear)
                }
                Imported::Unclear => Meaning::Unclear,
                Imported::Library => Meaning::Library,
            };
        }
        let is_exported = name.starts_with(char::is_uppercase);
        let dotted = self.dot_imports().filter(|_| is_exported);
        let mut packages = self.own_package.into_iter().chain(dotted);
        if let Some(meaning) = packages.find_map(|package| self.member(package, name, 0)) {
            return meaning;
        }
        let is_known = position == Position::Key
            || PREDECLARED.split(' ').any(|word| word == name)
            || (path.len() > 1 && self.may_name_a_library(name));
        // Otherwise a file that was skipped may declare it.
        if is_known {
            Meaning::Library
        } else {
            Meaning::Unclear
        }
    }

    fn import_called(&self, name: &str) -> Option<&Imported<'_>> {
        let is_called = |(import, imported): &&(&Import, Imported)| match (&import.alias, imported)
        {
            (Some(alias), _) => alias == name,
            (None, Imported::Package(package)) => package.name == name,
            (None, _) => import.path.rsplit('/').next() == Some(name),
        };
        self.imports
            .iter()
            .find(is_called)
            .map(|(_, imported)| imported)
    }

    /// A library's name is in its source, which is not at hand. It is mostly in its path too.
    fn may_name_a_library(&self, name: &str) -> bool {
        self.imports.iter().any(|(import, imported)| {
            matches!(imported, Imported::Library)
                && import.path.split(['/', '.', '-']).any(|word| word == name)
        })
    }

    fn dot_imports(&self) -> impl Iterator<Item = &Package> {
        self.imports
            .iter()
            .filter_map(|(import, imported)| match imported {
                Imported::Package(package) if import.alias.as_deref() == Some(".") => {
                    Some(*package)
                }
                _ => None,
            })
    }

    fn member(&self, package: &Package, name: &str, place: usize) -> Option<Meaning> {
        let is_tested = self
            .neighbours
            .is_some_and(|tested| std::ptr::eq(tested, package));
        let is_own = self
            .own_package
            .is_some_and(|own| std::ptr::eq(own, package));
        let mut declarations = package.declarations(name, self.is_test && (is_tested || is_own));
        Some(match (declarations.next()?.target, declarations.next()) {
            (Some(target), None) => Meaning::Defined(target, place),
            _ => Meaning::Unclear,
        })
    }
}
