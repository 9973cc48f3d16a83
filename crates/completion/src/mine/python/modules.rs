//! A repository's Python modules and packages, and which of them an import means.
//!
//! Each is known by its place: its path without `.py` or `/__init__.py`.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::mine::source::{Names, Source, nearest};
use crate::paths::{ROOT, join, last_part, parent};

#[derive(Default)]
pub struct Modules {
    files: FxHashMap<String, usize>,
    folders: FxHashSet<String>,
    /// The folders with an `__init__.py`.
    packages: FxHashSet<String>,
    /// The folders in which a file imports relatively.
    namespaces: FxHashSet<String>,
    /// What each name that an absolute import can start with could mean.
    top_level: FxHashMap<String, Vec<TopLevel>>,
}

struct TopLevel {
    place: String,
    /// Some file of it, which says how near it is to an importing file.
    file: usize,
}

impl Modules {
    pub fn of(sources: &[Source], repository_name: &str) -> Self {
        let mut modules = Self::default();
        for (file, stem) in python_stems(sources) {
            modules.add_file(file, stem);
            if matches!(&sources[file].names, Names::Python(names) if names.imports_relatively) {
                modules.namespaces.insert(parent(stem).to_owned());
            }
        }
        let mut seen = FxHashSet::default();
        for (file, stem) in python_stems(sources) {
            let mut place = stem;
            while place != ROOT {
                if modules.is_top_level(place) && seen.insert(place) {
                    modules.add_top_level(last_part(place), place, file);
                }
                place = parent(place);
            }
        }
        if let Some(init) = modules.file_at(ROOT) {
            modules.add_top_level(repository_name, ROOT, init);
        }
        modules
    }

    fn add_file(&mut self, file: usize, stem: &str) {
        if last_part(stem) == "__init__" {
            self.packages.insert(parent(stem).to_owned());
            self.files.insert(parent(stem).to_owned(), file);
        } else {
            self.files.entry(stem.to_owned()).or_insert(file);
        }
        for (end, _) in stem.match_indices('/') {
            self.folders.insert(stem[..end].to_owned());
        }
    }

    fn add_top_level(&mut self, name: &str, place: &str, file: usize) {
        let meanings = self.top_level.entry(name.to_owned()).or_default();
        meanings.push(TopLevel {
            place: place.to_owned(),
            file,
        });
    }

    fn is_top_level(&self, place: &str) -> bool {
        let folder = parent(place);
        let is_in_source_root = folder == ROOT || last_part(folder) == "src";
        (is_in_source_root || self.packages.contains(place)) && !self.acts_as_package(folder)
    }

    /// An `__init__.py` in `src` does not stop it from being a source root, unless the repository
    /// is a package too.
    fn acts_as_package(&self, folder: &str) -> bool {
        self.packages.contains(folder) && (folder != "src" || self.packages.contains(ROOT))
    }

    /// Without an `__init__.py`, a relative import shows that a folder is a package.
    fn is_package(&self, folder: &str) -> bool {
        self.packages.contains(folder) || self.namespaces.contains(folder)
    }

    pub fn file_at(&self, place: &str) -> Option<usize> {
        self.files.get(place).copied()
    }

    fn exists(&self, place: &str) -> bool {
        self.files.contains_key(place) || self.folders.contains(place)
    }

    pub fn submodule(&self, place: &str, name: &str) -> Option<String> {
        let inner = join(place, name);
        self.exists(&inner).then_some(inner)
    }

    /// The place that `file` means by importing `dotted`.
    pub fn locate(&self, sources: &[Source], file: usize, dotted: &str) -> Option<String> {
        let name = dotted.trim_start_matches('.');
        let leading_dots = dotted.len() - name.len();
        let mut parts = name.split('.').filter(|part| !part.is_empty());
        let mut place = if leading_dots > 0 {
            ancestor(&sources[file].path, leading_dots)?.to_owned()
        } else {
            self.locate_top_level(sources, file, parts.next()?)?
        };
        for part in parts {
            place = join(&place, part);
        }
        self.exists(&place).then_some(place)
    }

    fn locate_top_level(&self, sources: &[Source], file: usize, name: &str) -> Option<String> {
        let path = &sources[file].path;
        let neighbour = join(parent(path), name);
        // A script finds its neighbours; a module of a package does not.
        let is_script = !self.is_package(parent(path));
        if is_script && self.file_at(&neighbour).is_some_and(|other| other != file) {
            return Some(neighbour);
        }
        let meanings = self.top_level.get(name)?;
        let meaning = nearest(meanings, path, |meaning| &sources[meaning.file])?;
        Some(meaning.place.clone())
    }
}

/// Each Python file's index, and its path without `.py`.
fn python_stems(sources: &[Source]) -> impl Iterator<Item = (usize, &str)> {
    sources
        .iter()
        .enumerate()
        .filter_map(|(file, source)| Some((file, source.path.strip_suffix(".py")?)))
}

/// `None` above the repository.
fn ancestor(mut path: &str, levels: usize) -> Option<&str> {
    for _ in 0..levels {
        if path == ROOT {
            return None;
        }
        path = parent(path);
    }
    Some(path)
}
