//! Resolves Python imports to files and definitions, through packages, aliases and re-exports.

use rustc_hash::{FxHashMap, FxHashSet};

use super::python::{Binding, Names};
use super::{Source, Target, Usage, nearest};

/// Re-exports can form a cycle, and star imports a wide one.
const MOST_STEPS: usize = 400;
const MOST_HOPS: usize = 16;

/// A module or package is known by its path without `.py` or `/__init__.py`.
pub struct Modules {
    files: FxHashMap<String, usize>,
    folders: FxHashSet<String>,
    packages: FxHashSet<String>,
    /// For each name that an absolute import can start with: the places that it could mean, and a file of each.
    top_level: FxHashMap<String, Vec<(String, usize)>>,
}

#[derive(PartialEq)]
enum Found {
    Definition(Target),
    Module(String),
    /// It comes from the repository, but has no one definition.
    Unclear,
}

fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() {
        name.to_owned()
    } else {
        format!("{folder}/{name}")
    }
}

impl Modules {
    pub fn of(sources: &[Source], repository: &str) -> Self {
        let mut modules = Self {
            files: FxHashMap::default(),
            folders: FxHashSet::default(),
            packages: FxHashSet::default(),
            top_level: FxHashMap::default(),
        };
        let stems = || {
            sources
                .iter()
                .enumerate()
                .filter_map(|(file, source)| Some((file, source.path.strip_suffix(".py")?)))
        };
        for (file, stem) in stems() {
            if stem == "__init__" || stem.ends_with("/__init__") {
                modules.packages.insert(parent(stem).to_owned());
                modules.files.insert(parent(stem).to_owned(), file);
            } else {
                modules.files.entry(stem.to_owned()).or_insert(file);
            }
            modules.folders.extend(
                stem.match_indices('/')
                    .map(|(end, _)| stem[..end].to_owned()),
            );
        }
        let mut seen = FxHashSet::default();
        for (file, stem) in stems() {
            for place in std::iter::successors(Some(stem), |place| Some(parent(place)))
                .take_while(|place| !place.is_empty())
            {
                let root = parent(place);
                let is_source_root = root.is_empty()
                    || root == "src"
                    || root.ends_with("/src")
                    || modules.packages.contains(place);
                if is_source_root && !modules.is_inside_package(root) && seen.insert(place) {
                    modules
                        .top_level
                        .entry(place.rsplit('/').next().unwrap_or(place).to_owned())
                        .or_default()
                        .push((place.to_owned(), file));
                }
            }
        }
        if let Some(&init) = modules.files.get("") {
            modules
                .top_level
                .entry(repository.to_owned())
                .or_default()
                .push((String::new(), init));
        }
        modules
    }

    fn is_inside_package(&self, folder: &str) -> bool {
        self.packages.contains(folder) && (folder != "src" || self.packages.contains(""))
    }

    fn exists(&self, place: &str) -> bool {
        self.files.contains_key(place) || self.folders.contains(place)
    }

    fn module(&self, sources: &[Source], file: usize, dotted: &str) -> Option<String> {
        let path = &sources[file].path;
        let name = dotted.trim_start_matches('.');
        let mut parts = name.split('.').filter(|part| !part.is_empty());
        let base = if name.len() < dotted.len() {
            let levels = dotted.len() - name.len();
            (levels <= path.split('/').count()).then(|| {
                (0..levels)
                    .fold(path.as_str(), |place, _| parent(place))
                    .to_owned()
            })?
        } else {
            let first = parts.next()?;
            let beside = join(parent(path), first);
            // A script finds its neighbours; a module of a package does not.
            if !self.packages.contains(parent(path))
                && self.files.get(&beside).is_some_and(|&other| other != file)
            {
                beside
            } else {
                let places = self.top_level.get(first)?;
                let best = nearest(
                    sources,
                    path,
                    &Vec::from_iter(places.iter().map(|(_, file)| *file)),
                )?;
                places.iter().find(|(_, file)| *file == best)?.0.clone()
            }
        };
        Some(parts.fold(base, |place, part| join(&place, part))).filter(|place| self.exists(place))
    }

    /// What `name` is as an attribute of the module at `place`.
    fn member(
        &self,
        sources: &[Source],
        place: &str,
        name: &str,
        budget: &mut Budget,
    ) -> Option<Found> {
        let submodule = || {
            Some(join(place, name))
                .filter(|inner| self.exists(inner))
                .map(Found::Module)
        };
        self.files
            .get(place)
            .and_then(|&file| self.global(sources, file, name, budget))
            .or_else(submodule)
    }

    /// What a module-level name of a file is.
    fn global(
        &self,
        sources: &[Source],
        file: usize,
        name: &str,
        budget: &mut Budget,
    ) -> Option<Found> {
        let super::Names::Python(names) = &sources[file].names else {
            return None;
        };
        let step = (file, name.to_owned());
        if budget.trail.len() >= MOST_HOPS
            || budget.steps >= MOST_STEPS
            || budget.trail.contains(&step)
        {
            return None;
        }
        budget.steps += 1;
        budget.trail.push(step);
        let found = match names.bindings.get(name) {
            Some(Binding::Defined(index)) => Some(Found::Definition((file, *index))),
            Some(Binding::Unclear) => Some(Found::Unclear),
            Some(Binding::Imported { module, name: None }) => {
                self.module(sources, file, module).map(Found::Module)
            }
            Some(Binding::Imported {
                module,
                name: Some(name),
            }) => self
                .module(sources, file, module)
                .and_then(|place| self.member(sources, &place, name, budget)),
            None => names.star_imports.iter().rev().find_map(|module| {
                let offering = *self.files.get(&self.module(sources, file, module)?)?;
                let super::Names::Python(Names { exported, .. }) = &sources[offering].names else {
                    return None;
                };
                let is_offered = exported
                    .as_ref()
                    .map_or(!name.starts_with('_'), |exported| {
                        exported.iter().any(|offered| offered == name)
                    });
                if is_offered {
                    self.global(sources, offering, name, budget)
                } else {
                    None
                }
            }),
        };
        budget.trail.pop();
        found
    }

    pub fn usage(&self, sources: &[Source], file: usize, names: &Names) -> Usage {
        let mut usage = Usage {
            doubtful_rows: names.doubtful_rows.clone(),
            ..Usage::default()
        };
        let mut known: FxHashMap<Vec<&str>, Option<Found>> = FxHashMap::default();
        let resolve = |chain: &[&str]| {
            let budget = &mut Budget::default();
            chain[1..].iter().try_fold(
                self.global(sources, file, chain[0], budget)?,
                |found, attribute| match found {
                    Found::Module(place) => self
                        .member(sources, &place, attribute, budget)
                        .or(Some(Found::Unclear)),
                    other => Some(other),
                },
            )
        };
        for (name, binding) in &names.bindings {
            if let (Binding::Imported { .. }, Some(Found::Definition(target))) =
                (binding, resolve(&[name]))
            {
                usage
                    .imported
                    .extend(Some(target).filter(|target| target.0 != file));
            }
        }
        for mention in &names.mentions {
            let chain = mention
                .chain
                .iter()
                .map(|part| &sources[file].text[part.clone()])
                .collect();
            match known
                .entry(chain)
                .or_insert_with_key(|chain| resolve(chain))
            {
                Some(Found::Definition(target)) if target.0 != file => {
                    usage.uses.push((mention.row, *target))
                }
                Some(_) => usage.doubtful_rows.push(mention.row),
                None => {}
            }
        }
        usage
    }
}

#[derive(Default)]
struct Budget {
    trail: Vec<(usize, String)>,
    steps: usize,
}
