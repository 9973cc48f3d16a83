//! A repository's crates, and the place of each Rust file in a tree of modules.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::manifest::{Package, read_packages};
use super::names::{FILE_SCOPE, Item, RustNames, Scope};
use crate::mine::source::{Names, Source};
use crate::mine::usage::Target;
use crate::paths::{folders_of, follow, join, last_part, outwards, parent};

/// A scope of a file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: usize,
    pub scope: usize,
}

/// What a name leads to.
#[derive(Clone, Copy, PartialEq)]
pub enum Found {
    /// With the scope that binds it.
    Definition(Target, Place),
    Module(Place),
    Unclear,
    Library,
}

#[derive(Default)]
pub struct Crates {
    packages: Vec<Package>,
    /// Each `Cargo.toml` that gives neither a package nor a workspace.
    pub unreadable: Vec<String>,
    files: FxHashMap<String, usize>,
    pub mounts: FxHashMap<usize, Mount>,
    /// The files that `mod` statements lead to. `None` for one that was not read.
    pub children: FxHashMap<Place, FxHashMap<String, Vec<Option<usize>>>>,
    /// What each of a scope's globs takes its names from.
    pub globs: FxHashMap<Place, Vec<Found>>,
    /// The macros of each name, in any crate.
    pub macros: FxHashMap<String, Vec<Macro>>,
    /// The names of all items, to tell a library's name from one that was not followed.
    pub defined: FxHashSet<String>,
}

#[derive(Clone, Copy)]
pub struct Mount {
    /// The crate's first file.
    pub root: usize,
    /// The module that declares it.
    pub outer: Option<Place>,
    package: Option<usize>,
    /// Whether several modules declare it, so that `crate` and `super` have no one meaning.
    pub is_shared: bool,
    /// Whether `#[macro_use]` stands on it.
    pub shares_macros: bool,
}

pub struct Macro {
    pub target: Target,
    pub place: Place,
    pub is_exported: bool,
}

impl Place {
    pub fn of_file(file: usize) -> Self {
        Self {
            file,
            scope: FILE_SCOPE,
        }
    }
}

pub fn names_of(source: &Source) -> Option<&RustNames> {
    match &source.names {
        Names::Rust(names) => Some(names),
        _ => None,
    }
}

fn scopes_of(sources: &[Source], file: usize) -> impl Iterator<Item = (Place, &Scope)> {
    let scopes = names_of(&sources[file])
        .into_iter()
        .flat_map(|names| &names.scopes);
    scopes
        .enumerate()
        .map(move |(scope, content)| (Place { file, scope }, content))
}

pub fn all_scopes(sources: &[Source]) -> impl Iterator<Item = (Place, &Scope)> {
    (0..sources.len()).flat_map(|file| scopes_of(sources, file))
}

impl Crates {
    /// Its globs are yet to be followed.
    pub fn of(root: &Path, sources: &[Source]) -> Self {
        let files =
            Vec::from_iter((0..sources.len()).filter(|&file| names_of(&sources[file]).is_some()));
        let folders = folders_of(files.iter().map(|&file| sources[file].path.as_str()));
        let (packages, unreadable) = read_packages(root, folders);
        let mut crates = Self {
            packages,
            unreadable,
            files: files
                .iter()
                .map(|&file| (sources[file].path.clone(), file))
                .collect(),
            ..Self::default()
        };
        // Libraries come first, and `main.rs` before the files beside it, which may be its modules.
        let mut by_rank = files;
        by_rank.sort_by_key(|&file| {
            (
                !crates.is_library(&sources[file].path),
                last_part(&sources[file].path) != "main.rs",
            )
        });
        by_rank
            .into_iter()
            .for_each(|file| crates.mount_if_root(sources, file));
        for (place, scope) in all_scopes(sources) {
            crates.index(place, scope);
        }
        crates
    }

    fn package_of(&self, path: &str) -> Option<usize> {
        outwards(parent(path)).find_map(|folder| {
            self.packages
                .iter()
                .position(|package| package.folder == folder)
        })
    }

    fn is_library(&self, path: &str) -> bool {
        self.packages
            .iter()
            .any(|package| package.library_file.as_deref() == Some(path))
    }

    fn mount_if_root(&mut self, sources: &[Source], file: usize) {
        let path = &sources[file].path;
        let package = self.package_of(path);
        let is_root = match package {
            Some(package) => self.is_library(path) || self.packages[package].has_program_at(path),
            None => matches!(last_part(path), "lib.rs" | "main.rs"),
        };
        if is_root && !self.mounts.contains_key(&file) {
            let mount = Mount {
                root: file,
                outer: None,
                package,
                is_shared: false,
                shares_macros: false,
            };
            self.mounts.insert(file, mount);
            let mut waiting = vec![(file, parent(path).to_owned())];
            while let Some((file, folder)) = waiting.pop() {
                waiting.extend(self.mount_children(sources, file, &folder));
            }
        }
    }

