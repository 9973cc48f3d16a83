//! Follows a Rust path through modules, `use` and globs.

use rustc_hash::FxHashSet;

use super::crates::{Crates, Found, Place, names_of};
use super::names::{Binding, FILE_SCOPE, Item, Scope, Space, Visibility, plain};
use crate::mine::source::Source;
use crate::mine::usage::Target;

const MOST_HOPS: usize = 24;
/// Imports can form wide cycles.
const MOST_STEPS: usize = 20_000;
const STANDARD_CRATES: [&str; 4] = ["std", "core", "alloc", "proc_macro"];

/// One search for what a path means, with a bound on its work.
pub struct Lookup<'a> {
    crates: &'a Crates,
    sources: &'a [Source],
    /// The imports that are being followed.
    trail: Vec<&'a Binding>,
    steps: usize,
}

impl<'a> Lookup<'a> {
    pub fn new(crates: &'a Crates, sources: &'a [Source]) -> Self {
        Self {
            crates,
            sources,
            trail: Vec::new(),
            steps: 0,
        }
    }

    pub fn globs_of(&mut self, place: Place) -> Vec<Found> {
        let globs = self.scope(place).globs.iter();
        globs
            .map(|glob| {
                self.import(place, &glob.path, Space::Type)
                    .unwrap_or(Found::Unclear)
            })
            .collect()
    }

    /// What the path leads to, and at which of its names. It stops at the first definition.
    pub fn path(
        &mut self,
        place: Place,
        path: &[impl AsRef<str>],
        space: Space,
    ) -> Option<(Found, usize)> {
        let space_of_first = if path.len() == 1 { space } else { Space::Type };
        let first = self.first_name(place, plain(path.first()?.as_ref()), space_of_first)?;
        self.rest(first, path, space)
    }

    fn rest(
        &mut self,
        mut found: Found,
        path: &[impl AsRef<str>],
        space: Space,
    ) -> Option<(Found, usize)> {
        let mut at = 0;
        while let (Found::Module(module), Some(name)) = (found, path.get(at + 1)) {
            at += 1;
            let is_last = at + 1 == path.len();
            found = match plain(name.as_ref()) {
                "self" => found,
                "super" => self.above(module),
                name if is_last => self.member(module, name, space)?,
                name => self
                    .member(module, name, Space::Type)
                    .unwrap_or(Found::Unclear),
            };
        }
        Some((found, at))
    }

    /// What the path of a `use` brings into one namespace.
    pub fn import(&mut self, place: Place, path: &[String], space: Space) -> Option<Found> {
        let (path, is_module) = match path {
            [module @ .., last] if last == "self" && !module.is_empty() => (module, true),
            _ => (path, false),
        };
        if is_module && !matches!(space, Space::Type | Space::TypeOrValue) {
            return None;
        }
        let is_global = path.len() > 1 && path[0].is_empty();
        let path = &path[usize::from(is_global)..];
        let is_relative = matches!(path.first()?.as_str(), "self" | "super");
        let space = if is_module { Space::Type } else { space };
        let found = match self.root_of(place.file) {
            Found::Module(root) if self.crates.is_2015(place.file) && !is_relative => {
                self.path(root, path, space)
            }
            _ if is_global => self.rest(self.external(place, &path[0])?, path, space),
            _ => self.path(place, path, space),
        };
        // A variant is imported without its enum, so a line that names it shows no definition.
        found.map(|(found, at)| match found {
            Found::Definition(..) if at + 1 < path.len() => Found::Unclear,
            found => found,
        })
    }

    fn first_name(&mut self, mut place: Place, name: &str, space: Space) -> Option<Found> {
        match name {
            "crate" => return Some(self.root_of(place.file)),
            "self" => return Some(Found::Module(self.module_of(place))),
            "super" => return Some(self.above(self.module_of(place))),
            _ => {}
        }
        let mut may_be_hidden = false;
        loop {
            match self.member(place, name, space) {
                Some(Found::Definition(..)) if may_be_hidden => return Some(Found::Unclear),
                Some(found) => return Some(found),
                None => may_be_hidden |= self.has_glob_of_unknown_names(place),
            }
            match self.scope(place) {
                Scope {
                    is_block: true,
                    outer: Some(outer),
                    ..
                } => place.scope = *outer,
                _ => return self.external(place, name).filter(|_| space == Space::Type),
            }
        }
    }

