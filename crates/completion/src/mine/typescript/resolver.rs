//! Resolves a TypeScript file's names to definitions, through imports and re-exports.

use rustc_hash::{FxHashMap, FxHashSet};

use super::modules::{Located, Modules};
use super::names::{Binding, DEFAULT, TypeScriptNames};
use crate::mine::mentions::Meaning;
use crate::mine::source::{Names, Source};
use crate::mine::usage::{Target, Usage};

const MOST_HOPS: usize = 32;

pub fn usage(modules: &Modules, sources: &[Source], file: usize, names: &TypeScriptNames) -> Usage {
    let mut search = Search {
        modules,
        sources,
        located: FxHashMap::default(),
    };
    let mut usage = names
        .mentions
        .usage(file, &sources[file].text, |path, _| search.path(file, path));
    usage.doubtful_lines.extend(&names.doubtful_lines);
    for binding in names.bindings.values() {
        if let Found::Definition(target) = search.follow(file, binding, MOST_HOPS)
            && target.file != file
        {
            usage.imported.push(target);
        }
    }
    usage
}

#[derive(Clone, Copy, PartialEq)]
enum Found {
    Definition(Target),
    Module(usize),
    Unclear,
    Library,
}

struct Search<'a> {
    modules: &'a Modules,
    sources: &'a [Source],
    located: FxHashMap<(usize, &'a str), Located>,
}

impl<'a> Search<'a> {
    /// Members are followed only as long as they are of modules.
    fn path(&mut self, file: usize, path: &[&str]) -> Meaning {
        let mut found = match self.names_of(file).bindings.get(path[0]) {
            Some(binding) => self.follow(file, binding, MOST_HOPS),
            None if self.modules.globals.contains(path[0]) => Found::Unclear,
            None => Found::Library,
        };
        let mut place = 0;
        while let (Found::Module(module), Some(member)) = (found, path.get(place + 1)) {
            found = self.export(module, member, MOST_HOPS);
            place += 1;
        }
        match found {
            Found::Definition(target) => Meaning::Defined(target, place),
            Found::Library => Meaning::Library,
            Found::Module(_) | Found::Unclear => Meaning::Unclear,
        }
    }

    fn follow(&mut self, file: usize, binding: &'a Binding, hops: usize) -> Found {
        let Some(hops) = hops.checked_sub(1) else {
            return Found::Unclear;
        };
        match binding {
            &Binding::Defined(definition) => Found::Definition(Target { file, definition }),
            Binding::Unclear => Found::Unclear,
            Binding::Local(name) => match self.names_of(file).bindings.get(name) {
                Some(binding) => self.follow(file, binding, hops),
                None => Found::Unclear,
            },
            Binding::Imported { module, name } => match (self.locate(file, module), name) {
                (Located::File(other), Some(name)) => self.export(other, name, hops),
                (Located::File(other), None) => Found::Module(other),
                (Located::Unclear, _) => Found::Unclear,
                (Located::Library, _) => Found::Library,
            },
        }
    }

    fn export(&mut self, file: usize, name: &str, hops: usize) -> Found {
        match self.offers(file, name)[..] {
            [(file, binding)] => self.follow(file, binding, hops),
            // Two stars may lead to one definition. Half the hops keep a cycle of them short.
            [(file, first), (other, second)] => {
                let found = self.follow(file, first, hops / 2);
                if found == self.follow(other, second, hops / 2) {
                    found
                } else {
                    Found::Unclear
                }
            }
            _ => Found::Unclear,
        }
    }

    /// The exports of that name: the file's own, or else those that its stars bring.
    fn offers(&mut self, file: usize, name: &str) -> Vec<(usize, &'a Binding)> {
        let mut offers = Vec::new();
        let mut seen = FxHashSet::from_iter([file]);
        let mut waiting = vec![file];
        while let Some(file) = waiting.pop() {
            let names = self.names_of(file);
            if let Some(binding) = names.exports.get(name) {
                offers.push((file, binding));
                continue;
            }
            for module in names.stars.iter().filter(|_| name != DEFAULT) {
                if let Located::File(other) = self.locate(file, module)
                    && seen.insert(other)
                {
                    waiting.push(other);
                }
            }
        }
        offers
    }

    fn locate(&mut self, file: usize, module: &'a str) -> Located {
        let locate = || self.modules.locate(&self.sources[file].path, module);
        *self.located.entry((file, module)).or_insert_with(locate)
    }

    fn names_of(&self, file: usize) -> &'a TypeScriptNames {
        match &self.sources[file].names {
            Names::TypeScript(names) => names,
            _ => unreachable!("`Modules` holds only TypeScript files"),
        }
    }
}
