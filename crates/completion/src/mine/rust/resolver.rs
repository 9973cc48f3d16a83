//! Resolves the paths that a Rust file mentions.

use std::path::Path;

use super::crates::{Crates, Found, Macro, Place, all_scopes};
use super::lookup::Lookup;
use super::names::{FILE_SCOPE, Item, RustNames, Space};
use crate::mine::mentions::Meaning;
use crate::mine::source::Source;
use crate::mine::usage::{Target, Usage};

/// A glob's path may itself come through a glob. Each round follows one more.
const GLOB_ROUNDS: usize = 3;

pub fn index(root: &Path, sources: &[Source]) -> Crates {
    let mut crates = Crates::of(root, sources);
    for _ in 0..GLOB_ROUNDS {
        let with_globs = all_scopes(sources).filter(|(_, scope)| !scope.globs.is_empty());
        let resolve = |(place, _)| (place, Lookup::new(&crates, sources).globs_of(place));
        crates.globs = with_globs.map(resolve).collect();
    }
    crates
}

pub fn usage(crates: &Crates, sources: &[Source], file: usize, names: &RustNames) -> Usage {
    // What the names of a file in no crate mean cannot be known.
    if !crates.mounts.contains_key(&file) {
        return Usage::default();
    }
    let resolver = Resolver { crates, sources };
    let resolve =
        |path: &[&str], (scope, space)| resolver.resolve(Place { file, scope }, path, space);
    Usage {
        imported: resolver.imported(file, names),
        ..names.mentions.usage(file, &sources[file].text, resolve)
    }
}

struct Resolver<'a> {
    crates: &'a Crates,
    sources: &'a [Source],
}

impl Resolver<'_> {
    fn lookup(&self) -> Lookup<'_> {
        Lookup::new(self.crates, self.sources)
    }

    fn imported(&self, file: usize, names: &RustNames) -> Vec<Target> {
        let mut targets = Vec::new();
        for binding in names.scopes[FILE_SCOPE].bindings.values().flatten() {
            let Item::Use(path) = &binding.item else {
                continue;
            };
            for space in [Space::TypeOrValue, Space::Macro] {
                match self.lookup().import(Place::of_file(file), path, space) {
                    Some(Found::Definition(target, _)) if target.file != file => {
                        targets.push(target)
                    }
                    _ => {}
                }
            }
        }
        targets
    }

    fn resolve(&self, place: Place, path: &[&str], space: Space) -> Meaning {
        match self.lookup().path(place, path, space) {
            Some((Found::Definition(target, _), at)) => Meaning::Defined(target, at),
            Some((Found::Library, _)) => Meaning::Library,
            Some((Found::Module(_) | Found::Unclear, _)) => Meaning::Unclear,
            None if space == Space::Macro && path.len() == 1 => self.macro_by_text(place, path[0]),
            // A macro may have imported it, or a file that was skipped.
            None if path.iter().any(|name| self.crates.defined.contains(*name))
                && self.may_be_own(path) =>
            {
                Meaning::Unclear
            }
            None if matches!(path[0], "crate" | "self" | "super") => Meaning::Unclear,
            None => Meaning::Library,
        }
    }

    fn may_be_own(&self, path: &[&str]) -> bool {
        self.crates.defined.contains(path[0]) || !path[0].starts_with(char::is_uppercase)
    }

    /// A macro is also in scope below its definition, without any import.
    fn macro_by_text(&self, place: Place, name: &str) -> Meaning {
        let Some(macros) = self.crates.macros.get(name) else {
            return Meaning::Library;
        };
        let mut in_scope = macros
            .iter()
            .filter(|one| self.lookup().is_within(place, self.reach_of(one)));
        match (in_scope.next(), in_scope.next()) {
            (Some(only), None) => Meaning::Defined(only.target, 0),
            _ => Meaning::Unclear,
        }
    }

    /// The outermost module that `#[macro_use]` carries a macro to.
    fn reach_of(&self, one: &Macro) -> Place {
        let mut place = one.place;
        while place.scope == FILE_SCOPE
            && let Some(mount) = self.crates.mounts.get(&place.file)
            && let Some(outer) = mount.outer.filter(|_| mount.shares_macros)
        {
            place = outer;
        }
        place
    }
}