    fn has_glob_of_unknown_names(&self, place: Place) -> bool {
        let mut sources = self.crates.globs.get(&place).into_iter().flatten();
        sources.any(|source| matches!(source, Found::Library | Found::Unclear))
    }

    fn external(&self, place: Place, name: &str) -> Option<Found> {
        let standard = STANDARD_CRATES.contains(&name).then_some(Found::Library);
        self.crates.external(place.file, name).or(standard)
    }

    /// What a scope binds the name to, itself or else through its globs.
    fn member(&mut self, place: Place, name: &str, space: Space) -> Option<Found> {
        let mut meanings = Vec::new();
        let mut seen = FxHashSet::default();
        // Each scope to search, with the scope whose glob leads there.
        let mut waiting = vec![(place, place)];
        while let Some((here, importer)) = waiting.pop() {
            self.steps += 1;
            if self.steps > MOST_STEPS {
                return Some(Found::Unclear);
            }
            let own = self.own_meanings(here, name, space);
            let is_seen =
                |visibility| here == place || self.is_visible(visibility, here, importer, place);
            if !own.is_empty() {
                meanings.extend(
                    own.into_iter()
                        .filter(|&(_, visibility)| is_seen(visibility))
                        .map(|(found, _)| found),
                );
                continue;
            }
            let sources = self.crates.globs.get(&here).into_iter().flatten();
            for (_, &source) in self
                .scope(here)
                .globs
                .iter()
                .zip(sources)
                .filter(|(glob, _)| is_seen(glob.visibility))
            {
                match source {
                    Found::Module(module) if module != place && seen.insert((module, here)) => {
                        waiting.push((module, here))
                    }
                    Found::Definition(target, home) if self.has_variant(target, home, name) => {
                        meanings.push(Found::Unclear)
                    }
                    _ => {}
                }
            }
        }
        let first = *meanings.first()?;
        Some(if meanings.iter().all(|&other| other == first) {
            first
        } else {
            Found::Unclear
        })
    }

    /// There are several where `cfg` chooses among items.
    fn own_meanings(&mut self, place: Place, name: &str, space: Space) -> Vec<(Found, Visibility)> {
        let mut meanings = Vec::new();
        for binding in self.scope(place).bindings.get(name).into_iter().flatten() {
            meanings.extend(
                self.follow(place, name, binding, space)
                    .map(|found| (found, binding.visibility)),
            );
        }
        if space == Space::Macro && place.scope == FILE_SCOPE {
            let macros = self.crates.macros.get(name).into_iter().flatten();
            let is_here = |file| {
                self.crates
                    .mounts
                    .get(&file)
                    .is_some_and(|mount| mount.root == place.file)
            };
            let exported = macros.filter(|one| one.is_exported && is_here(one.target.file));
            meanings.extend(
                exported.map(|one| (Found::Definition(one.target, one.place), Visibility::Public)),
            );
        }
        meanings
    }