    /// Gives the files that are mounted anew, each with the folder of its own modules.
    fn mount_children(
        &mut self,
        sources: &[Source],
        file: usize,
        folder: &str,
    ) -> Vec<(usize, String)> {
        let mut mounted = Vec::new();
        for (place, scope) in scopes_of(sources, file) {
            let bindings = scope
                .bindings
                .iter()
                .flat_map(|(name, all)| all.iter().map(move |one| (name, &one.item)));
            for (name, item) in bindings {
                let &Item::FileModule {
                    ref path,
                    shares_macros,
                } = item
                else {
                    continue;
                };
                let inner = follow(folder, &scope.folder).unwrap_or_default();
                let child = match path {
                    Some(path) if place.scope == FILE_SCOPE => {
                        self.file_at(parent(&sources[file].path), path)
                    }
                    Some(path) => self.file_at(&inner, path),
                    None => self.file_of_module(&join(&inner, name)),
                };
                let siblings = self.children.entry(place).or_default();
                siblings
                    .entry(name.clone())
                    .or_default()
                    .push(child.as_ref().map(|(child, _)| *child));
                let mount = Mount {
                    outer: Some(place),
                    shares_macros,
                    is_shared: false,
                    ..self.mounts[&file]
                };
                mounted.extend(child.filter(|&(child, _)| self.mount(child, mount)));
            }
        }
        mounted
    }

    /// Says whether the file is new to the tree.
    fn mount(&mut self, file: usize, mount: Mount) -> bool {
        let Some(earlier) = self.mounts.get_mut(&file) else {
            self.mounts.insert(file, mount);
            return true;
        };
        earlier.is_shared |= earlier.outer != mount.outer;
        false
    }

    fn file_at(&self, folder: &str, relative: &str) -> Option<(usize, String)> {
        let path = follow(folder, relative)?;
        Some((*self.files.get(&path)?, parent(&path).to_owned()))
    }

    fn file_of_module(&self, folder: &str) -> Option<(usize, String)> {
        let paths = [format!("{folder}.rs"), format!("{folder}/mod.rs")];
        let file = paths.iter().find_map(|path| self.files.get(path))?;
        Some((*file, folder.to_owned()))
    }

    fn index(&mut self, place: Place, scope: &Scope) {
        for (name, bindings) in scope.bindings.iter().filter(|_| !scope.is_block) {
            for binding in bindings {
                match binding.item {
                    Item::Use(_) | Item::ExternCrate(_) => {}
                    Item::Macro {
                        definition,
                        is_exported,
                    } => {
                        let target = Target {
                            file: place.file,
                            definition,
                        };
                        self.macros.entry(name.clone()).or_default().push(Macro {
                            target,
                            place,
                            is_exported,
                        });
                    }
                    _ => _ = self.defined.insert(name.clone()),
                }
            }
        }
    }

    pub fn is_2015(&self, file: usize) -> bool {
        self.package_at(file).is_some_and(|package| package.is_2015)
    }

    fn package_at(&self, file: usize) -> Option<&Package> {
        Some(&self.packages[self.mounts.get(&file)?.package?])
    }

    /// The crate that a file knows by this name.
    pub fn external(&self, file: usize, name: &str) -> Option<Found> {
        let own = self.package_at(file)?;
        let library = |package: &Package| {
            let root = package
                .library_file
                .as_ref()
                .and_then(|path| self.files.get(path));
            root.map_or(Found::Unclear, |&root| Found::Module(Place::of_file(root)))
        };
        for dependency in &own.dependencies {
            let package = self
                .packages
                .iter()
                .find(|package| Some(&package.folder) == dependency.folder.as_ref());
            match package {
                Some(package) if dependency.is_renamed && dependency.key == name => {
                    return Some(library(package));
                }
                Some(package) if !dependency.is_renamed && package.library_name == name => {
                    return Some(library(package));
                }
                None if dependency.key == name => return Some(self.published(name)),
                _ => {}
            }
        }
        (own.library_name == name).then(|| library(own))
    }

    /// A published version of one of the repository's own crates may differ from its source.
    fn published(&self, name: &str) -> Found {
        let is_own = self
            .packages
            .iter()
            .any(|package| package.library_name == name);
        if is_own {
            Found::Unclear
        } else {
            Found::Library
        }
    }
}
