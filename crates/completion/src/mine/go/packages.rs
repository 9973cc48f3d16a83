//! A repository's Go packages, and the names that each declares.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::modules::{Location, Modules};
use super::names::GoNames;
use crate::mine::source::{Names, Source};
use crate::mine::usage::Target;
use crate::paths::{folders_of, parent};

pub struct Packages {
    pub modules: Modules,
    by_folder: FxHashMap<String, Vec<Package>>,
}

#[derive(Default)]
pub struct Package {
    pub name: String,
    /// Whether a file of it is no test, so that it can be imported.
    has_code: bool,
    declared: FxHashMap<String, Vec<Declared>>,
}

pub struct Declared {
    pub target: Option<Target>,
    is_in_test: bool,
}

pub enum Imported<'a> {
    Package(&'a Package),
    Unclear,
    Library,
}

pub fn is_test(path: &str) -> bool {
    path.ends_with("_test.go")
}

/// The go command passes these over, or takes them for copies of libraries.
pub fn is_ignored(path: &str) -> bool {
    let is_passed_over =
        |part: &str| part.starts_with(['_', '.']) || matches!(part, "testdata" | "vendor");
    path.split('/').any(is_passed_over)
}

impl Packages {
    pub fn of(root: &Path, sources: &[Source]) -> Self {
        let mut by_folder: FxHashMap<String, Vec<Package>> = FxHashMap::default();
        let mut paths = Vec::new();
        for (file, source) in sources.iter().enumerate() {
            let Names::Go(names) = &source.names else {
                continue;
            };
            paths.push(source.path.as_str());
            if !names.stands_alone {
                let packages = by_folder
                    .entry(parent(&source.path).to_owned())
                    .or_default();
                package_named(packages, &names.package).add(file, &source.path, names);
            }
        }
        Self {
            modules: Modules::read(root, folders_of(paths.into_iter())),
            by_folder,
        }
    }

    pub fn named(&self, folder: &str, name: &str) -> Option<&Package> {
        self.by_folder
            .get(folder)?
            .iter()
            .find(|package| package.name == name)
    }

    pub fn imported(&self, importer: &str, import: &str) -> Imported<'_> {
        match self.modules.locate(importer, import) {
            Location::Folder(folder) => self
                .only_one_in(&folder)
                .map_or(Imported::Unclear, Imported::Package),
            Location::Unclear => Imported::Unclear,
            Location::Library if !self.modules.covers(importer) && self.may_hold(import) => {
                Imported::Unclear
            }
            Location::Library => Imported::Library,
        }
    }

    fn only_one_in(&self, folder: &str) -> Option<&Package> {
        let packages = self.by_folder.get(folder)?.iter();
        let mut importable = packages.filter(|package| package.has_code && package.name != "main");
        importable.next().filter(|_| importable.next().is_none())
    }

    /// Without a `go.mod`, a path that ends like one of the folders may mean it.
    fn may_hold(&self, import: &str) -> bool {
        let mut endings = import.match_indices('/').map(|(at, _)| &import[at + 1..]);
        endings.any(|ending| self.by_folder.contains_key(ending))
    }
}

fn package_named<'a>(packages: &'a mut Vec<Package>, name: &str) -> &'a mut Package {
    let place = packages.iter().position(|package| package.name == name);
    let place = place.unwrap_or_else(|| {
        packages.push(Package {
            name: name.to_owned(),
            ..Package::default()
        });
        packages.len() - 1
    });
    &mut packages[place]
}

impl Package {
    fn add(&mut self, file: usize, path: &str, names: &GoNames) {
        self.has_code |= !is_test(path);
        for (name, definition) in &names.declared {
            self.declared
                .entry(name.clone())
                .or_default()
                .push(Declared {
                    target: definition.map(|definition| Target { file, definition }),
                    is_in_test: is_test(path),
                });
        }
    }

    /// There are several where build constraints choose among files.
    pub fn declarations(&self, name: &str, sees_tests: bool) -> impl Iterator<Item = &Declared> {
        let all = self.declared.get(name).into_iter().flatten();
        all.filter(move |declared| sees_tests || !declared.is_in_test)
    }
}