    fn follow(
        &mut self,
        place: Place,
        name: &str,
        binding: &'a Binding,
        space: Space,
    ) -> Option<Found> {
        let defined = |definition| {
            Found::Definition(
                Target {
                    file: place.file,
                    definition,
                },
                place,
            )
        };
        let is_type = space == Space::Type;
        match &binding.item {
            Item::Defined {
                definition, spaces, ..
            } => (space == Space::TypeOrValue || spaces.contains(&space))
                .then(|| defined(*definition)),
            Item::Macro { definition, .. } => (space == Space::Macro).then(|| defined(*definition)),
            Item::InlineModule(scope) => is_type.then_some(Found::Module(Place {
                scope: *scope,
                ..place
            })),
            Item::FileModule { .. } => is_type.then(|| self.child(place, name)),
            Item::ExternCrate(name) if name == "self" => is_type.then(|| self.root_of(place.file)),
            Item::ExternCrate(name) => {
                is_type.then(|| self.external(place, name).unwrap_or(Found::Library))
            }
            Item::Unclear => (space != Space::Macro).then_some(Found::Unclear),
            Item::Use(_) if self.trail.iter().any(|&other| std::ptr::eq(other, binding)) => None,
            Item::Use(_) if self.trail.len() >= MOST_HOPS => Some(Found::Unclear),
            Item::Use(path) => {
                self.trail.push(binding);
                let found = self.import(place, path, space);
                self.trail.pop();
                found
            }
        }
    }

    fn child(&self, place: Place, name: &str) -> Found {
        let files = self
            .crates
            .children
            .get(&place)
            .and_then(|children| children.get(name));
        match files.map(Vec::as_slice) {
            Some([first @ Some(file), rest @ ..]) if rest.iter().all(|other| other == first) => {
                Found::Module(Place::of_file(*file))
            }
            _ => Found::Unclear,
        }
    }

    fn has_variant(&self, target: Target, home: Place, name: &str) -> bool {
        let enum_name = &self.sources[target.file].definitions[target.definition].name;
        let mut bindings = self
            .scope(home)
            .bindings
            .get(enum_name)
            .into_iter()
            .flatten();
        bindings.any(|one| matches!(&one.item, Item::Defined { variants, .. } if variants.iter().any(|one| one == name)))
    }

    /// Whether a glob in `importer` takes a name of `home`, and passes it on to `user`.
    fn is_visible(
        &self,
        visibility: Visibility,
        home: Place,
        importer: Place,
        user: Place,
    ) -> bool {
        let root = |place: Place| self.crates.mounts.get(&place.file).map(|mount| mount.root);
        [importer, user].into_iter().all(|viewer| match visibility {
            Visibility::Public => true,
            Visibility::Crate => root(home) == root(viewer),
            Visibility::Super => self
                .outer(home)
                .is_some_and(|outer| self.is_within(viewer, outer)),
            Visibility::Private => self.is_within(viewer, home),
        })
    }

    pub fn is_within(&self, inner: Place, outer: Place) -> bool {
        std::iter::successors(Some(inner), |&place| self.outer(place)).any(|place| place == outer)
    }

    pub fn outer(&self, place: Place) -> Option<Place> {
        match self.scope(place).outer {
            Some(scope) => Some(Place { scope, ..place }),
            None => self.crates.mounts.get(&place.file)?.outer,
        }
    }

    fn module_of(&self, mut place: Place) -> Place {
        while let Scope {
            is_block: true,
            outer: Some(outer),
            ..
        } = self.scope(place)
        {
            place.scope = *outer;
        }
        place
    }

    /// What `super` is in a module.
    fn above(&self, module: Place) -> Found {
        let is_shared = self
            .crates
            .mounts
            .get(&module.file)
            .is_some_and(|mount| mount.is_shared);
        let outer = self
            .outer(module)
            .filter(|outer| outer.file == module.file || !is_shared);
        outer.map_or(Found::Unclear, |outer| Found::Module(self.module_of(outer)))
    }

    fn root_of(&self, file: usize) -> Found {
        let mount_of = |file: usize| self.crates.mounts.get(&file);
        let mut upwards =
            std::iter::successors(mount_of(file), |mount| mount_of(mount.outer?.file));
        match mount_of(file) {
            Some(mount) if !upwards.any(|mount| mount.is_shared) => {
                Found::Module(Place::of_file(mount.root))
            }
            _ => Found::Unclear,
        }
    }

    fn scope(&self, place: Place) -> &'a Scope {
        let names = names_of(&self.sources[place.file]).expect("a place is in a Rust file");
        &names.scopes[place.scope]
    }
}
