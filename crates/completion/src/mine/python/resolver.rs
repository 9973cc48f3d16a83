//! Resolves a Python file's names to definitions, through packages, aliases and re-exports.

use rustc_hash::FxHashMap;

use super::modules::Modules;
use super::names::{Binding, PythonNames};
use crate::mine::source::{Names, Source};
use crate::mine::usage::{Target, Usage, Use};

/// Re-exports can form a cycle, and star imports a wide one.
const MOST_STEPS: usize = 400;
const MOST_HOPS: usize = 16;

pub fn usage(modules: &Modules, sources: &[Source], file: usize, names: &PythonNames) -> Usage {
    let mut usage = Usage {
        doubtful_lines: names.doubtful_lines.clone(),
        ..Usage::default()
    };
    for (name, binding) in &names.bindings {
        if let Binding::Imported { .. } = binding
            && let Some(Found::Definition(target)) =
                Search::new(modules, sources).global(file, name)
            && target.file != file
        {
            usage.imported.push(target);
        }
    }
    let text = &sources[file].text;
    let mut known: FxHashMap<Vec<&str>, Option<Found>> = FxHashMap::default();
    for mention in &names.mentions {
        let line = mention.line;
        let chain = mention.chain.iter().map(|bytes| &text[bytes.clone()]);
        let found = known
            .entry(chain.collect())
            .or_insert_with_key(|chain| Search::new(modules, sources).chain(file, chain));
        match *found {
            Some(Found::Definition(target)) if target.file != file => {
                usage.uses.push(Use { line, target });
            }
            Some(_) => usage.doubtful_lines.push(line),
            None => {}
        }
    }
    usage
}

enum Found {
    Definition(Target),
    /// The module at this place.
    Module(String),
    /// It comes from the repository, but has no one definition.
    Unclear,
}

/// One search for what a name means, with a bound on its work.
struct Search<'a> {
    modules: &'a Modules,
    sources: &'a [Source],
    /// The lookups that are under way, outermost first.
    trail: Vec<Lookup<'a>>,
    steps: usize,
}

#[derive(PartialEq)]
struct Lookup<'a> {
    file: usize,
    name: &'a str,
}

impl<'a> Search<'a> {
    fn new(modules: &'a Modules, sources: &'a [Source]) -> Self {
        Self {
            modules,
            sources,
            trail: Vec::new(),
            steps: 0,
        }
    }

    /// What `a.b.c` is in a file. Attributes are followed only as long as they are of modules.
    fn chain(&mut self, file: usize, chain: &[&'a str]) -> Option<Found> {
        let (name, attributes) = chain.split_first()?;
        let mut found = self.global(file, name)?;
        for attribute in attributes {
            let Found::Module(place) = &found else {
                break;
            };
            found = self.member(place, attribute).unwrap_or(Found::Unclear);
        }
        Some(found)
    }

    /// What `name` is as an attribute of the module at `place`.
    fn member(&mut self, place: &str, name: &'a str) -> Option<Found> {
        self.modules
            .file_at(place)
            .and_then(|file| self.global(file, name))
            .or_else(|| self.modules.submodule(place, name).map(Found::Module))
    }

    /// What a module-level name of a file is.
    fn global(&mut self, file: usize, name: &'a str) -> Option<Found> {
        let names = self.names_of(file)?;
        let lookup = Lookup { file, name };
        if self.trail.len() >= MOST_HOPS || self.steps >= MOST_STEPS || self.trail.contains(&lookup)
        {
            return None;
        }
        self.steps += 1;
        self.trail.push(lookup);
        let found = match names.bindings.get(name) {
            Some(binding) => self.follow(file, binding),
            None => {
                let mut latest_first = names.star_imports.iter().rev();
                latest_first.find_map(|module| self.through_star(file, module, name))
            }
        };
        self.trail.pop();
        found
    }

    fn follow(&mut self, file: usize, binding: &'a Binding) -> Option<Found> {
        match binding {
            &Binding::Defined(definition) => Some(Found::Definition(Target { file, definition })),
            Binding::Unclear => Some(Found::Unclear),
            Binding::Imported { module, name } => {
                let place = self.modules.locate(self.sources, file, module)?;
                match name {
                    Some(name) => self.member(&place, name),
                    None => Some(Found::Module(place)),
                }
            }
        }
    }

    /// What `from module import *` in `file` binds `name` to.
    fn through_star(&mut self, file: usize, module: &str, name: &'a str) -> Option<Found> {
        let place = self.modules.locate(self.sources, file, module)?;
        let offering = self.modules.file_at(&place)?;
        if !self.names_of(offering)?.offers(name) {
            return None;
        }
        self.global(offering, name)
    }

    fn names_of(&self, file: usize) -> Option<&'a PythonNames> {
        match &self.sources[file].names {
            Names::Python(names) => Some(names),
            _ => None,
        }
    }
}
