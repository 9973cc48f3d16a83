//! The `paths` and `baseUrl` of a `tsconfig.json`, through `extends` and `references`.

use std::path::Path;

use repobench_syntax::sources::read_text;
use serde_json::Value;

use crate::paths::{follow, join, outwards, parent};

/// A chain of `extends` can form a cycle.
const MOST_EXTENDS: usize = 8;
const CONFIG_DIR: &str = "${configDir}";

#[derive(Clone, Default, PartialEq)]
pub struct Config {
    /// The folder of the project, which `${configDir}` stands for.
    folder: String,
    base: Option<String>,
    /// Each pattern, with the places to try.
    paths: Vec<(String, Vec<String>)>,
    /// The folder of the file that gave `paths`.
    paths_folder: String,
    pub is_unreadable: bool,
    /// Whether it stands for projects that disagree.
    pub is_ambiguous: bool,
}

impl Config {
    pub fn read(root: &Path, folder: &str) -> Option<Self> {
        let path = join(folder, "tsconfig.json");
        if !root.join(&path).is_file() {
            return None;
        }
        let own = Self::of_file(root, &path);
        let mut referenced = references(root, &path)
            .into_iter()
            .map(|path| Self::of_file(root, &path));
        Some(match referenced.find(Self::has_aliases) {
            Some(first) if !own.has_aliases() => Self {
                is_ambiguous: referenced.any(|other| other.has_aliases() && other != first),
                ..first
            },
            _ => own,
        })
    }

    fn of_file(root: &Path, path: &str) -> Self {
        let mut config = Self {
            folder: parent(path).to_owned(),
            ..Self::default()
        };
        config.absorb(root, path, MOST_EXTENDS);
        config
    }

    fn has_aliases(&self) -> bool {
        self.base.is_some() || !self.paths.is_empty()
    }

    fn absorb(&mut self, root: &Path, path: &str, depth: usize) {
        let Some(file) = read_json(root, path).filter(|_| depth > 0) else {
            self.is_unreadable = true;
            return;
        };
        let folder = parent(path);
        for name in texts(&file["extends"]) {
            if let Some(extended) = extended_file(root, folder, &name) {
                self.absorb(root, &extended, depth - 1);
            }
        }
        let options = &file["compilerOptions"];
        if let Some(base) = options["baseUrl"].as_str() {
            self.base = self.place(folder, base);
        }
        if let Some(paths) = options["paths"].as_object() {
            self.paths = paths
                .iter()
                .map(|(pattern, places)| (pattern.clone(), texts(places)))
                .collect();
            self.paths_folder = folder.to_owned();
        }
    }

    fn place(&self, folder: &str, relative: &str) -> Option<String> {
        match relative.strip_prefix(CONFIG_DIR) {
            Some(rest) => follow(&self.folder, rest.trim_start_matches('/')),
            None => follow(folder, relative),
        }
    }

    /// The places that `paths` gives for a module. An exact pattern wins, then the longest prefix.
    pub fn aliased(&self, module: &str) -> Vec<String> {
        let fitting = self.paths.iter().filter_map(|(pattern, places)| {
            let Some((before, after)) = pattern.split_once('*') else {
                return (pattern == module).then_some((usize::MAX, "", places));
            };
            Some((
                before.len(),
                module.strip_prefix(before)?.strip_suffix(after)?,
                places,
            ))
        });
        let Some((_, matched, places)) = fitting.rev().max_by_key(|&(length, ..)| length) else {
            return Vec::new();
        };
        let base = self.base.as_ref().unwrap_or(&self.paths_folder);
        places
            .iter()
            .filter_map(|place| self.place(base, &place.replacen('*', matched, 1)))
            .collect()
    }

    pub fn below_base(&self, module: &str) -> Option<String> {
        follow(self.base.as_ref()?, module)
    }
}

/// JSON with comments and trailing commas.
pub fn read_json(root: &Path, path: &str) -> Option<Value> {
    let text = read_text(&root.join(path))?;
    jsonc_parser::parse_to_serde_value(&text, &Default::default()).ok()
}

/// The projects in the same folder that a file only gathers, as Vite's templates do.
fn references(root: &Path, path: &str) -> Vec<String> {
    let file = read_json(root, path).unwrap_or_default();
    let listed = file["references"].as_array().into_iter().flatten();
    listed
        .filter_map(|reference| follow(parent(path), reference["path"].as_str()?))
        .filter(|other| other.ends_with(".json") && parent(other) == parent(path))
        .collect()
}

fn extended_file(root: &Path, folder: &str, name: &str) -> Option<String> {
    let places: Vec<String> = if name.starts_with('.') {
        Vec::from_iter(follow(folder, name))
    } else {
        outwards(folder)
            .filter_map(|folder| follow(&join(folder, "node_modules"), name))
            .collect()
    };
    let mut files = places
        .iter()
        .flat_map(|place| ["", ".json", "/tsconfig.json"].map(|end| format!("{place}{end}")));
    files.find(|file| root.join(file).is_file())
}

/// A text, or the texts of a list.
fn texts(value: &Value) -> Vec<String> {
    let items = value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice);
    items
        .iter()
        .filter_map(Value::as_str)
        .map(str::to_owned)
        .collect()
}
