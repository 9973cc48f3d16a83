//! Python's scopes, which can shadow a module-level name.

use rustc_hash::FxHashSet;
use tree_sitter::Node;

const MODULE: ScopeIndex = 0;
const MOST_SCOPES_SEARCHED: usize = 64;

pub type ScopeIndex = usize;

#[derive(Default)]
pub struct Scope<'a> {
    parent: ScopeIndex,
    is_class: bool,
    end_byte: usize,
    pub bound: FxHashSet<&'a str>,
    pub imported: FxHashSet<&'a str>,
}

/// The scopes met so far in a walk, and the one that it is in.
pub struct Scopes<'a> {
    all: Vec<Scope<'a>>,
    current: ScopeIndex,
}

impl Default for Scopes<'_> {
    fn default() -> Self {
        let module = Scope {
            end_byte: usize::MAX,
            ..Scope::default()
        };
        Self {
            all: vec![module],
            current: MODULE,
        }
    }
}

impl<'a> Scopes<'a> {
    pub fn current(&self) -> ScopeIndex {
        self.current
    }

    /// The current scope, unless it is the module's.
    pub fn local(&mut self) -> Option<&mut Scope<'a>> {
        (self.current != MODULE).then(|| &mut self.all[self.current])
    }

    pub fn open(&mut self, node: Node) {
        self.all.push(Scope {
            parent: self.current,
            is_class: node.kind() == "class_definition",
            end_byte: node.end_byte(),
            ..Scope::default()
        });
        self.current = self.all.len() - 1;
    }

    pub fn close_those_before(&mut self, node: Node) {
        while node.start_byte() >= self.all[self.current].end_byte {
            self.current = self.all[self.current].parent;
        }
    }

    /// The local scope that gives `name` its meaning in `innermost`, if there is one.
    pub fn shadowing(&self, name: &str, innermost: ScopeIndex) -> Option<&Scope<'a>> {
        let mut index = innermost;
        for _ in 0..MOST_SCOPES_SEARCHED {
            if index == MODULE {
                break;
            }
            let scope = &self.all[index];
            // A class's names are not visible in its methods.
            let is_visible = index == innermost || !scope.is_class;
            if is_visible && (scope.bound.contains(name) || scope.imported.contains(name)) {
                return Some(scope);
            }
            index = scope.parent;
        }
        None
    }
}
