//! Resolves a Java file's names through imports, wildcards, static imports and its own package.

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{Import, JavaNames, Mention, NameKind, Occurrence, QualifiedName};
use super::types::Types;
use crate::mine::source::{Source, nearest};
use crate::mine::usage::{Target, Usage, Use};

pub fn usage(types: &Types, sources: &[Source], file: usize, names: &JavaNames) -> Usage {
    let resolver = Resolver {
        types,
        sources,
        file,
        names,
    };
    let mut usage = Usage {
        imported: resolver.imported(),
        ..Usage::default()
    };
    resolver.add_mentions(&mut usage);
    resolver.add_member_mentions(&mut usage);
    usage
}

struct Resolver<'a> {
    types: &'a Types,
    sources: &'a [Source],
    file: usize,
    names: &'a JavaNames,
}

impl Resolver<'_> {
    fn imported(&self) -> Vec<Target> {
        self.names
            .imports
            .iter()
            .filter(|import| !import.is_wildcard)
            .filter_map(|import| self.find_of_any_kind(&import.name))
            .collect()
    }

    fn add_mentions(&self, usage: &mut Usage) {
        let mut known: FxHashMap<(&str, NameKind), Option<Target>> = FxHashMap::default();
        for &Mention { ref at, kind } in &self.names.mentions {
            let name = self.name_at(at);
            let line = at.line;
            let target = known
                .entry((name, kind))
                .or_insert_with(|| self.resolve(name, kind));
            match *target {
                Some(_) if self.names.declared.contains(name) => usage.doubtful_lines.push(line),
                Some(target) => usage.uses.push(Use { line, target }),
                None if self.may_be_inherited_type(name) => usage.doubtful_lines.push(line),
                None => {}
            }
        }
    }

    /// A type's name after a dot may be a use, which matters only on a line without another.
    fn add_member_mentions(&self, usage: &mut Usage) {
        let used_lines: FxHashSet<usize> = usage.uses.iter().map(|found| found.line).collect();
        for at in &self.names.member_mentions {
            if !used_lines.contains(&at.line) && self.types.has_type_called(self.name_at(at)) {
                usage.doubtful_lines.push(at.line);
            }
        }
    }

    fn name_at(&self, at: &Occurrence) -> &str {
        &self.sources[self.file].text[at.bytes.clone()]
    }

    fn may_be_inherited_type(&self, name: &str) -> bool {
        self.types.has_type_called(name) && !self.names.declared.contains(name)
    }

    fn resolve(&self, name: &str, kind: NameKind) -> Option<Target> {
        match self.resolve_as(name, kind) {
            None if kind == NameKind::Value => self.resolve_as(name, NameKind::Type),
            target => target,
        }
    }

    fn resolve_as(&self, name: &str, kind: NameKind) -> Option<Target> {
        let mut by_name = self
            .imports_of(kind)
            .filter(|import| !import.is_wildcard && import.name.rsplit('.').next() == Some(name));
        // A name that is imported from a library hides the package's own.
        if let Some(import) = by_name.next() {
            let target = self.find(import.name.clone(), kind)?;
            let is_ambiguous = by_name.next().is_some();
            return (!is_ambiguous).then_some(target);
        }
        if kind == NameKind::Type
            && let Some(target) = self.find(self.in_own_package(name), kind)
        {
            return Some(target);
        }
        self.imports_of(kind)
            .filter(|import| import.is_wildcard)
            .find_map(|import| self.find(format!("{}.{name}", import.name), kind))
    }

    /// The imports that can bring in a name of this kind.
    fn imports_of(&self, kind: NameKind) -> impl Iterator<Item = &Import> {
        self.names
            .imports
            .iter()
            .filter(move |import| import.is_static || kind == NameKind::Type)
    }

    fn in_own_package(&self, name: &str) -> String {
        match self.names.package.as_str() {
            "" => name.to_owned(),
            package => format!("{package}.{name}"),
        }
    }

    fn find_of_any_kind(&self, name: &str) -> Option<Target> {
        [NameKind::Type, NameKind::Method, NameKind::Value]
            .into_iter()
            .find_map(|kind| self.find(name.to_owned(), kind))
    }

    /// The nearest definition of a qualified name, unless that is in this file.
    fn find(&self, name: String, kind: NameKind) -> Option<Target> {
        let targets = self.types.named(&QualifiedName { kind, name });
        let path = &self.sources[self.file].path;
        let target = *nearest(targets, path, |target| &self.sources[target.file])?;
        (target.file != self.file).then_some(target)
    }
}
