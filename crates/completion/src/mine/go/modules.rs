//! `go.mod` and `go.work`: which folder an import path means.

use std::collections::BTreeMap;
use std::path::Path;

use repobench_syntax::sources::read_text;

use crate::paths::{follow, join, outwards};

#[derive(Default)]
pub struct Modules {
    by_folder: BTreeMap<String, Module>,
    /// For each `go.work`, the folders that it uses.
    workspaces: Vec<Vec<String>>,
    /// Each `go.mod` that gives no module's path.
    pub unreadable: Vec<String>,
}

struct Module {
    path: String,
    /// Other modules' paths, with the folders that stand in for them.
    replaced: Vec<(String, String)>,
}

pub enum Location {
    Folder(String),
    /// A module of the repository, of which the importer takes some published version.
    Unclear,
    Library,
}

impl Modules {
    pub fn read<'a>(root: &Path, folders: impl IntoIterator<Item = &'a str>) -> Self {
        let mut modules = Self::default();
        for folder in folders {
            let text_of = |name: &str| read_text(&root.join(folder).join(name));
            let manifest = join(folder, "go.mod");
            if root.join(&manifest).is_file() {
                let module = Module::of(&text_of("go.mod").unwrap_or_default(), folder);
                if module.path.is_empty() {
                    modules.unreadable.push(manifest);
                }
                modules.by_folder.insert(folder.to_owned(), module);
            }
            if let Some(text) = text_of("go.work") {
                let used = directives(&text, "use");
                let used = used
                    .iter()
                    .filter_map(|words| follow(folder, words.first()?));
                modules.workspaces.push(used.collect());
            }
        }
        modules
    }

    /// Whether any module holds the folder.
    pub fn covers(&self, folder: &str) -> bool {
        self.home_of(folder).is_some()
    }

    pub fn locate(&self, importer: &str, import: &str) -> Location {
        let Some(home) = self.home_of(importer) else {
            return Location::Library;
        };
        let replaced = self.by_folder[home]
            .replaced
            .iter()
            .map(|(path, folder)| (path, folder, true));
        let in_repository = self.by_folder.iter().map(|(folder, module)| {
            (
                &module.path,
                folder,
                folder == home || self.work_together(home, folder),
            )
        });
        let best = replaced
            .chain(in_repository)
            .filter_map(|(path, folder, is_at_hand)| {
                Some((below(import, path)?, folder, is_at_hand))
            })
            .min_by_key(|&(rest, _, is_at_hand)| (rest.len(), !is_at_hand));
        match best {
            None => Location::Library,
            Some((rest, module, true))
                if let Some(folder) = follow(module, rest)
                    && self.home_of(&folder) == Some(module) =>
            {
                Location::Folder(folder)
            }
            Some(_) => Location::Unclear,
        }
    }

    fn home_of<'a>(&self, folder: &'a str) -> Option<&'a str> {
        outwards(folder).find(|folder| self.by_folder.contains_key(*folder))
    }

    fn work_together(&self, one: &str, other: &str) -> bool {
        let uses = |used: &[String], module: &str| used.iter().any(|folder| folder == module);
        self.workspaces
            .iter()
            .any(|used| uses(used, one) && uses(used, other))
    }
}

impl Module {
    fn of(text: &str, folder: &str) -> Self {
        let local_replacement = |words: &Vec<&str>| match words[..] {
            [path, .., "=>", target] if target.starts_with('.') => {
                Some((path.to_owned(), follow(folder, target)?))
            }
            _ => None,
        };
        Self {
            path: directives(text, "module").concat().concat(),
            replaced: directives(text, "replace")
                .iter()
                .filter_map(local_replacement)
                .collect(),
        }
    }
}

/// The part of an import path below a module's path.
fn below<'a>(import: &'a str, module: &str) -> Option<&'a str> {
    let rest = import.strip_prefix(module)?;
    rest.strip_prefix('/').or(rest.is_empty().then_some(rest))
}

/// The arguments of each directive with this verb, whether it stands alone or in a block.
fn directives<'a>(text: &'a str, verb: &str) -> Vec<Vec<&'a str>> {
    let mut found = Vec::new();
    let mut block = None;
    for line in text.lines() {
        let code = line.split_once("//").map_or(line, |(code, _)| code).trim();
        let words = Vec::from_iter(
            code.split_whitespace()
                .map(|word| word.trim_matches(['"', '`'])),
        );
        if let Some(opener) = code.strip_suffix('(') {
            block = Some(opener.trim());
        } else if code == ")" {
            block = None;
        } else if block == Some(verb) {
            found.push(words);
        } else if block.is_none() && words.first() == Some(&verb) {
            found.push(words[1..].to_vec());
        }
    }
    found
}
