//! The names and paths that a file's lines mention, for TypeScript, Go and Rust.

use std::hash::Hash;
use std::ops::Range;

use repobench_syntax::text_of;
use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::usage::{Target, Usage, Use};

/// `K` is what else a language needs to look a path up.
pub struct Mentions<K> {
    /// The names of all paths, one after the other.
    names: Vec<Name>,
    paths: Vec<Mention<K>>,
}

struct Name {
    line: usize,
    bytes: Range<usize>,
}

struct Mention<K> {
    names: Range<usize>,
    kind: K,
    /// Whether the first name is surely looked up outside the function that it stands in.
    is_certain: bool,
}

/// What a path comes to.
#[derive(Clone, Copy)]
pub enum Meaning {
    /// The definition, and which of the path's names is its own.
    Defined(Target, usize),
    /// It may come from another file of the repository, but has no one definition there.
    Unclear,
    Library,
}

/// The names that a file declares inside its functions, with the bytes where each is visible.
#[derive(Default)]
pub struct Locals<'a> {
    visible: FxHashMap<&'a str, Vec<Range<usize>>>,
}

impl<'a> Locals<'a> {
    pub fn declare(&mut self, name: Node, text: &'a str, bytes: Range<usize>) {
        self.declare_word(text_of(name, text), bytes);
    }

    pub fn declare_word(&mut self, name: &'a str, bytes: Range<usize>) {
        self.visible.entry(name).or_default().push(bytes);
    }

    fn hides(&self, name: &Name, text: &str) -> bool {
        let ranges = self.visible.get(&text[name.bytes.clone()]);
        ranges.is_some_and(|ranges| ranges.iter().any(|range| range.contains(&name.bytes.start)))
    }
}

impl<K> Default for Mentions<K> {
    fn default() -> Self {
        Self {
            names: Vec::new(),
            paths: Vec::new(),
        }
    }
}

impl<K: Copy + Eq + Hash> Mentions<K> {
    pub fn add<'t>(&mut self, path: impl IntoIterator<Item = Node<'t>>, kind: K, is_certain: bool) {
        let first = self.names.len();
        self.names.extend(path.into_iter().map(|name| Name {
            line: name.start_position().row,
            bytes: name.byte_range(),
        }));
        self.paths.push(Mention {
            names: first..self.names.len(),
            kind,
            is_certain,
        });
    }

    /// For a name that has no node of its own, as in a format string.
    pub fn add_possible(&mut self, line: usize, bytes: Range<usize>, kind: K) {
        let names = self.names.len()..self.names.len() + 1;
        self.names.push(Name { line, bytes });
        self.paths.push(Mention {
            names,
            kind,
            is_certain: false,
        });
    }

    /// Drops the paths that start with a local. `applies` is given a path's kind and length.
    pub fn drop_hidden(&mut self, locals: &Locals, text: &str, applies: impl Fn(K, usize) -> bool) {
        let names = &self.names;
        self.paths.retain(|path| {
            !(applies(path.kind, path.names.len()) && locals.hides(&names[path.names.start], text))
        });
    }

    pub fn usage<'a>(
        &self,
        file: usize,
        text: &'a str,
        mut resolve: impl FnMut(&[&'a str], K) -> Meaning,
    ) -> Usage {
        let mut usage = Usage::default();
        let mut known: FxHashMap<(&str, K), Meaning> = FxHashMap::default();
        for path in &self.paths {
            let names = &self.names[path.names.clone()];
            let spelling = &text[names[0].bytes.start..names[names.len() - 1].bytes.end];
            let meaning = *known.entry((spelling, path.kind)).or_insert_with(|| {
                let words = names.iter().map(|name| &text[name.bytes.clone()]);
                resolve(&Vec::from_iter(words), path.kind)
            });
            match meaning {
                Meaning::Defined(target, place) if target.file != file => {
                    let line = names[place].line;
                    if path.is_certain && line == names[0].line {
                        usage.uses.push(Use { line, target });
                    } else {
                        usage.possible_uses.push(Use { line, target });
                        usage.doubtful_lines.push(names[0].line);
                    }
                }
                Meaning::Unclear => usage
                    .doubtful_lines
                    .extend(names.iter().map(|name| name.line)),
                Meaning::Defined(..) | Meaning::Library => {}
            }
        }
        usage
    }
}
