//! Which file an import means, as the compiler looks for it.

use std::path::Path;

use repobench_syntax::Language;
use rustc_hash::{FxHashMap, FxHashSet};

use super::config::{Config, read_json};
use crate::mine::source::{Names, Source};
use crate::paths::{folders_of, follow, join, outwards, parent};

const EXTENSIONS: [&str; 3] = [".ts", ".tsx", ".d.ts"];
/// An import may name the file that the compiler writes, or with newer options the source itself.
const SOURCES_OF: [(&str, &[&str]); 8] = [
    (".js", &EXTENSIONS),
    (".jsx", &[".tsx", ".ts", ".d.ts"]),
    (".mjs", &[".mts", ".d.mts"]),
    (".cjs", &[".cts", ".d.cts"]),
    (".ts", &[".ts"]),
    (".tsx", &[".tsx"]),
    (".mts", &[".mts"]),
    (".cts", &[".cts"]),
];

#[derive(Default)]
pub struct Modules {
    /// `None` for a file that was skipped.
    files: FxHashMap<String, Option<usize>>,
    configs: FxHashMap<String, Config>,
    /// By folder, the names of the repository's own packages.
    packages: FxHashMap<String, String>,
    /// What files that are no modules declare.
    pub globals: FxHashSet<String>,
}

#[derive(Clone, Copy)]
pub enum Located {
    File(usize),
    Unclear,
    Library,
}

pub fn is_ignored(path: &str) -> bool {
    path.split('/').any(|part| part == "node_modules")
}

impl Modules {
    pub fn of(root: &Path, sources: &[Source], skipped: &[String]) -> Self {
        let mut modules = Self::default();
        let mut paths = Vec::new();
        for (file, source) in sources.iter().enumerate() {
            if let Names::TypeScript(names) = &source.names {
                paths.push(source.path.as_str());
                modules.files.insert(source.path.clone(), Some(file));
                modules
                    .globals
                    .extend(names.bindings.keys().filter(|_| !names.is_module).cloned());
            }
        }
        let is_typescript =
            |path: &&String| Language::of_mined_path(path) == Some(Language::TypeScript);
        modules.files.extend(
            skipped
                .iter()
                .filter(is_typescript)
                .map(|path| (path.clone(), None)),
        );
        for folder in folders_of(paths.into_iter()) {
            if let Some(config) = Config::read(root, folder) {
                modules.configs.insert(folder.to_owned(), config);
            }
            if let Some(package) = read_json(root, &join(folder, "package.json")) {
                let name = package["name"].as_str().unwrap_or_default();
                modules.packages.insert(folder.to_owned(), name.to_owned());
            }
        }
        modules
    }

    /// The configurations that could not be read, or that extend one.
    pub fn unreadable(&self) -> impl Iterator<Item = String> {
        let unreadable = self
            .configs
            .iter()
            .filter(|(_, config)| config.is_unreadable);
        unreadable.map(|(folder, _)| join(folder, "tsconfig.json"))
    }

    pub fn locate(&self, importer: &str, module: &str) -> Located {
        let folder = parent(importer);
        if matches!(module.split('/').next(), Some("." | "..")) {
            let is_folder = matches!(module.rsplit('/').next(), Some("" | "." | ".."));
            let find = |place: String| {
                if is_folder {
                    self.index_of(&place)
                } else {
                    self.at(&place)
                }
            };
            return follow(folder, module)
                .and_then(find)
                .unwrap_or(Located::Unclear);
        }
        if let Some(config) = outwards(folder).find_map(|folder| self.configs.get(folder)) {
            let mut places = config
                .aliased(module)
                .into_iter()
                .chain(config.below_base(module));
            if config.is_unreadable || config.is_ambiguous {
                return Located::Unclear;
            }
            if let Some(found) = places.find_map(|place| self.at(&place)) {
                return found;
            }
        }
        // A package's entry is mostly built code, whose source only its build knows.
        if module.starts_with('#') || self.is_own_package(module) {
            return Located::Unclear;
        }
        Located::Library
    }

    fn is_own_package(&self, module: &str) -> bool {
        let rests = self
            .packages
            .values()
            .filter_map(|name| module.strip_prefix(name.as_str()));
        rests
            .into_iter()
            .any(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    fn at(&self, place: &str) -> Option<Located> {
        let named = SOURCES_OF
            .iter()
            .find_map(|(end, sources)| self.first_of(place.strip_suffix(end)?, sources));
        named
            .or_else(|| self.first_of(place, &EXTENSIONS))
            .or_else(|| self.index_of(place))
    }

    fn index_of(&self, folder: &str) -> Option<Located> {
        let index = self.first_of(&join(folder, "index"), &EXTENSIONS)?;
        // Its `package.json` may name another entry.
        Some(if self.packages.contains_key(folder) {
            Located::Unclear
        } else {
            index
        })
    }

    fn first_of(&self, stem: &str, extensions: &[&str]) -> Option<Located> {
        let file = extensions
            .iter()
            .find_map(|extension| self.files.get(&format!("{stem}{extension}")))?;
        Some(file.map_or(Located::Unclear, Located::File))
    }
}
